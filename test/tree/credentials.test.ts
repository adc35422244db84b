// The credentials that CI systems leave in a checkout, and those that a server refuses.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lint } from '../../src/lint.ts';
import { app, brief, configMap } from '../report/samples.ts';
import { createWorld, git, type World } from '../support/world.ts';
import { configure, GIT, open, outcome } from './helpers.ts';

const spec = { branches: { main: { name: 'main' }, other: { name: 'other' } } };
const header = (url: string, password: string) =>
  `[http "${url}/"]\nextraheader = AUTHORIZATION: basic ${btoa(`ci:${password}`)}\n`;
const helper = (password: string) => `[credential]\nhelper = "!printf 'username=ci\\\\npassword=${password}\\\\n' #"\n`;
const sentTo = (world: World, name: string) =>
  world.server.requests.filter(({ repository }) => repository === name).flatMap(({ credentials }) => credentials);

/** Each leaves the password `job` in a checkout whose origin is on the world's server. */
const WAYS = {
  header: ({ server }, directory) => appendFileSync(join(directory, '.git/config'), header(server.url, 'job')),
  'included file'(world, directory) {
    const file = join(world.folder({ login: header(world.server.url, 'job') }), 'login');
    git(directory, ['config', `includeIf.gitdir:${directory}/.git.path`, file]);
  },
  helper: (_, directory) => appendFileSync(join(directory, '.git/config'), helper('job')),
  URL: ({ server }, directory) =>
    git(directory, ['remote', 'set-url', 'origin', `${server.url.replace('//', '//ci:job@')}/acme/gitops.git`]),
  rewrite({ server }, directory) {
    git(directory, ['remote', 'set-url', 'origin', 'https://ci.example/acme/gitops']);
    git(directory, ['config', `url.${server.url.replace('//', '//ci:job@')}/.insteadOf`, 'https://ci.example/']);
  },
};

async function privateCheckout(way: string) {
  const world = await createWorld({ 'acme/gitops': spec, 'acme/charts': spec });
  world.server.fault('*', { token: 'job' });
  // The world's own rewrites would take a URL with a password for another host's.
  const withLogin = `${world.server.url.replace('//', '//ci:job@')}/`;
  configure(world, `[url "${withLogin}"]\ninsteadOf = ${withLogin}\n`);
  const directory = world.checkout();
  git(directory, ['remote', 'set-url', 'origin', `${world.server.url}/acme/gitops`]);
  WAYS[way](world, directory);
  return { world, directory, host: way === 'rewrite' ? 'https://ci.example' : world.server.url };
}

describe("the checkout's own credentials", () => {
  test('in a rewrite go to every URL that it names', async () => {
    const { world, directory, host } = await privateCheckout('rewrite');
    const workspace = await open(world, directory);
    expect(await outcome(workspace.resolveBranch('other'))).toBe('other');
    expect(await outcome(workspace.resolve(`${host}/acme/charts`, 'other', GIT))).toBe('other');
  });

  test.each(Object.keys(WAYS).filter((way) => way !== 'rewrite'))(
    'in its %s go to its own remote alone',
    async (way) => {
      const { world, directory, host } = await privateCheckout(way);
      const said: string[] = [];
      const options = { onProgress: (message: string) => said.push(message) };
      const workspace = await open(world, directory, options, [`${host}/acme/claimed`]);
      expect(await workspace.isPublic(`${host}/acme/gitops`)).toBe(false);
      expect(await outcome(workspace.resolveBranch('other'))).toBe('other');
      expect(await outcome(workspace.resolve(`${host}/acme/claimed`, 'other', GIT))).toBe('other');
      expect(await outcome(workspace.resolve(`${host}/acme/charts`, 'other', GIT))).toBe(
        'unverified: private-repository',
      );
      expect([sentTo(world, 'acme/charts'), sentTo(world, 'acme/claimed'), workspace.notes()]).toEqual([[], [], []]);
      expect([...said, ...workspace.urls].join()).not.toContain('job');
    },
  );

  test("give way to the workflow's token", async () => {
    const { world, directory, host } = await privateCheckout('header');
    world.server.fault('*', { token: 'own' });
    const server = { url: host, repository: `${host}/acme/gitops`, token: 'own' };
    expect(await outcome((await open(world, directory, { server })).resolveBranch('other'))).toBe('other');
    expect(new Set(sentTo(world, 'acme/gitops'))).toEqual(new Set(['x-access-token:own']));
  });
});

describe('a refused token', () => {
  async function lintWith(siblingToken: string, fault) {
    const world = await createWorld({ 'acme/charts': { branches: { main: { 'web/cm.yaml': configMap('web') } } } });
    const { url } = world.server;
    const own = { 'own.yaml': app('own', 'own'), 'own/cm.yaml': configMap('own') };
    const main = { ...own, 'app.yaml': app('web', 'wbe', { url: `${url}/acme/charts` }) };
    world.add('acme/gitops', { branches: { main } });
    world.server.fault('acme/charts', fault);
    const server = { url, repository: `${url}/acme/gitops`, token: 'own', siblingToken };
    const { findings, unverified, summary } = await lint({ directory: world.checkout(), env: world.env, server });
    return { found: brief(findings), unverified: unverified.map(({ reason }) => reason), notes: summary.notes };
  }
  const notes = [expect.stringMatching(/^The token in the input "git-token" was refused by http:\S+\/acme\/charts,/)];
  const found = ['error source/path-missing app.yaml:14'];

  test('does not keep a public repository from being checked, and is reported', async () => {
    expect(await lintWith('expired', 'anonymous-only')).toEqual({ found, unverified: [], notes });
  });

  test('is reported for a private one, which stays unverified', async () => {
    const unverified = ['private-repository'];
    expect(await lintWith('expired', { token: 'good' })).toEqual({ found: [], unverified, notes });
    expect(await lintWith('good', 404)).toEqual({ found: [], unverified, notes: [] });
    expect(await lintWith('good', { token: 'good' })).toEqual({ found, unverified: [], notes: [] });
  });

  test.each(['header', 'helper'])("from the user's own %s is left out on a second try", async (way) => {
    const world = await createWorld({ 'acme/gitops': spec, 'acme/charts': spec });
    configure(world, way === 'header' ? header(world.server.url, 'expired') : helper('expired'));
    // A helper is asked only after a 401.
    if (way === 'helper') world.server.fault('*', 401, 'advertise', 2);
    else world.server.fault('*', 'anonymous-only');
    const workspace = await open(world, world.checkout());
    expect(await outcome(workspace.resolve('https://github.com/acme/charts', 'other', GIT))).toBe('other');
    expect(workspace.notes()).toEqual([expect.stringMatching(/^The login that git holds was refused/)]);
  });
});
