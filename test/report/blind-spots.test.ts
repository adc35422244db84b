// What a change is said to add, remove, fix and cause, where one side of it does not show everything.
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { lint } from '../../src/lint.ts';
import { createWorld, git, SELF_URL } from '../support/world.ts';
import { app, brief, configMap, lintChange, lintMain, resources } from './samples.ts';

const web = { 'apps/web.yaml': app('web', 'web'), 'web/cm.yaml': configMap('web') };

describe('an app that its parent leaves out', () => {
  const files = {
    ...web,
    'root.yaml': app('root', 'apps'),
    'apps/wiki.yaml': app('wiki', 'wiki'),
    'wiki/cm.yaml': configMap('wiki'),
  };
  const [both, one] = [resources('web.yaml', 'wiki.yaml'), resources('web.yaml')];

  test('is removed when its line goes', async () => {
    const changes = { 'apps/kustomization.yaml': one, 'wiki/cm.yaml': null };
    const report = await lintChange({ ...files, 'apps/kustomization.yaml': both }, changes);
    expect(brief(report.findings)).toEqual([
      'warning source/path-missing apps/wiki.yaml:14',
      'notice kustomize/unlisted-file apps/wiki.yaml:1',
    ]);
    expect(report.summary.change).toMatchObject({ addedApps: [], removedApps: ['wiki'] });
  });

  test('is added when it is listed, and its old warning becomes a new error', async () => {
    const before = { ...files, 'apps/wiki.yaml': app('wiki', 'gone'), 'apps/kustomization.yaml': one };
    const report = await lintChange(before, { 'apps/kustomization.yaml': both });
    expect(brief(report.findings)).toEqual(['error source/path-missing apps/wiki.yaml:14']);
    expect(report.summary.change).toMatchObject({ addedApps: ['wiki'], removedApps: [] });
  });
});

describe('a finding that can no longer be seen is not fixed', () => {
  const patched = `${resources('cm.yaml')}patches:\n  - path: patch.yaml\n`;
  test.each([
    [
      'its file does not parse',
      { 'apps/old.yaml': app('old', 'gone') },
      { 'apps/old.yaml': `${app('old', 'gone')}a: b: c\n` },
      ['error yaml/syntax apps/old.yaml:15'],
    ],
    [
      'its file becomes a template',
      { 'apps/old.yaml': app('old', 'gone') },
      { 'apps/old.yaml': `${app('old', 'gone')}{{- if .x }}\n` },
      [],
    ],
    [
      'its kind is misspelt',
      { 'apps/old.yaml': app('old', 'gone') },
      { 'apps/old.yaml': app('old', 'gone').replace('Application', 'Aplication') },
      ['error app/invalid-spec apps/old.yaml:2'],
    ],
    [
      'a plugin takes its folder',
      { ...web, 'web/cm.yaml': 'a: [\n' },
      { 'apps/web.yaml': app('web', 'web', { more: '    plugin: { name: render }\n' }) },
      [],
    ],
    [
      'its app no longer finds the folder',
      { ...web, 'web/data.json': '[]' },
      { 'apps/web.yaml': app('web', 'wbe') },
      ['error source/path-missing apps/web.yaml:14'],
    ],
    [
      'its app moves to a repository that cannot be read',
      { 'apps/old.yaml': app('old', 'gone') },
      { 'apps/old.yaml': app('old', 'gone', { url: 'https://github.com/acme/private' }) },
      [],
    ],
    [
      'its build is no longer whole',
      { ...web, 'web/kustomization.yaml': patched, 'web/patch.yaml': configMap('other') },
      { 'web/cm.yaml': null },
      ['error kustomize/file-missing web/kustomization.yaml:2'],
    ],
    [
      'the file with the object no longer parses',
      { ...web, 'web/cm.yaml': `${configMap('web')}  annotations: { argocd.argoproj.io/sync-wave: first }\n` },
      { 'web/cm.yaml': null, 'web/renamed.yaml': `${configMap('other')}a: b: c\n` },
      ['error yaml/syntax web/renamed.yaml:5'],
    ],
    [
      'its chart now needs helm',
      { 'root.yaml': app('root', 'c'), 'c/Chart.yaml': 'name: c\n', 'c/templates/old.yaml': app('old', 'gone') },
      {
        'c/templates/old.yaml': `${app('old', 'gone')}{{ fail "no" }}\n`,
        'c/Chart.yaml': 'name: c\ndependencies: [{ name: d, version: 1.0.0, repository: https://example.com }]\n',
      },
      [],
    ],
  ])('%s', async (_, files, changes, found) => {
    const report = await lintChange(files, changes);
    expect(brief(report.findings)).toEqual(found);
    expect(report.summary.change).toMatchObject({ fixed: 0, removedApps: [] });
  });
});

describe('a base that could be read only in part', () => {
  async function lintWithoutBlobs(files, changes) {
    const world = await createWorld({ 'acme/gitops': { branches: { main: files } } });
    const { change } = world.pullRequest(changes);
    const directory = world.folder();
    const source = pathToFileURL(world.repository().directory).href;
    git(directory, ['clone', '--quiet', '--filter=blob:none', '--branch=change', source, '.']);
    git(directory, ['remote', 'set-url', 'origin', SELF_URL]);
    return lint({ directory, env: world.env, change, offline: true });
  }
  const files = { ...web, 'apps/old.yaml': app('old', 'gone') };
  const touched = { 'apps/old.yaml': `${app('old', 'gone')}# A comment.\n` };

  test('makes no old fault new, and says so', async () => {
    const { findings, unverified, summary } = await lintWithoutBlobs(files, touched);
    expect(findings).toEqual([]);
    expect(unverified).toMatchObject([
      { file: 'apps/old.yaml', line: 14, message: expect.stringContaining('may be an old fault') },
    ]);
    expect(summary.notes).toEqual([expect.stringContaining('read only in part')]);
    expect(summary.change.addedApps).toEqual([]);
  });

  test('still shows a fault in a file that the change adds', async () => {
    const report = await lintWithoutBlobs(files, { ...touched, 'apps/new.yaml': app('new', 'lost') });
    expect(brief(report.findings)).toEqual(['error source/path-missing apps/new.yaml:14']);
  });

  test("a repository that did not answer for the base hides only its own app's faults", async () => {
    const at = (name) => app('old', 'gone', { url: `https://github.com/acme/${name}` });
    const other = { branches: { main: { 'README.md': '' } } };
    const world = await createWorld({
      'acme/gitops': { branches: { main: { ...web, 'apps/old.yaml': at('before') } } },
      'acme/before': other,
      'acme/after': other,
    });
    const { directory, change } = world.pullRequest({
      'apps/old.yaml': at('after'),
      'apps/web.yaml': app('web', 'wbe'),
    });
    world.server.fault('acme/before', 500);
    const report = await lint({ directory, env: world.env, change });
    expect(brief(report.findings)).toEqual(['error source/path-missing apps/web.yaml:14']);
    expect(report.unverified).toMatchObject([{ reason: 'unreachable', file: 'apps/old.yaml', line: 14 }]);
  });
});

test('a fault in another repository stays old, on the line of an overlay that the change leaves alone', async () => {
  const files = {
    'apps/web.yaml': app('web', 'web'),
    'web/kustomization.yaml': resources('https://github.com/acme/bases//web?ref=main'),
  };
  const bases = { branches: { main: { 'web/kustomization.yaml': resources('gone.yaml') } } };
  const world = await createWorld({ 'acme/gitops': { branches: { main: files } }, 'acme/bases': bases });
  const { directory, change } = world.pullRequest({ 'apps/copy.yaml': app('copy', 'apps') });
  const report = await lint({ directory, env: world.env, change });
  expect(report.findings).toEqual([]);
  expect(brief(report.existing)).toEqual(['error kustomize/file-missing web/kustomization.yaml:2']);
  expect(report.summary.change.fixed).toBe(0);
});

describe('a cause is about its finding', () => {
  const chart = {
    'apps/web.yaml': app('web', 'web', { more: '    helm: { releaseName: web }\n' }),
    'web/Chart.yaml': 'name: web\n',
  };

  test('of two deleted files, it is the one that the app needs', async () => {
    const files = { ...chart, 'web/AUTHORS': 'a', 'web/values.yaml': 'a: 1\n' };
    const { findings } = await lintChange(files, { 'web/AUTHORS': null, 'web/Chart.yaml': null });
    expect(findings).toMatchObject([{ rule: 'source/type-mismatch', cause: 'this change deletes web/Chart.yaml' }]);
  });

  test('it is neither an unrelated deletion nor an unrelated edit of the app', async () => {
    const files = {
      'apps/web.yaml': app('web', 'web'),
      'web/README.md': 'a',
      'web/kustomization.yaml': `${resources('../base')}patches:\n  - path: patch.yaml\n`,
      'web/patch.yaml': configMap('web'),
      'base/kustomization.yaml': resources('cm.yaml'),
      'base/cm.yaml': configMap('web'),
    };
    const changes = {
      'web/README.md': null,
      'apps/web.yaml': `${app('web', 'web')}# A comment.\n`,
      'base/cm.yaml': configMap('site'),
    };
    const { findings } = await lintChange(files, changes);
    expect(brief(findings)).toEqual(['error kustomize/invalid web/kustomization.yaml:4']);
    expect(findings[0].cause).toBeUndefined();
  });

  test('a deleted folder has no neighbour that was meant', async () => {
    const files = { ...web, 'webs/cm.yaml': configMap('other') };
    const { findings } = await lintChange(files, { 'web/cm.yaml': null });
    expect(findings).toMatchObject([{ cause: 'this change deletes web', help: expect.stringMatching(/^Add it/) }]);
  });
});

describe('one cause is one finding', () => {
  const NAMES = ['a', 'b', 'c', 'd', 'e'];
  const folders = (kustomization) =>
    Object.fromEntries(
      NAMES.flatMap((name) => [
        [`apps/${name}.yaml`, app(name, name)],
        [`${name}/kustomization.yaml`, kustomization],
      ]),
    );
  const settings = (options) => `${configMap('argocd-cm')}data:\n  kustomize.buildOptions: "${options}"\n`;
  const inflating = folders('helmCharts:\n  - { name: web, repo: https://charts.example.com }\n');

  test('a build flag that the change drops', async () => {
    const report = await lintChange(
      { ...inflating, 'cm.yaml': settings('--enable-helm') },
      { 'cm.yaml': settings('') },
    );
    expect(report.findings).toMatchObject([
      { rule: 'kustomize/helm-not-enabled', severity: 'error', apps: NAMES, cause: 'this change edits cm.yaml' },
    ]);
    expect(report.findings[0].related.map(({ file }) => file)).toEqual([
      'cm.yaml',
      ...NAMES.slice(1).map((name) => `${name}/kustomization.yaml`),
    ]);
  });

  test('a build flag that was never there', async () => {
    const report = await lintMain({ ...inflating, 'cm.yaml': settings('') });
    expect(brief(report.findings)).toEqual(['error kustomize/helm-not-enabled a/kustomization.yaml:1']);
  });

  const shared = {
    ...folders(resources('../base')),
    'base/kustomization.yaml': resources('cm.yaml'),
    'base/cm.yaml': configMap('a'),
  };
  const deleted = { 'base/kustomization.yaml': null, 'base/cm.yaml': null };

  test('a base that the change deletes', async () => {
    const { findings } = await lintChange(shared, deleted);
    expect(findings).toMatchObject([
      { rule: 'kustomize/file-missing', apps: NAMES, cause: 'this change deletes base' },
    ]);
  });

  test('but not a renamed one, where --fix edits each line', async () => {
    const added = { 'common/kustomization.yaml': resources('cm.yaml'), 'common/cm.yaml': configMap('a') };
    const { findings } = await lintChange(shared, { ...deleted, ...added });
    expect(findings.map(({ fix }) => fix.replacement)).toEqual(NAMES.map(() => '../common'));
  });
});
