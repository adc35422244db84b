import { describe, expect, test } from 'vitest';
import { lint } from '../../src/lint.ts';
import { app, brief, configMap } from '../report/samples.ts';
import { createWorld, git, SELF_URL, type World } from '../support/world.ts';

const FORMER = 'https://github.com/acme/former';
const filesNaming = (url: string) => ({
  'apps/web.yaml': app('web', 'web', { url }),
  'apps/old.yaml': app('old', 'retired', { url }),
  'web/cm.yaml': configMap('web'),
});
const DELETES_FOLDER = { 'web/cm.yaml': null };
const BROKEN = ['error source/path-missing apps/web.yaml:14'];
const NOTE = expect.stringContaining('is this repository under another name');

const redirect = ({ server }: World) => server.fault('acme/former', { redirect: server.url, as: 'acme/gitops' });

async function lintPull(changes, prepare: (world: World, directory: string) => void, url = FORMER) {
  const world = await createWorld({ 'acme/gitops': { branches: { main: filesNaming(url) } } });
  const { directory, change } = world.pullRequest(changes, { merge: true });
  prepare(world, directory);
  const { findings, unverified, summary } = await lint({ directory, env: world.env, change });
  expect(unverified).toEqual([]);
  return { found: brief(findings), notes: summary.notes };
}

describe.each([
  ['redirects', redirect],
  ['answers by itself', (world: World) => world.alias('acme/former')],
])('a former name that %s', (_, serve) => {
  test('does not hide what the change breaks', async () => {
    expect(await lintPull(DELETES_FOLDER, serve)).toEqual({ found: BROKEN, notes: [NOTE] });
  });

  test('has the folder that the change adds', async () => {
    const changes = { 'apps/shop.yaml': app('shop', 'shop', { url: FORMER }), 'shop/cm.yaml': configMap('shop') };
    expect(await lintPull(changes, serve)).toEqual({ found: [], notes: [NOTE] });
  });

  test('can be replaced without making an old fault new', async () => {
    expect(await lintPull(filesNaming(SELF_URL), serve)).toEqual({ found: [], notes: [NOTE] });
  });
});

test('a clone whose origin is the former name knows the new one', async () => {
  const prepare = (world: World, directory: string) => {
    redirect(world);
    git(directory, ['remote', 'set-url', 'origin', FORMER]);
  };
  expect(await lintPull(DELETES_FOLDER, prepare, SELF_URL)).toEqual({ found: BROKEN, notes: [NOTE] });
});

test.each([
  ['no pull request', []],
  ['a pull request of its own for the same commit', ['refs/pull/7/head']],
])('a fork with the same branches and %s is another repository', async (_, refs) => {
  const fork = (world: World) => {
    const { directory } = world.add('acme/former', {});
    const refspecs = ['refs/heads/*', ...refs].map((ref) => `${ref}:${ref}`);
    git(directory, ['fetch', '--quiet', world.repository().directory, ...refspecs]);
  };
  const { found, notes } = await lintPull(DELETES_FOLDER, fork);
  expect([found, notes]).toEqual([[], [expect.stringMatching(/^No app names this repository/)]]);
});
