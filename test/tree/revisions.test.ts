import { describe, expect, test } from 'vitest';
import { createWorld, git, SELF_URL, submodule, writeFiles } from '../support/world.ts';
import { ARGOCD, CHARTS, count, GIT, open, outcome, text, treeOf } from './helpers.ts';

const named = (...names: string[]) => Object.fromEntries(names.map((name) => [name, { name }]));
const spec = {
  branches: {
    main: [{ name: 'first' }, { name: 'main' }],
    ...named('release/1', '1.x', '9.x'),
    both: { name: 'branch' },
  },
  tags: { ...named('v1.0.0', 'v1.2.0', 'v2.0.0', 'web/v3.1.0'), both: { name: 'tag' } },
};
const standard = () => createWorld({ 'acme/gitops': spec, 'acme/charts': spec });
const NO_COMMIT = 'f'.repeat(40);

describe.each([SELF_URL, CHARTS])('%s', (url) => {
  test("resolves by Argo CD's rules, with one listing", async () => {
    const world = await standard();
    const repository = world.repository(url.replace('https://github.com/', ''));
    const first = repository.sha('main~1');
    repository.commit('refs/pull/7/head', { name: 'pull' }, ['main']);
    const workspace = await open(world, world.checkout());
    const expected = {
      '': 'main',
      HEAD: 'main',
      'release/1': 'release/1',
      'refs/heads/main': 'main',
      'refs/tags/both': 'tag',
      'refs/pull/7/head': 'pull',
      both: 'branch',
      'v1.0.0': 'v1.0.0',
      '1.x': 'v1.2.0',
      '9.x': '9.x',
      '*': 'v2.0.0',
      [first.toUpperCase()]: 'first',
      [first.slice(0, 7)]: 'first',
      [repository.sha('v2.0.0').slice(0, 9)]: 'v2.0.0',
      ...Object.fromEntries(
        [
          'head',
          'Main',
          '1.0.0',
          '>=5',
          'origin/main',
          'heads/main',
          'HEAD~1',
          first.slice(0, 6),
          NO_COMMIT,
          'fffffff',
        ].map((revision) => [revision, 'missing']),
      ),
    };
    const found = Object.keys(expected).map(async (revision) => [
      revision,
      await outcome(workspace.resolve(url, revision, ARGOCD)),
    ]);
    expect(Object.fromEntries(await Promise.all(found))).toEqual(expected);
    const listings = world.server.requests.filter(({ command }) => command === 'ls-refs');
    // The second belongs to the fetch of all history, which rules the bad commits out.
    expect(listings).toHaveLength(2);
  });

  test('gives one tree for a commit, and says where it is from', async () => {
    const world = await standard();
    const workspace = await open(world, world.checkout());
    const commit = world.repository().sha('v1.2.0');
    const range = await workspace.resolve(url, '^1.0', ARGOCD);
    expect(range).toMatchObject({ tag: 'v1.2.0' });
    expect(treeOf(range).origin).toEqual({ kind: url === SELF_URL ? 'revision' : 'foreign', commit });
    expect(
      treeOf(await workspace.resolve(`${url.replace('https://github.com/', 'git@github.com:')}.git`, commit, GIT)),
    ).toBe(treeOf(range));
    expect(await workspace.resolve(url, 'mian', ARGOCD)).toEqual({
      status: 'missing',
      refs: ['1.x', '9.x', 'both', 'main', 'release/1', 'v1.0.0', 'v1.2.0', 'v2.0.0', 'web/v3.1.0'],
    });
  });
});

test('follows the rules of other Argo CD versions, and those of git', async () => {
  const world = await standard();
  const workspace = await open(world, world.checkout());
  const resolve = (revision, rules) => outcome(workspace.resolve(CHARTS, revision, rules));
  expect(await resolve('1.x', { of: 'argocd', ranges: false })).toBe('1.x');
  expect(await resolve('1.2', { of: 'argocd', ranges: 'exact-too' })).toBe('v1.2.0');
  expect(await resolve('3.x', { ...ARGOCD, tagPrefix: 'web/' })).toBe('web/v3.1.0');
  expect(await resolve('v3.1.0', { ...ARGOCD, tagPrefix: 'web/' })).toBe('web/v3.1.0');
  expect(await resolve('v1.0.0', { ...ARGOCD, tagPrefix: 'web/' })).toBe('missing');
  const short = world.repository('acme/charts').sha('main').slice(0, 8);
  const revisions = ['', 'both', 'heads/both', '1.x', short];
  expect(await Promise.all(revisions.map((ref) => resolve(ref, GIT)))).toEqual([
    'main',
    'tag',
    'branch',
    '1.x',
    'missing',
  ]);
});

test("online, the remote's answer beats the clone's", async () => {
  const world = await standard();
  const directory = world.checkout({ full: true });
  world.repository().commit('release/1', { name: 'newer' });
  git(world.repository().directory, ['branch', '-D', 'both']);
  const workspace = await open(world, directory);
  expect(await outcome(workspace.resolveBranch('release/1'))).toBe('newer');
  expect(await outcome(workspace.resolveBranch('both'))).toBe('missing');
  const fetches = count(world, 'fetch');
  expect(await outcome(workspace.resolve(SELF_URL, 'v1.0.0', ARGOCD))).toBe('v1.0.0');
  expect(count(world, 'fetch')).toBe(fetches);
});

test('offline, what the clone has is found, and nothing is missing', async () => {
  const world = await standard();
  const workspace = await open(world, world.checkout({ full: true }), { offline: true });
  const short = world.repository().sha('main~1').slice(0, 7);
  const resolve = (revision) => outcome(workspace.resolve(SELF_URL, revision, ARGOCD));
  expect(await Promise.all(['HEAD', 'release/1', '1.x', short].map(resolve))).toEqual([
    'main',
    'release/1',
    'v1.2.0',
    'first',
  ]);
  for (const revision of ['nope', NO_COMMIT, 'fffffff']) expect(await resolve(revision)).toBe('unverified: offline');
  expect(await outcome(workspace.resolve(CHARTS, 'main', ARGOCD))).toBe('unverified: offline');
  expect(await workspace.isPublic(CHARTS)).toBeUndefined();
  const shallow = await open(world, world.checkout({ branch: 'v1.0.0' }), { offline: true });
  expect(await outcome(shallow.resolve(SELF_URL, '1.x', ARGOCD))).toBe('unverified: offline');
  expect(world.server.requests).toEqual([]);
});

test('finds the default branch', async () => {
  const world = await createWorld({ 'acme/gitops': { branches: named('stable', 'master', 'topic') } });
  const from = async (checkout, options = {}) => (await open(world, world.checkout(checkout), options)).defaultBranch();
  expect(await from({}, { defaultBranch: 'given' })).toBe('given');
  expect(await from({ full: true }, { offline: true })).toBe('stable');
  expect(await from({ branch: 'master' }, { offline: true })).toBe('master');
  expect(await from({ branch: 'topic' }, { offline: true })).toBeUndefined();
  expect(await from({ branch: 'master' })).toBe('stable');
});

describe('this repository', () => {
  test('is fetched through its remote, whichever alias names it', async () => {
    const world = await standard();
    const directory = world.checkout();
    git(directory, ['remote', 'set-url', 'origin', 'https://ci:secret@github.com/acme/gitops']);
    const aliases = ['https://mirror.example/gitops', 'https://former.example/gitops'];
    const workspace = await open(world, directory, { repoUrls: [aliases[0]] }, [aliases[1]]);
    for (const url of aliases) expect(await outcome(workspace.resolve(url, 'v1.0.0', ARGOCD))).toBe('v1.0.0');
    expect(await outcome(workspace.resolve('https://former.example/other', '', ARGOCD))).toBe(
      'unverified: host-not-allowed',
    );
    expect(new Set(world.server.requests.map(({ repository }) => repository))).toEqual(new Set(['acme/gitops']));
    expect(workspace.urls).toContain('https://***@github.com/acme/gitops');
    expect(workspace.urls.join()).not.toContain('secret');
    expect([...aliases, CHARTS, ''].map(workspace.isSelf)).toEqual([true, true, false, false]);
  });

  test('is known by its rewritten URL, and by its upstream, which answers for itself', async () => {
    const world = await createWorld({ 'acme/gitops': spec, 'fork/gitops': { branches: named('main', 'mine') } });
    const directory = world.checkout({ repository: 'fork/gitops' });
    git(directory, ['remote', 'set-url', 'origin', 'hub:fork/gitops']);
    git(directory, ['config', `url.${world.server.url}/.insteadOf`, 'hub:']);
    git(directory, ['remote', 'add', 'upstream', SELF_URL]);
    const workspace = await open(world, directory);
    expect([`${world.server.url}/fork/gitops`, SELF_URL].map(workspace.isSelf)).toEqual([true, true]);
    expect(await outcome(workspace.resolve(SELF_URL, 'v1.0.0', ARGOCD))).toBe('v1.0.0');
    expect(await outcome(workspace.resolveBranch('mine'))).toBe('mine');
  });

  test('is never contacted at a URL that only its config file gives', async () => {
    const world = await standard();
    const directory = world.checkout();
    git(directory, ['remote', 'remove', 'origin']);
    const workspace = await open(world, directory, {}, [SELF_URL]);
    expect(await outcome(workspace.resolve(SELF_URL, 'main', ARGOCD))).toBe('main');
    expect(await outcome(workspace.resolve(SELF_URL, 'v1.0.0', ARGOCD))).toBe('unverified: revision');
    expect(await workspace.isPublic(SELF_URL)).toBeUndefined();
    expect(world.server.requests).toEqual([]);
  });
});

describe('a mapped clone', () => {
  const url = 'git@private.example:acme/charts.git';
  const mapping = (directory: string) => ({ mapRepos: [{ url: 'https://private.example/acme/charts', directory }] });

  test.each(['bare', 'full'])('that is %s can rule a revision out', async (kind) => {
    const world = await standard();
    const clone =
      kind === 'bare'
        ? world.repository('acme/charts').directory
        : world.checkout({ repository: 'acme/charts', full: true });
    const workspace = await open(world, world.checkout(), mapping(clone));
    const revisions = ['HEAD', 'release/1', '1.x', 'nope', NO_COMMIT, 'fffffff', 'refs/pull/1/head'];
    expect(await Promise.all(revisions.map((revision) => outcome(workspace.resolve(url, revision, ARGOCD))))).toEqual([
      'main',
      'release/1',
      'v1.2.0',
      'missing',
      'missing',
      'missing',
      'unverified: host-not-allowed',
    ]);
    expect(world.server.requests).toEqual([]);
  });

  test('that is shallow leaves the rest to the remote', async () => {
    const world = await standard();
    const directory = world.checkout({ repository: 'acme/charts' });
    const workspace = await open(world, world.checkout(), {
      mapRepos: [
        { url, directory },
        { url: CHARTS, directory },
      ],
    });
    expect(await outcome(workspace.resolve(url, 'main', ARGOCD))).toBe('main');
    expect(await outcome(workspace.resolve(url, 'v1.0.0', ARGOCD))).toBe('unverified: host-not-allowed');
    expect(await outcome(workspace.resolve(CHARTS, 'v1.0.0', ARGOCD))).toBe('v1.0.0');
  });

  test('must be a clone', async () => {
    const world = await standard();
    const directory = world.checkout();
    writeFiles(directory, { 'inner/file': '' });
    await expect(open(world, directory, mapping(`${directory}/inner`))).rejects.toThrow(
      /is not the root of a git clone/,
    );
    await expect(open(world, directory, mapping(`${directory}/nowhere`))).rejects.toThrow(/does not exist/);
    await expect(open(world, directory, { mapRepos: [{ url: 'charts', directory }] })).rejects.toThrow(/not an https/);
  });
});

describe('round trips', () => {
  test('20 revisions asked for 1,000 times make at most 20 fetches', async () => {
    const names = Array.from({ length: 20 }, (_, index) => `branch-${index}`);
    const world = await createWorld({ 'acme/gitops': spec, 'acme/charts': { branches: named(...names) } });
    const workspace = await open(world, world.checkout());
    const asked = Array.from({ length: 1000 }, (_, index) => names[index % 20]);
    expect(await Promise.all(asked.map((name) => outcome(workspace.resolve(CHARTS, name, ARGOCD))))).toEqual(asked);
    expect(count(world, 'fetch')).toBeLessThanOrEqual(20);
    expect(count(world, 'ls-refs')).toBe(1);
    const wants = world.server.requests.flatMap((request) => request.wants);
    expect(wants).toHaveLength(new Set(wants).size);
  });

  test('a bad commit does not spoil those fetched with it', async () => {
    const names = Array.from({ length: 70 }, (_, index) => `commit ${index}`);
    const world = await createWorld({
      'acme/gitops': spec,
      'acme/charts': { branches: { main: names.map((name) => ({ name })) } },
    });
    const commits = git(world.repository('acme/charts').directory, ['rev-list', '--reverse', 'main']).split('\n');
    const workspace = await open(world, world.checkout());
    const outcomes = [NO_COMMIT, ...commits].map((commit) => outcome(workspace.resolve(CHARTS, commit, GIT)));
    expect(await Promise.all(outcomes)).toEqual(['missing', ...names]);
  });

  test("one blob brings the kustomizations and its folder's YAML along, and nothing else", async () => {
    const paths = ['a/kustomization.yaml', 'a/one.yaml', 'b/Kustomization', 'b/two.yaml'];
    const main = Object.fromEntries(paths.map((path) => [path, path]));
    const world = await createWorld({ 'acme/gitops': spec, 'acme/charts': { branches: { main } } });
    const tree = treeOf(await (await open(world, world.checkout())).resolve(CHARTS, 'main', GIT));
    const fetches = [];
    for (const path of paths) {
      expect(await text(tree, path)).toBe(path);
      fetches.push(count(world, 'fetch'));
    }
    expect(fetches).toEqual([2, 2, 2, 3]);
  });
});

describe('a commit is beyond a limit', () => {
  test('when a few folders stand for billions of paths', async () => {
    const world = await standard();
    const { directory } = world.repository('acme/charts');
    let tree = 'main^{tree}';
    for (let level = 0; level < 12; level++) {
      const id = git(directory, ['rev-parse', tree]);
      tree = git(directory, ['mktree'], [...'abcdefghij'].map((name) => `040000 tree ${id}\t${name}\n`).join(''));
    }
    git(directory, ['branch', 'bomb', git(directory, ['commit-tree', '-m', 'bomb', tree])]);
    expect(await outcome((await open(world, world.checkout())).resolve(CHARTS, 'bomb', GIT))).toBe('unverified: limit');
  });

  test('when its folders nest too deep', async () => {
    const world = await createWorld({
      'acme/gitops': spec,
      'acme/charts': { branches: { main: { [`${'a/'.repeat(250)}b`]: '' } } },
    });
    expect(await outcome((await open(world, world.checkout())).resolve(CHARTS, '', GIT))).toBe('unverified: limit');
  });
});

describe('a submodule', () => {
  const modules = (urls: Record<string, string>) =>
    Object.entries(urls)
      .map(([path, url]) => `[submodule "A ${path}"]\npath = ${path}\nurl = ${url}\n`)
      .join('');

  test('leads to its pinned commit, by an absolute or a relative URL, and so do its own', async () => {
    const world = await createWorld({ 'other/inner': spec });
    const inner = world.repository('other/inner').sha('main~1');
    const lib = { name: 'pinned', inner: submodule(inner), '.gitmodules': modules({ inner: '../inner.git' }) };
    const pin = submodule(world.add('other/lib', { branches: { main: [lib, { name: 'newer' }] } }).sha('main~1'));
    const urls = {
      a: '../../other/lib.git',
      b: 'git@github.com:other/lib.git',
      stale: '../../other/lib',
      local: 'file:///srv/lib',
      closed: '../secret',
    };
    const main = {
      a: pin,
      b: pin,
      stale: submodule(NO_COMMIT),
      local: pin,
      closed: pin,
      unlisted: pin,
      '.gitmodules': modules(urls),
    };
    world.add('acme/gitops', { branches: { main } });
    const workspace = await open(world, world.checkout());
    const tree = await workspace.submodule(workspace.checkout, 'a');
    expect(await text(tree, 'name')).toBe('pinned');
    expect(await workspace.submodule(treeOf(await workspace.resolveBranch('main')), 'b')).toBe(tree);
    expect(await text(await workspace.submodule(tree, 'inner'), 'name')).toBe('first');
    const causes = { stale: /has no commit/, local: /not an https/, closed: /private/, unlisted: /no URL/ };
    for (const [path, cause] of Object.entries(causes)) {
      expect(await workspace.submodule(workspace.checkout, path)).toEqual({
        reason: 'submodule',
        message: expect.stringMatching(cause),
      });
    }
  });

  test('that is checked out is read offline', async () => {
    const world = await createWorld({ 'acme/charts': spec });
    const charts = world.repository('acme/charts');
    world.add('acme/gitops', {
      branches: { main: { lib: submodule(charts.sha('main~1')), '.gitmodules': modules({ lib: CHARTS }) } },
    });
    const directory = world.checkout();
    git(directory, ['clone', '-q', charts.directory, 'lib']);
    const workspace = await open(world, directory, { offline: true });
    expect(await text(await workspace.submodule(workspace.checkout, 'lib'), 'name')).toBe('first');
  });
});
