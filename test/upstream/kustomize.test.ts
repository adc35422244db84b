// Generated trees, built by the real kustomize and by the engine. No tree names a remote, so nothing is fetched.
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { CORE_SCHEMA, loadAll } from 'js-yaml';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { withBases } from '../../src/kustomize/accumulator.ts';
import { KustomizeBuilder } from '../../src/kustomize/build.ts';
import { KustomizeGraph } from '../../src/kustomize/graph.ts';
import { lint } from '../../src/lint.ts';
import { findRoot } from '../../src/tree/checkout/root.ts';
import { openWorkspace } from '../../src/tree/workspace.ts';
import { toData, unknownIn } from '../../src/yaml/edit.ts';
import { seeded } from '../golang/random.ts';
import { FAULTS } from './kustomize-faults.ts';
import { ARGO, randomTree, yaml } from './kustomize-trees.ts';
import { workloadTree } from './kustomize-workloads.ts';

const SEED = Number(process.env.KUSTOMIZE_SEED ?? 1);
const REPOSITORY = 'https://git.example.com/acme/gitops';
const random = seeded(SEED);
const times = (count, make) => Array.from({ length: count }, make);
const argoTrees = times(150, () => randomTree(random));
const workloadTrees = times(450, () => workloadTree(random));
const brokenTrees = FAULTS.flatMap((fault) =>
  [0, 2].map((extraSteps) => ({ fault, ...randomTree(random, fault.inject, extraSteps) })),
);
const trees = [...argoTrees, ...workloadTrees, ...brokenTrees].map((tree, index) => ({
  name: `tree-${index}`,
  ...tree,
}));
const directory = mkdtempSync(join(tmpdir(), 'gitops-lint-kustomize-'));
const real = new Map();
const ours = new Map();

function write(path, content) {
  const file = join(directory, path);
  mkdirSync(dirname(file), { recursive: true });
  if (typeof content === 'string' || Buffer.isBuffer(content)) writeFileSync(file, content);
  else symlinkSync(content.link, file);
}

const loader = (name) => ({
  apiVersion: ARGO,
  kind: 'Application',
  metadata: { name },
  spec: {
    project: 'default',
    source: { repoURL: REPOSITORY, path: `${name}/overlay` },
    destination: { server: 'https://kubernetes.default.svc' },
  },
});

const build = (name) =>
  new Promise((resolve) => {
    execFile('kustomize', ['build', join(directory, name, 'overlay')], (error, stdout, stderr) =>
      resolve(
        error
          ? { failure: stderr.replace(/^# Warning.*\n/gm, '') }
          : { objects: loadAll(stdout, null, { schema: CORE_SCHEMA }) },
      ),
    );
  });

async function buildWithKustomize() {
  const left = trees.map(({ name }) => name);
  const worker = async () => {
    for (let name = left.pop(); name; name = left.pop()) real.set(name, await build(name));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
}

async function buildInProcess() {
  const options = { directory, offline: true, repoUrls: [REPOSITORY], argocdVersion: '3.4' };
  const { findings } = await lint(options);
  // The seeded objects are made to build, not to sync. kube-apiserver.test.ts covers what the server refuses.
  const errors = findings.filter(({ severity, rule }) => severity === 'error' && !rule.startsWith('resource/'));
  const workspace = await openWorkspace(await findRoot(options), options, []);
  const pull = async () => ({ status: 'unverified', why: { reason: 'offline', message: 'no chart is pulled' } });
  const graph = new KustomizeGraph({ kustomizeMajor: () => 5, pull });
  const builder = new KustomizeBuilder({ forEntry: () => [], forChart: () => ({ objects: [], gaps: [] }) });
  for (const { name } of trees) {
    const { resources, accumulated } = builder.build(await graph.load(workspace.checkout, `${name}/overlay`));
    ours.set(name, {
      errors: errors.filter(({ apps }) => apps.includes(name)),
      objects: resources.map(({ body }) => toData(body())),
      unknowns: resources.flatMap(({ body }) => unknownIn(body())?.why ?? []),
      gaps: withBases(accumulated).flatMap(({ gaps }) => gaps.map(({ why }) => why)),
    });
  }
  await workspace.close();
}

beforeAll(async () => {
  execFileSync('kustomize', ['version']);
  for (const { name, files } of trees) {
    for (const [path, content] of Object.entries(files)) write(join(name, path), content);
  }
  write('apps.yaml', yaml(...trees.map(({ name }) => loader(name))));
  write('.gitops-lint.yaml', 'kustomize-build-options: --load-restrictor LoadRestrictionsRootOnly\n');
  await Promise.all([buildWithKustomize(), buildInProcess()]);
}, 600_000);

afterAll(() => {
  if (process.env.KUSTOMIZE_KEEP) console.log(`The trees are in ${directory}`);
  else rmSync(directory, { recursive: true });
});

const built = () => trees.filter(({ name }) => real.get(name).objects);

test('the engine fails exactly the trees that kustomize fails', () => {
  const disagreements = trees.flatMap(({ name, fault, used }) => {
    const { failure } = real.get(name);
    const errors = ours.get(name).errors.map(({ message }) => message);
    return (failure !== undefined) === errors.length > 0 ? [] : [{ name, fault: fault?.name, used, failure, errors }];
  });
  expect(disagreements).toEqual([]);
});

test('every object of a tree that builds is the same, in the same order, with nothing unknown', () => {
  for (const { name, used } of built()) {
    const { objects, unknowns, gaps } = ours.get(name);
    const expected = { objects: real.get(name).objects, unknowns: [], gaps: [] };
    expect.soft({ objects, unknowns, gaps }, `${name}: ${used}`).toEqual(expected);
  }
});

test('many trees build and many fail, and every step is in a tree that builds', () => {
  expect(built().length).toBeGreaterThan(350);
  expect(trees.length - built().length).toBeGreaterThan(200);
  const steps = [...argoTrees[0].steps, ...workloadTrees[0].steps];
  expect(new Set(built().flatMap(({ used }) => used))).toEqual(new Set(steps));
});

test.each(FAULTS.map((fault) => [fault.name, fault.rule, fault]))(
  '%s fails kustomize, and is reported as %s',
  (_name, _rule, fault) => {
    const own = trees.filter((tree) => tree.fault === fault && fault.words.test(real.get(tree.name).failure ?? ''));
    expect(own.length).toBeGreaterThan(0);
    for (const { name } of own) expect(ours.get(name).errors.map(({ rule }) => rule)).toContain(fault.rule);
  },
);
