import { describe, expect, test } from 'vitest';
import { SELF_URL } from '../support/world.ts';
import { app, brief, configMap, lintChange, listSet, resources } from './samples.ts';

const on = (cluster, manifest) => manifest.replace('kubernetes.default.svc', `${cluster}.example.com`);
const counts = ({ findings, existing, summary }) => [findings.length, existing.length, summary.change.fixed];
const OLD = [0, 1, 0];

describe('which app is which', () => {
  const broken = { 'apps/web.yaml': app('web', 'gone') };

  test('an app keeps its old fault when its destination is edited', async () => {
    const report = await lintChange(broken, { 'apps/web.yaml': on('prod', app('web', 'gone')) });
    expect(counts(report)).toEqual(OLD);
    expect(report.summary.change).toMatchObject({ addedApps: [], removedApps: [] });
  });

  test('and when a root app starts to load it', async () => {
    expect(counts(await lintChange(broken, { 'root.yaml': app('root', 'apps') }))).toEqual(OLD);
  });

  test('and when a second root app loads it', async () => {
    const files = { ...broken, 'root.yaml': app('root', 'apps') };
    const changes = { 'all.yaml': app('all', 'apps', { more: '    directory: { recurse: true }\n' }) };
    expect(counts(await lintChange(files, changes))).toEqual(OLD);
  });

  test('a renamed app is a new app, and its old fault is not fixed', async () => {
    const files = { 'app.yaml': app('web', 'web'), 'web/kustomization.yaml': resources('gone.yaml') };
    expect(counts(await lintChange(files, { 'app.yaml': app('shop', 'web') }))).toEqual([1, 0, 0]);
  });

  test('a fault that passes to another app in the same file is both fixed and new', async () => {
    const both = (a, b) => ({ 'apps.yaml': `${app('a', a)}---\n${app('b', b)}` });
    const report = await lintChange({ ...both('gone', 'web'), 'web/cm.yaml': configMap('web') }, both('web', 'gone'));
    expect(counts(report)).toEqual([1, 0, 1]);
  });

  test('an app whose name another cluster has too is added and removed', async () => {
    const files = { 'dev.yaml': on('dev', app('web', 'web')), 'web/cm.yaml': configMap('web') };
    const prod = { 'prod.yaml': on('prod', app('web', 'web')) };
    expect((await lintChange(files, prod)).summary.change.addedApps).toEqual(['web']);
    expect((await lintChange({ ...files, ...prod }, { 'prod.yaml': null })).summary.change.removedApps).toEqual([
      'web',
    ]);
  });

  test('the apps of a file that no longer parses are not called removed', async () => {
    const files = { 'app.yaml': app('web', 'web'), 'web/cm.yaml': configMap('web') };
    const report = await lintChange(files, { 'app.yaml': `${app('web', 'web')}  info: [\n` });
    expect(brief(report.findings)).toEqual(['error yaml/syntax app.yaml:15']);
    expect(report.summary.change.removedApps).toEqual([]);
  });

  test.each([
    ['do not parse', 'applications: [\n', []],
    ['are deleted', null, []],
    ['are in Git LFS', `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 12\n`, []],
    ['list no app', 'applications: {}\n', ['web']],
  ])("a chart's apps are removed only if its values say so: they %s", async (_, values, removed) => {
    const root = app('root', '').replace(
      / {2}source:.*/s,
      `  sources:
    - { repoURL: '${SELF_URL}', ref: own }
    - repoURL: https://argoproj.github.io/argo-helm
      chart: argocd-apps
      targetRevision: 2.0.0
      helm: { valueFiles: [$own/values.yaml] }
`,
    );
    const web = {
      project: 'default',
      destination: { name: 'in-cluster', namespace: 'web' },
      source: { repoURL: SELF_URL, path: 'web' },
    };
    const files = {
      'root.yaml': root,
      'values.yaml': JSON.stringify({ applications: { web } }),
      'web/cm.yaml': configMap('web'),
    };
    expect((await lintChange(files, { 'values.yaml': values })).summary.change.removedApps).toEqual(removed);
  });

  test('a placeholder stays an old fault when the first of its rows is removed', async () => {
    const set = (...ids) => ({
      'set.yaml': listSet(
        ids.map((id) => ({ id })),
        { name: '{{id}}', path: '{{id}}/{{dir}}' },
      ),
    });
    const report = await lintChange(set('a', 'b'), set('b'));
    expect(report.findings).toMatchObject([{ rule: 'change/deletes-app', severity: 'warning' }]);
    expect([report.existing.length, report.summary.change.fixed]).toEqual([1, 0]);
    expect(report.existing[0].apps).toEqual(['b']);
    expect(report.unverified).toEqual([]);
  });
});

describe('notes on a change', () => {
  test('a suppression that is swapped for a wider one is mentioned', async () => {
    const report = await lintChange(
      { 'a.yaml': app('a', 'gone # gitops-lint-disable-line source/path-missing') },
      { 'a.yaml': `# gitops-lint-disable-file\n${app('a', 'lost')}` },
    );
    expect(report.summary.notes).toEqual(['This change adds a suppression in a.yaml.']);
  });

  test('a suppression in Jsonnet is mentioned', async () => {
    const report = await lintChange(
      { 'a.yaml': app('a', 'gone'), 'lib/a.libsonnet': '{}' },
      { 'lib/a.libsonnet': '// gitops-lint-disable-file\n{}' },
    );
    expect(report.summary.notes).toEqual(['This change adds a suppression in lib/a.libsonnet.']);
  });

  test('a config file that is deleted is mentioned, under either name', async () => {
    const files = { '.gitops-lint.yml': 'ignore: [old]\n', 'a.yaml': app('a', 'gone') };
    const report = await lintChange(files, { '.gitops-lint.yml': null });
    expect(report.summary.notes).toEqual([expect.stringContaining('This change edits ignore in the config file')]);
  });

  test('a base whose config is not valid is said to be so', async () => {
    const files = { '.gitops-lint.yaml': 'rulez: {}\n', 'a.yaml': app('a', 'gone') };
    const report = await lintChange(files, { '.gitops-lint.yaml': 'plugins: [x]\n' });
    expect(report.summary.notes).toEqual([expect.stringContaining("The base's config file is not valid")]);
  });
});
