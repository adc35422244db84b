// Files and folders that the user may not read. Root may read anything, so as root the CLI runs as another user.
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { app, configMap, resources } from '../report/samples.ts';
import { withoutHelm } from '../support/cases.ts';
import { cliPath } from '../support/dist.ts';
import { createWorld, SELF_URL, writeFiles } from '../support/world.ts';
import { runJson } from './run.ts';

const NOBODY = 65_534;

const APPS = {
  'apps/plain.yaml': app('plain', 'services/plain'),
  'apps/built.yaml': app('built', 'overlay'),
  'apps/chart.yaml': app('chart', 'chart', { more: '    helm: { valueFiles: [../services/values/prod.yaml] }\n' }),
  'apps/all.yaml': app('all', 'services/nested', { more: '    directory: { recurse: true }\n' }),
  'overlay/kustomization.yaml': resources('../services/base'),
  'chart/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 1.0.0\n',
};
const SERVICES = {
  'services/plain/cm.yaml': configMap('plain'),
  'services/base/kustomization.yaml': resources('objects/cm.yaml'),
  'services/base/objects/cm.yaml': configMap('base'),
  'services/values/prod.yaml': 'replicas: 1\n',
  'services/nested/inner/cm.yaml': configMap('inner'),
};

const STATES = {
  tracked: (world) => world.checkout(),
  untracked: (world) => world.checkout({ branch: 'bare' }),
  'in no repository'(world) {
    const directory = world.checkout();
    rmSync(join(directory, '.git'), { recursive: true });
    return directory;
  },
};

async function lintLocked(state, path, mode, { args = [], files = {} } = {}) {
  const world = await createWorld({ 'acme/gitops': { branches: { main: { ...APPS, ...SERVICES }, bare: APPS } } });
  const cwd = STATES[state](world);
  writeFiles(cwd, { ...(state === 'untracked' && SERVICES), ...files });
  const cli = join(world.folder({ 'cli.mjs': readFileSync(cliPath()) }), 'cli.mjs');
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, dirname(cwd)]);
  chmodSync(join(cwd, path), mode);
  const result = await runJson(cli, ['--repo-url', SELF_URL, ...args], { cwd, env: withoutHelm(world), ...user });
  chmodSync(join(cwd, path), 0o755);
  return result;
}

describe.each(Object.keys(STATES))('what is %s', (state) => {
  test('passes while it can be read', async () => {
    const { code, found, unverified } = await lintLocked(state, 'services', 0o755);
    expect([code, found, unverified]).toEqual([0, [], ['helm-missing apps/chart.yaml']]);
  });

  test.each([
    ['services', '000'],
    ['services', '644'],
    ['services', '311'],
    ['services/plain', '000'],
    ['services/plain/cm.yaml', '000'],
    ['services/base', '000'],
    ['services/base/objects', '644'],
    ['services/base/kustomization.yaml', '000'],
    ['services/values', '000'],
    ['services/nested/inner', '000'],
    ['apps', '000'],
  ])('is unverified, not missing, when %s has the mode %s', async (path, mode) => {
    const { code, found, unverified } = await lintLocked(state, path, Number.parseInt(mode, 8));
    expect([code, found]).toEqual([0, []]);
    expect(unverified).toContainEqual(expect.stringMatching(/^unreadable /));
  });
});

test('a new folder inside a tracked one that cannot be listed is not missing', async () => {
  const files = { 'apps/new.yaml': app('new', 'services/new'), 'services/new/cm.yaml': configMap('new') };
  const { code, found, unverified } = await lintLocked('tracked', 'services', 0, { files });
  expect([code, found]).toEqual([0, []]);
  expect(unverified).toContain('unreadable apps/new.yaml');
});

test('against a base, its apps are not removed, and a real fault beside it is found', async () => {
  const files = { 'new.yaml': app('new', 'gone') };
  const { found, report } = await lintLocked('tracked', 'apps', 0, { args: ['--base', 'main'], files });
  expect([found, report.summary.change.removedApps]).toEqual([['error source/path-missing new.yaml:14'], []]);
});
