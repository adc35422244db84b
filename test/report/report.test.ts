import { describe, expect, test } from 'vitest';
import { lint } from '../../src/lint.ts';
import { createWorld, git, SELF_URL, writeFiles } from '../support/world.ts';
import { app, brief, configMap, lintMain, resources } from './samples.ts';

const healthy = { 'apps/web.yaml': app('web', 'web'), 'web/cm.yaml': configMap('web') };

describe('coverage', () => {
  test('each source is ok, broken or unverified', async () => {
    const { sources, summary, unverified } = await lintMain({
      ...healthy,
      'apps/bad.yaml': app('bad', 'gone'),
      'apps/far.yaml': app('far', 'web2', { url: 'https://git.example.com/acme/other' }),
    });
    expect(sources).toEqual([
      {
        app: 'bad',
        file: 'apps/bad.yaml',
        line: 12,
        repoURL: SELF_URL,
        revision: 'HEAD',
        path: 'gone',
        status: 'broken',
        rendered: 'none',
        reason: 'source/path-missing',
        why: expect.stringContaining('"gone" does not exist'),
      },
      {
        app: 'far',
        file: 'apps/far.yaml',
        line: 12,
        repoURL: 'https://git.example.com/acme/other',
        revision: 'HEAD',
        path: 'web2',
        status: 'unverified',
        rendered: 'none',
        reason: 'host-not-allowed',
        why: expect.stringContaining('git.example.com'),
      },
      {
        app: 'web',
        file: 'apps/web.yaml',
        line: 12,
        repoURL: SELF_URL,
        revision: 'HEAD',
        path: 'web',
        status: 'ok',
        rendered: 'full',
      },
    ]);
    expect(unverified).toMatchObject([{ reason: 'host-not-allowed', file: 'apps/far.yaml', line: 12 }]);
    expect(summary).toMatchObject({ checked: 2, sources: 3, apps: 3, errors: 1, notes: [] });
  });

  test('a run with nothing to check says so', async () => {
    const { summary } = await lintMain({ 'README.md': 'text' });
    expect(summary.notes).toEqual([expect.stringContaining('Nothing was checked')]);
  });

  test('apps that seem to name a mirror get a hint, and repo-urls has them checked', async () => {
    const url = 'https://git.example.com/platform/gitops';
    const files = { ...healthy, 'apps/web.yaml': app('web', 'web', { url }) };
    const before = await lintMain(files);
    expect(before.summary.notes).toEqual([
      expect.stringContaining('No app names this repository'),
      expect.stringContaining('repo-urls'),
    ]);
    const after = await lintMain({ ...files, '.gitops-lint.yaml': `repo-urls: [${url}]\n` });
    expect(after.summary).toMatchObject({ checked: 1, unverified: 0, notes: [] });
  });

  test('a folder of the checkout is reported on by itself', async () => {
    const world = await createWorld({
      'acme/gitops': { branches: { main: { 'a/app.yaml': app('a', 'gone'), 'b/app.yaml': app('b', 'gone') } } },
    });
    const report = await lint({ directory: `${world.checkout()}/b`, env: world.env });
    expect(brief(report.findings)).toEqual(['error source/path-missing b/app.yaml:14']);
    expect(report.summary.sources).toBe(1);
  });

  test('a folder that is no repository is checked once its URL is given', async () => {
    const world = await createWorld();
    const directory = world.folder({ ...healthy, 'apps/bad.yaml': app('bad', 'gone', { revision: 'main' }) });
    const report = await lint({ directory, env: world.env, repoUrls: [SELF_URL], offline: true });
    expect(brief(report.findings)).toEqual(['error source/path-missing apps/bad.yaml:14']);
    expect(report.summary).toMatchObject({ checked: 2, sources: 2 });
  });
});

describe('which branch the checkout stands for', () => {
  const onBranch = async (files) => {
    const world = await createWorld({ 'acme/gitops': { branches: { main: { 'README.md': 'text' } } } });
    const directory = world.checkout();
    git(directory, ['checkout', '-qb', 'topic']);
    writeFiles(directory, files);
    return lint({ directory, env: world.env });
  };

  test('a topic branch stands for the default branch, uncommitted files included', async () => {
    expect((await onBranch(healthy)).findings).toEqual([]);
  });

  test('a branch that an app tracks stands only for itself', async () => {
    const { findings } = await onBranch({ ...healthy, 'apps/own.yaml': app('own', 'web', { revision: 'topic' }) });
    expect(brief(findings)).toEqual(['error source/path-missing apps/web.yaml:14']);
  });
});

describe('grading', () => {
  const orphan = { 'lib/kustomization.yaml': resources('gone.yaml') };
  const loaded = { 'apps/web.yaml': app('web', 'web'), 'web/kustomization.yaml': resources('gone.yaml') };

  test.each([
    [
      'error',
      [
        'error kustomize/file-missing web/kustomization.yaml:2',
        'error kustomize/file-missing lib/kustomization.yaml:2',
      ],
    ],
    [
      'warning',
      [
        'error kustomize/file-missing web/kustomization.yaml:2',
        'warning kustomize/file-missing lib/kustomization.yaml:2',
      ],
    ],
    ['off', ['error kustomize/file-missing web/kustomization.yaml:2']],
  ])('unloaded: %s, with what breaks an app first', async (setting, expected) => {
    const { findings } = await lintMain({ ...orphan, ...loaded, '.gitops-lint.yaml': `unloaded: ${setting}\n` });
    expect(brief(findings)).toEqual(expected);
  });

  test('ignored files are neither judged nor counted', async () => {
    const report = await lintMain({
      ...orphan,
      'lib/app.yaml': app('bad', 'gone'),
      '.gitops-lint.yaml': 'ignore: [lib]\n',
    });
    expect([...report.findings, ...report.sources]).toEqual([]);
  });

  test.each([
    ['release', 'warning'],
    ['master', 'error'],
  ])('offline, the copy of a folder that apps load at %s is graded %s', async (revision, severity) => {
    const { findings } = await lintMain(
      { ...loaded, 'apps/web.yaml': app('web', 'web', { revision }) },
      { offline: true, defaultBranch: 'main' },
    );
    expect(brief(findings)).toEqual([`${severity} kustomize/file-missing web/kustomization.yaml:2`]);
  });

  test('many warnings of one cause are one finding, with the others as related places', async () => {
    const more = '  syncPolicy:\n    syncOptions: [Retry=true]\n';
    const apps = Object.fromEntries(
      ['a', 'b', 'c', 'd'].map((name) => [`apps/${name}.yaml`, app(name, 'web', { more, namespace: name })]),
    );
    const { findings } = await lintMain({ ...healthy, ...apps });
    expect(findings).toMatchObject([
      { rule: 'app/sync-option', apps: ['a', 'b', 'c', 'd'], message: expect.stringContaining('3 more places') },
    ]);
    expect(findings[0].related.map(({ file }) => file)).toEqual(['apps/b.yaml', 'apps/c.yaml', 'apps/d.yaml']);
  });

  test('a suppression that hides nothing is a notice, and a misspelt rule is named', async () => {
    const { findings } = await lintMain({
      ...healthy,
      'apps/web.yaml': app('web', 'web # gitops-lint-disable-line source/path-missing'),
      'apps/bad.yaml': app('bad', 'gone # gitops-lint-disable-line source/path-mising'),
    });
    expect(brief(findings)).toEqual([
      'error source/path-missing apps/bad.yaml:14',
      'notice config/unused-suppression apps/bad.yaml:14',
      'notice config/unused-suppression apps/web.yaml:14',
    ]);
    expect(findings[1].help).toContain('source/path-missing');
  });
});

describe('other trees', () => {
  test("a fault in another repository is told on the line here, without that repository's text", async () => {
    const other = {
      'acme/other': { branches: { main: { 'deploy/kustomization.yaml': resources('classified.yaml') } } },
    };
    const report = await lintMain(
      { 'apps/far.yaml': app('far', 'deploy', { url: 'https://github.com/acme/other' }) },
      {},
      other,
    );
    expect(brief(report.findings)).toEqual(['error kustomize/file-missing apps/far.yaml:14']);
    expect(report.findings[0].message).toContain('deploy/kustomization.yaml:2');
    expect(JSON.stringify(report)).not.toContain('classified');
  });

  test('credentials in a URL are masked everywhere', async () => {
    const url = 'https://bot:hunter2@github.com/acme/gitops';
    const report = await lintMain({ 'apps/web.yaml': app('web', 'web', { url, revision: 'nowhere' }) });
    expect(brief(report.findings)).toEqual(['error source/revision-missing apps/web.yaml:13']);
    expect(JSON.stringify(report)).not.toContain('hunter2');
  });

  test('a thousand apps over twenty revisions make at most twenty fetches', async () => {
    const tags = Object.fromEntries(
      Array.from({ length: 20 }, (_, index) => [`v${index}`, { 'web/cm.yaml': configMap(`web-${index}`) }]),
    );
    const apps = Array.from({ length: 1000 }, (_, index) =>
      app(`app-${index}`, 'web', {
        url: 'https://github.com/acme/other',
        revision: `v${index % 20}`,
        namespace: `team-${index}`,
      }),
    );
    const world = await createWorld({
      'acme/gitops': { branches: { main: { 'apps.yaml': apps.join('---\n') } } },
      'acme/other': { branches: { main: { 'README.md': 'text' } }, tags },
    });
    const report = await lint({ directory: world.checkout(), env: world.env, defaultBranch: 'main' });
    expect(report.summary).toMatchObject({ checked: 1000, errors: 0, warnings: 0, unverified: 0 });
    const fetches = world.server.requests.filter(({ command }) => command === 'fetch');
    expect(fetches.length).toBeGreaterThan(0);
    expect(fetches.length).toBeLessThanOrEqual(20);
  });
});

test('a typo among thousands of folders still gets the nearest one', async () => {
  const folders = Object.fromEntries(
    Array.from({ length: 3000 }, (_, index) => [`services/team-${index}-api/cm.yaml`, '']),
  );
  const { findings } = await lintMain({
    ...folders,
    'a.yaml': app('a', 'services/team-1234-apo'),
    'b.yaml': app('b', 'services/zeam-2345-api'),
  });
  expect(findings.map(({ help }) => help.split('?')[0])).toEqual([
    'Did you mean "services/team-1234-api"',
    'Did you mean "services/team-2345-api"',
  ]);
});
