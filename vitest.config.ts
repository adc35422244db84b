import { defineConfig } from 'vitest/config';

const shared = { testTimeout: 60_000, hookTimeout: 60_000 };

/** What runs dist/, makes many repositories, waits on servers and limits, or tries thousands of generated inputs. */
const SLOW = [
  'test/action/{channels,events,example,recipes,release-1.0,report}.test.ts',
  'test/cases/{changes,charts,generated,impact,install,kustomize,objects,sources,trust}.test.ts',
  'test/cli/{cli,environment,render,unreadable}.test.ts',
  'test/format/{credentials,machine}.test.ts',
  'test/golang/properties.test.ts',
  'test/registry/{downloads,guards,logins}.test.ts',
  'test/helm/process.test.ts',
  'test/impact/{deletions,impact}.test.ts',
  'test/cases/jsonnet.test.ts',
  'test/cases/sync-argo.test.ts',
  'test/jsonnet/{input,process}.test.ts',
  'test/kustomize/{limits,remote-urls}.test.ts',
  'test/report/{blind-spots,change,fix,identity,partial-base,report,retired}.test.ts',
  'test/scripts/crd-fields.test.ts',
  'test/tree/{base,checkout,credentials,in-progress,remotes,renamed,revisions,scratch}.test.ts',
  'test/yaml/lanes.test.ts',
  'test/{limits,package}.test.ts',
];

/** What compares with real binaries (kustomize, Helm, act), which the other tests must not need. */
const UPSTREAM = ['test/upstream/**/*.test.ts'];

export default defineConfig({
  test: {
    // The default leaves one core idle, which on a CI runner is half of them.
    maxWorkers: '100%',
    globalSetup: 'test/support/certificate.ts',
    projects: [
      // All the rest, so that a new test cannot be left out of every project.
      // Its files share their modules, to load them once, so a test that mocks a module belongs in SLOW.
      {
        test: {
          ...shared,
          name: 'quick',
          include: ['test/**/*.test.ts'],
          exclude: [...SLOW, ...UPSTREAM],
          isolate: false,
        },
      },
      { test: { ...shared, name: 'slow', include: SLOW } },
      { test: { ...shared, name: 'upstream', include: UPSTREAM, testTimeout: 900_000 } },
    ],
  },
});
