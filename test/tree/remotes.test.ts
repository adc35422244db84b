import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { createWorld, SELF_URL, type World } from '../support/world.ts';
import { ARGOCD, CHARTS, configure, count, GIT, open, outcome, text, treeOf } from './helpers.ts';

vi.mock('../../src/common/limits.ts', async (original) => ({
  ...(await original()),
  LIMITS: { ...(await original()).LIMITS, gitSeconds: 4, gitRetrySeconds: 0.01, repositories: 30 },
}));

const spec = { branches: { main: [{ name: 'first' }, { name: 'main' }], other: { name: 'other' } } };
const standard = () => createWorld({ 'acme/gitops': spec, 'acme/charts': spec, 'gitlab.com/acme/charts': spec });
const NO_COMMIT = 'f'.repeat(40);
const credentialsFor = (world: World, name: string) => [
  ...new Set(
    world.server.requests.filter(({ repository }) => repository === name).map(({ credentials }) => credentials.join()),
  ),
];

describe.each([
  ['hang', 'unreachable'],
  ['reset', 'unreachable'],
  [401, 'private-repository'],
  [404, 'private-repository'],
  [500, 'unreachable'],
] as const)('a remote with the fault %s', (fault, reason) => {
  test('never has a revision missing, and the rest is still checked', async () => {
    const world = await standard();
    world.server.fault('acme/charts', fault);
    const workspace = await open(world, world.checkout());
    const outcomes = ['main', 'nope', NO_COMMIT, 'fffffff'].map((revision) =>
      outcome(workspace.resolve(CHARTS, revision, ARGOCD)),
    );
    expect(await outcome(workspace.resolveBranch('other'))).toBe('other');
    expect(await Promise.all(outcomes)).toEqual(Array(4).fill(`unverified: ${reason}`));
  });

  test('that shows only when fetching leaves commits and files undecided', async () => {
    const world = await standard();
    const workspace = await open(world, world.checkout());
    const tree = treeOf(await workspace.resolve(CHARTS, 'main', ARGOCD));
    world.server.fault('acme/charts', fault, 'fetch');
    const outcomes = ['other', NO_COMMIT, 'fffffff'].map((revision) =>
      outcome(workspace.resolve(CHARTS, revision, ARGOCD)),
    );
    expect(await text(tree, 'name')).toHaveProperty('reason');
    expect(await Promise.all(outcomes)).toEqual(Array(3).fill(expect.stringMatching(/^unverified/)));
  });
});

test('a host that never answers is given up, with the limit named', async () => {
  const world = await standard();
  world.server.fault('*', 'hang');
  const workspace = await open(world, world.checkout());
  const urls = Array.from({ length: 30 }, (_, index) => `${CHARTS}-${index}`);
  for (const resolution of await Promise.all(urls.map((url) => workspace.resolve(url, '', GIT)))) {
    expect(resolution).toMatchObject({
      why: { reason: 'unreachable', message: expect.stringContaining('limit of 4 s') },
    });
  }
  expect(world.server.requests.length).toBeGreaterThanOrEqual(8);
  expect(world.server.requests.length).toBeLessThanOrEqual(16);
});

test('a host that lists refs and stalls on every fetch is given up too, but not for this repository', async () => {
  const world = await standard();
  const names = Array.from({ length: 4 }, (_, index) => `acme/charts-${index}`);
  for (const name of names) {
    world.alias(name, 'acme/charts');
    world.server.fault(name, 'hang', 'fetch');
  }
  const workspace = await open(world, world.checkout());
  const resolve = (name: string) => outcome(workspace.resolve(`https://github.com/${name}`, 'main', GIT));
  await Promise.all(names.slice(0, 2).map(resolve));
  expect(await resolve('acme/charts')).toBe('main');
  await resolve(names[2]);
  expect(await resolve(names[3])).toBe('unverified: unreachable');
  expect(credentialsFor(world, names[3])).toEqual([]);
  expect(await outcome(workspace.resolveBranch('other'))).toBe('other');
});

describe('a request that fails', () => {
  const THROTTLED = { error: 'Too many requests. Retry later.' };
  const attemptsAt = async (fault, command, times = undefined) => {
    const world = await standard();
    world.server.fault('acme/charts', fault, command, times);
    const resolution = await (await open(world, world.checkout())).resolve(CHARTS, 'main', GIT);
    return { resolution, attempts: count(world, command) };
  };

  test.each([
    [502, 'advertise'],
    [429, 'advertise'],
    ['reset', 'advertise'],
    [502, 'ls-refs'],
    [502, 'fetch'],
    ['reset', 'fetch'],
    [401, 'fetch'],
    [THROTTLED, 'fetch'],
  ])('twice with %o on %s succeeds the third time', async (fault, command) => {
    const { resolution } = await attemptsAt(fault, command, 2);
    expect(await outcome(resolution)).toBe('main');
  });

  test.each([
    [502, 'advertise', 3, 'unreachable', 'answered HTTP 502'],
    [404, 'advertise', 1, 'private-repository', 'is private or does not exist'],
    [401, 'advertise', 1, 'private-repository', 'is private or does not exist'],
    [THROTTLED, 'ls-refs', 3, 'unreachable', 'is limiting requests'],
    [THROTTLED, 'fetch', 3, 'unreachable', 'is limiting requests'],
    [401, 'fetch', 3, 'unreachable', 'listed its refs but refused the download, and may be limiting requests'],
    [403, 'fetch', 3, 'unreachable', 'listed its refs but refused the download, and may be limiting requests'],
  ])('always with %o on %s is made %i times, and is %s', async (fault, command, attempts, reason, cause) => {
    const resolution = { status: 'unverified', why: { reason, message: `${CHARTS} ${cause}` } };
    expect(await attemptsAt(fault, command)).toEqual({ resolution, attempts });
  });
});

test('a SHA-256 repository is read beside a SHA-1 checkout', async () => {
  const world = await createWorld({ 'acme/gitops': spec, 'acme/charts': { ...spec, hash: 'sha256' } });
  const workspace = await open(world, world.checkout());
  expect(await outcome(workspace.resolve(CHARTS, 'other', ARGOCD))).toBe('other');
});

test('a remote without filters is fetched whole', async () => {
  const world = await standard();
  world.server.fault('*', 'no-filters');
  const workspace = await open(world, world.checkout());
  expect(await outcome(workspace.resolve(CHARTS, 'main', ARGOCD))).toBe('main');
  expect(count(world, 'fetch')).toBe(1);
});

test('a remote that serves only what its refs name still yields any commit, and rules no full one out', async () => {
  const world = await standard();
  world.server.fault('*', 'old-protocol');
  const workspace = await open(world, world.checkout());
  expect(await outcome(workspace.resolve(CHARTS, 'main', ARGOCD))).toBe('main');
  expect(await outcome(workspace.resolve(SELF_URL, world.repository().sha('main~1'), ARGOCD))).toBe('first');
  expect(await outcome(workspace.resolve(CHARTS, NO_COMMIT, ARGOCD))).toBe('unverified: revision');
});

test('a remote that lists nothing rules nothing out', async () => {
  const world = await createWorld({ 'acme/gitops': spec, 'acme/charts': {} });
  expect(await outcome((await open(world, world.checkout())).resolve(CHARTS, 'main', GIT))).toBe(
    'unverified: unreachable',
  );
});

describe('what a pull request can write', () => {
  test('never becomes an option or a command', async () => {
    const world = await standard();
    const marker = join(world.folder(), 'ran');
    const workspace = await open(world, world.checkout());
    const { directory } = world.repository();
    for (const url of [`ext::touch ${marker}`, `file://${directory}`, directory, `--upload-pack=touch ${marker}`]) {
      expect(await outcome(workspace.resolve(url, 'main', ARGOCD))).toBe('unverified: host-not-allowed');
      expect(await workspace.isPublic(url)).toBeUndefined();
    }
    expect(world.server.requests).toEqual([]);
    for (const revision of [`--upload-pack=touch ${marker}`, '-h', 'main\nother', ':/main']) {
      expect(await outcome(workspace.resolve(CHARTS, revision, ARGOCD))).toBe('missing');
    }
    expect(await outcome(workspace.resolve(CHARTS, `--upload-pack=touch ${marker}`, GIT))).toBe('missing');
    expect(existsSync(marker)).toBe(false);
  });

  test('reaches only allowed hosts, judged on the URL as written', async () => {
    const world = await standard();
    const url = 'https://gitlab.com/acme/charts';
    const workspace = await open(world, world.checkout());
    for (const written of [url, 'https://github.com@gitlab.com/acme/charts', `${world.server.url}/acme/charts`]) {
      expect(await outcome(workspace.resolve(written, 'main', ARGOCD))).toBe('unverified: host-not-allowed');
      expect(await workspace.isPublic(written)).toBeUndefined();
    }
    expect(world.server.requests).toEqual([]);
    const allowed = await open(world, world.checkout(), { allowedHosts: ['GitLab.com'] });
    expect(await outcome(allowed.resolve(url, 'main', ARGOCD))).toBe('main');
    const own = await open(world, world.checkout({ repository: 'gitlab.com/acme/charts' }));
    expect(await outcome(own.resolve(`${url}-2`, 'main', ARGOCD))).toBe('unverified: private-repository');
  });

  test('reaches a limited number of repositories, not counting this one', async () => {
    const world = await standard();
    const workspace = await open(world, world.checkout());
    const urls = Array.from({ length: 32 }, (_, index) => `${CHARTS}-${index}`);
    const outcomes = await Promise.all(urls.map((url) => outcome(workspace.resolve(url, '', GIT))));
    expect(outcomes).toEqual([
      ...Array(30).fill('unverified: private-repository'),
      ...Array(2).fill('unverified: limit'),
    ]);
    expect(world.server.requests).toHaveLength(30);
    expect(await outcome(workspace.resolveBranch('other'))).toBe('other');
  });

  test('supplies no credentials', async () => {
    const world = await standard();
    world.server.fault('acme/charts', { token: 'secret' });
    const workspace = await open(world, world.checkout());
    const resolution = await workspace.resolve('https://me:secret@github.com/acme/charts', '', GIT);
    expect(resolution).toEqual({
      status: 'unverified',
      why: { reason: 'private-repository', message: `${CHARTS} is private or does not exist` },
    });
    expect(credentialsFor(world, 'acme/charts')).toEqual(['']);
  });
});

describe('a redirect', () => {
  test('to another server is refused', async () => {
    const world = await standard();
    world.server.fault('acme/charts', { redirect: world.elsewhere.url });
    const workspace = await open(world, world.checkout());
    expect(await outcome(workspace.resolve(CHARTS, 'main', ARGOCD))).toBe('unverified: host-not-allowed');
    expect(await workspace.isPublic(CHARTS)).toBeUndefined();
    expect(world.elsewhere.requests).toEqual([]);
  });

  test("is refused even when the user's configuration follows them", async () => {
    const world = await standard();
    world.server.fault('acme/charts', { redirect: world.elsewhere.url });
    configure(world, `[http "${world.server.url}/"]\nfollowRedirects = true\n`);
    const workspace = await open(world, world.checkout());
    expect(await outcome(workspace.resolve(CHARTS, 'main', ARGOCD))).toBe('unverified: host-not-allowed');
    expect(world.elsewhere.requests).toEqual([]);
  });

  test('on the same server is followed, but not for ever', async () => {
    const world = await standard();
    world.server.fault('acme/former', { redirect: world.server.url, as: 'acme/charts' });
    world.server.fault('acme/circle', { redirect: world.server.url });
    const workspace = await open(world, world.checkout());
    expect(await outcome(workspace.resolve('https://github.com/acme/former', 'main', ARGOCD))).toBe('main');
    expect(await workspace.isPublic('https://github.com/acme/former')).toBe(true);
    expect(await outcome(workspace.resolve('https://github.com/acme/circle', '', GIT))).toBe(
      'unverified: host-not-allowed',
    );
  });
});

describe('credentials', () => {
  const serverOf = ({ server: { url } }: World) => ({ url, repository: `${url}/acme/gitops`, token: 'own' });

  test("a token goes to the workflow's server alone, in one header", async () => {
    const world = await standard();
    configure(world, `[http "${world.server.url}/"]\nextraheader = AUTHORIZATION: stale\n`);
    world.server.fault('acme/gitops', { token: 'own' });
    world.server.fault('acme/charts', { token: 'sibling' });
    const server = { ...serverOf(world), siblingToken: 'sibling' };
    const workspace = await open(world, world.checkout(), { server });
    expect(await outcome(workspace.resolve(server.repository, 'other', GIT))).toBe('other');
    expect(await outcome(workspace.resolve('git@127.0.0.1:acme/charts.git', 'other', GIT))).toBe('other');
    expect(await outcome(workspace.resolve(`${world.elsewhere.url}/acme/charts`, 'other', GIT))).toBe('other');
    expect(credentialsFor(world, 'acme/gitops')).toEqual(['x-access-token:own']);
    expect(credentialsFor(world, 'acme/charts')).toEqual(['x-access-token:sibling']);
    expect(world.elsewhere.requests.length).toBeGreaterThan(0);
    expect(world.elsewhere.requests.flatMap(({ credentials }) => credentials)).toEqual([]);
  });

  test('a token is in no message and no file', async () => {
    const world = await standard();
    world.server.fault('acme/charts', 401);
    const env = { ...world.env, GIT_TRACE_CURL: join(world.env.TMPDIR, 'trace'), GIT_TRACE_REDACT: '0' };
    const workspace = await open(world, world.checkout(), { env, server: { ...serverOf(world), token: 'hunter2' } });
    const resolution = await workspace.resolve(`${world.server.url}/acme/charts`, '', GIT);
    await workspace.resolve(`${world.server.url}/acme/gitops`, 'other', GIT);
    const files = readdirSync(env.TMPDIR, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const seen = JSON.stringify(resolution) + files.map((file) => readFileSync(join(file.parentPath, file.name)));
    expect(credentialsFor(world, 'acme/charts')).toEqual(['x-access-token:hunter2', '']);
    expect(seen).not.toMatch(new RegExp(`hunter2|${btoa('x-access-token:hunter2').slice(0, -4)}`));
  });

  test.each(['helper', 'header', 'netrc', 'rewrite', 'environment', 'token'])(
    "isPublic leaves the user's %s out",
    async (kind) => {
      const world = await standard();
      const { url } = world.server;
      const header = `Authorization: Basic ${btoa('me:own')}`;
      if (kind === 'helper')
        configure(world, '[credential]\nhelper = "!printf \'username=me\\\\npassword=own\\\\n\' #"\n');
      if (kind === 'header') configure(world, `[http "${url}/acme"]\nextraheader = ${header}\n`);
      if (kind === 'netrc') writeFileSync(join(world.env.HOME, '.netrc'), 'machine 127.0.0.1 login me password own\n');
      if (kind === 'rewrite')
        configure(world, `[url "${url.replace('//', '//me:own@')}/acme/"]\ninsteadOf = ${url}/acme/\n`);
      const variables = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'http.extraheader', GIT_CONFIG_VALUE_0: header };
      const env = { ...world.env, ...(kind === 'environment' && variables) };
      world.server.fault('acme/charts', { token: 'own' });
      const workspace = await open(world, world.checkout(), {
        env,
        allowedHosts: ['127.0.0.1'],
        server: kind === 'token' ? serverOf(world) : undefined,
      });
      expect(await workspace.isPublic(`${url}/acme/charts`)).toBe(false);
      expect(await workspace.isPublic('git@github.com:acme/gitops.git')).toBe(true);
      expect(world.server.requests.flatMap(({ credentials }) => credentials)).toEqual([]);
      expect(await outcome(workspace.resolve(`${url}/acme/charts`, 'main', GIT))).toBe('main');
    },
  );

  test('nobody is asked for any', async () => {
    const world = await standard();
    const log = join(world.folder(), 'log');
    const ssh = join(world.folder(), 'ssh');
    writeFileSync(ssh, `#!/bin/sh\necho "$@" >> ${log}\necho 'Permission denied (publickey).' >&2\nexit 255\n`, {
      mode: 0o755,
    });
    configure(world, `[core]\nsshCommand = ${ssh}\n`);
    const workspace = await open(world, world.checkout(), {
      env: { ...world.env, GIT_ASKPASS: ssh },
      allowedHosts: ['git.example'],
    });
    expect(await outcome(workspace.resolve(`${CHARTS}-2`, '', GIT))).toBe('unverified: private-repository');
    expect(existsSync(log)).toBe(false);
    expect(await outcome(workspace.resolve('deploy@git.example:a/b', '', GIT))).toBe('unverified: private-repository');
    expect(readFileSync(log, 'utf8')).toMatch(/BatchMode=yes.* deploy@git\.example /);
    expect(await outcome(workspace.resolve('deploy@github.com:acme/charts', '', GIT))).toBe('main');
  });
});
