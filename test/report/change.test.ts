import { describe, expect, test } from 'vitest';
import { lint } from '../../src/lint.ts';
import { createWorld } from '../support/world.ts';
import { app, brief, configMap, lintChange, resources } from './samples.ts';

const healthy = { 'apps/web.yaml': app('web', 'web'), 'web/cm.yaml': configMap('web') };
const broken = { 'apps/old.yaml': app('old', 'gone') };

describe('what is new', () => {
  test('an old fault is existing, and a repaired one is counted', async () => {
    const files = { ...broken, 'apps/api.yaml': app('api', 'api') };
    const report = await lintChange(files, { 'api/cm.yaml': configMap('api') }, { merge: true });
    expect(report.findings).toEqual([]);
    expect(brief(report.existing)).toEqual(['error source/path-missing apps/old.yaml:14']);
    expect(report.summary.change).toMatchObject({
      base: 'main',
      fixed: 1,
      behind: false,
      addedApps: [],
      removedApps: [],
    });
  });

  test('a copy of an old fault is new, even under the same name', async () => {
    const report = await lintChange(broken, { 'staging/old.yaml': app('old', 'gone') });
    expect(brief(report.findings)).toEqual(['error source/path-missing staging/old.yaml:14']);
    expect(brief(report.existing)).toEqual(['error source/path-missing apps/old.yaml:14']);
  });

  test('another wrong value in the same place is new', async () => {
    const report = await lintChange(broken, { 'apps/old.yaml': app('old', 'also-gone') });
    expect(brief(report.findings)).toEqual(['error source/path-missing apps/old.yaml:14']);
  });

  test('an app that moves into a file which stays keeps its old fault', async () => {
    const files = {
      ...healthy,
      'other/cm.yaml': configMap('other'),
      'apps/all.yaml': `${app('old', 'gone')}---\n${app('other', 'other')}`,
    };
    const report = await lintChange(files, {
      'apps/all.yaml': app('other', 'other'),
      'apps/old.yaml': app('old', 'gone'),
    });
    expect(report.findings).toEqual([]);
    expect(report.summary).toMatchObject({ existing: 1, change: { fixed: 0 } });
  });

  test('a broken kustomization that moves is not new, but the same slip in another one is', async () => {
    const files = {
      'a/kustomization.yaml': resources('gone.yaml'),
      'b/kustomization.yaml': `namePrefix: b-\n${resources('lost.yaml')}`,
    };
    const report = await lintChange(files, {
      'a/kustomization.yaml': null,
      'moved/kustomization.yaml': resources('gone.yaml'),
      'b/kustomization.yaml': 'resources: []\n',
      'c/kustomization.yaml': `nameSuffix: -c\n${resources('lost.yaml')}`,
    });
    expect(brief(report.findings)).toEqual(['error kustomize/file-missing c/kustomization.yaml:3']);
    expect(brief(report.existing)).toEqual(['error kustomize/file-missing moved/kustomization.yaml:2']);
    expect(report.summary.change.fixed).toBe(1);
  });

  test('one more app on a base with a notice does not make the notice new', async () => {
    const files = { 'web/kustomization.yaml': 'commonLabels: {a: b}\n' };
    const report = await lintChange(files, { 'apps/web.yaml': app('web', 'web') });
    expect(report.findings).toEqual([]);
    expect(brief(report.existing)).toEqual(['notice kustomize/deprecated-field web/kustomization.yaml:1']);
  });

  test('a fault that the base has gained since is not blamed on a branch that is behind', async () => {
    const report = await lintChange(healthy, { 'README.md': 'text' }, { baseChanges: broken });
    expect([...report.findings, ...report.existing]).toEqual([]);
    expect(report.summary.change.behind).toBe(true);
  });

  test('a test merge shows what breaks only together with the base', async () => {
    const baseChanges = { 'apps/second.yaml': app('second', 'web') };
    const changes = { 'web/cm.yaml': null, 'apps/web.yaml': null };
    const report = await lintChange(healthy, changes, { baseChanges, merge: true });
    expect(brief(report.findings)).toEqual(['error source/path-missing apps/second.yaml:14']);
    expect(report.findings[0].cause).toBe('this change deletes web');
    expect(report.summary.change.removedApps).toEqual(['web']);
  });

  test('a fault in a pinned base stays old when the pin moves to a commit that has it too', async () => {
    const files = { 'base/kustomization.yaml': resources('gone.yaml') };
    const pinned = (tag) => ({ 'web/kustomization.yaml': resources(`https://github.com/acme/bases//base?ref=${tag}`) });
    const world = await createWorld({
      'acme/gitops': { branches: { main: pinned('v1') } },
      'acme/bases': { branches: { main: files }, tags: { v1: files, v2: { ...files, 'README.md': 'text' } } },
    });
    const report = await lint({ ...world.pullRequest(pinned('v2')), env: world.env });
    expect(report.findings).toEqual([]);
    expect(brief(report.existing)).toEqual(['error kustomize/file-missing web/kustomization.yaml:2']);
  });

  test('without a base everything is reported, and the report says why', async () => {
    const world = await createWorld({ 'acme/gitops': { branches: { main: broken } } });
    const { directory, change } = world.pullRequest({ 'README.md': 'text' });
    const report = await lint({ directory, env: world.env, change, offline: true, defaultBranch: 'main' });
    expect(brief(report.findings)).toEqual(['error source/path-missing apps/old.yaml:14']);
    expect(report.summary.change).toBeNull();
    expect(report.summary.notes).toEqual([expect.stringContaining('The base could not be read')]);
  });
});

describe('causes and fixes', () => {
  test('a renamed folder is named, and is a fix', async () => {
    const { findings } = await lintChange(healthy, { 'web/cm.yaml': null, 'shop/cm.yaml': configMap('web') });
    expect(findings).toMatchObject([
      { cause: 'this change renames web to shop', fix: { line: 14, column: 11, original: 'web', replacement: 'shop' } },
    ]);
  });

  test('a renamed file is spelt from the kustomization that names it', async () => {
    const files = { 'web/kustomization.yaml': resources('./cm.yaml'), 'web/cm.yaml': configMap('web') };
    const { findings } = await lintChange(files, { 'web/cm.yaml': null, 'web/config/main.yaml': configMap('web') });
    expect(findings).toMatchObject([{ rule: 'kustomize/file-missing', fix: { replacement: './config/main.yaml' } }]);
  });

  test('files that moved into a folder which was already there are only a hint', async () => {
    const files = { ...healthy, 'shop/other.yaml': configMap('other') };
    const { findings } = await lintChange(files, { 'web/cm.yaml': null, 'shop/cm.yaml': configMap('web') });
    expect(findings).toMatchObject([{ help: expect.stringContaining('"shop"'), fix: null }]);
  });

  test('letter case is a fix, and a guess is not', async () => {
    const changes = { 'apps/a.yaml': app('a', 'Web'), 'apps/b.yaml': app('b', 'webb') };
    const { findings } = await lintChange(healthy, changes);
    expect(findings.map(({ help, fix }) => [help.split('?')[0], fix?.replacement])).toEqual([
      ['Did you mean "web"', 'web'],
      ['Did you mean "web"', undefined],
    ]);
  });

  test('a version in the config file that is raised is named as the cause', async () => {
    const files = {
      '.gitops-lint.yaml': 'argocd-version: "2.6"\n',
      'apps/web.yaml': app('web', 'web'),
      'web/kustomization.yaml': `${resources('cm.yaml')}patches:\n  - patch.yaml\n`,
      'web/cm.yaml': configMap('web'),
      'web/patch.yaml': configMap('web'),
    };
    const { findings } = await lintChange(files, { '.gitops-lint.yaml': 'argocd-version: "2.7"\n' });
    expect(findings).toMatchObject([
      { rule: 'kustomize/invalid', severity: 'error', cause: 'this change moves Argo CD from 2.6 to 2.7' },
    ]);
  });
});

describe('an environment branch', () => {
  const main = {
    'apps/web.yaml': app('web', 'web', { revision: 'prod' }),
    'apps/api.yaml': app('api', 'api', { revision: 'prod' }),
    'apps/other.yaml': app('other', 'gone'),
  };
  const prod = { 'web/cm.yaml': configMap('web'), 'api/kustomization.yaml': 'resources: []\n' };

  test("the default branch's apps that track it are checked, and its others are not", async () => {
    const changes = { 'web/cm.yaml': null, 'api/kustomization.yaml': resources('gone.yaml') };
    const report = await lintChange(main, changes, { base: 'prod' }, { prod });
    expect(report.findings.map(({ file, branch, apps, fix }) => ({ file, branch, apps, fix }))).toEqual([
      { file: 'api/kustomization.yaml', branch: undefined, apps: ['api'], fix: null },
      { file: 'apps/web.yaml', branch: 'main', apps: ['web'], fix: null },
    ]);
    expect(report.existing).toEqual([]);
    expect(report.sources.map(({ app: name }) => name)).toEqual(['api', 'web']);
  });

  test('a promotion from a branch that apps track is no warning', async () => {
    const files = { ...healthy, 'apps/next.yaml': app('next', 'web', { revision: 'next', namespace: 'next' }) };
    const report = await lintChange(
      files,
      { 'apps/more.yaml': app('more', 'web', { revision: 'next', namespace: 'default' }) },
      { branch: 'next' },
    );
    expect(report.findings).toEqual([]);
  });

  test("a fork's branch is not this repository's", async () => {
    const world = await createWorld({ 'acme/gitops': { branches: { main: healthy } } });
    const { directory, change } = world.pullRequest({ 'apps/web.yaml': app('web', 'web', { revision: 'change' }) });
    expect((await lint({ directory, env: world.env, change: { ...change, fromFork: true } })).findings).toEqual([]);
    expect(brief((await lint({ directory, env: world.env, change })).findings)).toEqual([
      'warning source/tracks-pr-branch apps/web.yaml:13',
    ]);
  });
});

describe('a change that edits what is reported', () => {
  test('both sides are judged with the new rules, and the summary says so', async () => {
    const files = { 'web/kustomization.yaml': 'commonLabels: {a: b}\n' };
    const report = await lintChange(files, { '.gitops-lint.yaml': 'rules: { kustomize/deprecated-field: error }\n' });
    expect(report.findings).toEqual([]);
    expect(brief(report.existing)).toEqual(['error kustomize/deprecated-field web/kustomization.yaml:1']);
    expect(report.summary.notes[0]).toContain('edits rules');
  });

  test('a new suppression is mentioned, and does not count as a fix', async () => {
    const report = await lintChange(broken, {
      'apps/old.yaml': app('old', 'gone # gitops-lint-disable-line source/path-missing -- later'),
    });
    expect([...report.findings, ...report.existing]).toEqual([]);
    expect(report.summary).toMatchObject({
      suppressed: 1,
      change: { fixed: 0 },
      notes: ['This change adds a suppression in apps/old.yaml.'],
    });
  });

  test('a fault whose suppression is removed is new', async () => {
    const files = { 'apps/old.yaml': app('old', 'gone # gitops-lint-disable-line source/path-missing') };
    const report = await lintChange(files, broken);
    expect(brief(report.findings)).toEqual(['error source/path-missing apps/old.yaml:14']);
  });
});
