import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createWorld, type Files, git, link, writeFiles } from '../support/world.ts';
import { baseOf, count, open, text } from './helpers.ts';

const FILES = { same: 'same\n', edited: 'old', removed: 'removed', link: link('same') };
const worldOf = (main: Files | Files[] = FILES) => createWorld({ 'acme/gitops': { branches: { main } } });
const commits = (name: string, length: number) => Array.from({ length }, (_, index) => ({ [name]: String(index) }));
const differences = ({ added, modified, deleted }) => [added, modified, deleted].map((paths) => [...paths].sort());
const ON_MAIN = { change: { base: 'main', compare: true } };

describe('the base', () => {
  test.each([undefined, ['elsewhere']])('of a test merge is its first parent (sparse: %s)', async (sparse) => {
    const world = await worldOf({ ...FILES, 'dir/a': 'a' });
    const changes = { edited: 'new', removed: null, added: '', link: link('edited'), 'dir/a': 'b' };
    const { directory, change, baseCommit } = world.pullRequest(changes, {
      merge: true,
      baseChanges: { landed: '' },
      sparse,
    });
    world.repository().commit('main', { later: '' });
    const workspace = await open(world, directory, { change, branch: 'change' });
    const base = await baseOf(workspace);
    expect([base.commit, base.behind, workspace.branch]).toEqual([baseCommit, false, 'change']);
    expect(differences(base)).toEqual([['added'], ['dir/a', 'edited', 'link'], ['removed']]);
    expect(base.tree.files).toEqual(['dir/a', 'edited', 'landed', 'link', 'removed', 'same']);
    expect(base.tree.lookup('link')).toEqual({ kind: 'file', path: 'same' });
    expect(await base.tree.read('same')).toBe(await workspace.checkout.read('same'));
    expect(await base.tree.read('edited')).toMatchObject({ origin: { kind: 'checkout' }, bytes: Buffer.from('old') });
    expect([await text(base.tree, 'removed'), await text(base.tree, 'dir/a')]).toEqual(['removed', 'a']);
    expect(count(world, 'fetch')).toBe(2);
  });

  test('of a merge group that has been merged since is the commit that it was built on', async () => {
    const world = await worldOf([FILES, { a: '' }, { b: '' }]);
    const baseCommit = world.repository().sha('main~2');
    const base = await baseOf(await open(world, world.checkout(), { change: { ...ON_MAIN.change, baseCommit } }));
    expect([base.commit, base.behind, differences(base)]).toEqual([baseCommit, false, [['a', 'b'], [], []]]);
  });

  test.each([
    [1, 0],
    [3, 0],
    [1, 1],
    [300, 50],
  ])('of a branch %i ahead and %i behind is the merge base', async (ahead, behind) => {
    const world = await worldOf([FILES, ...commits('history', 100)]);
    const fork = world.repository().sha('main');
    const { directory, change } = world.pullRequest(commits('mine', ahead), {
      baseChanges: behind ? commits('theirs', behind) : undefined,
    });
    const base = await baseOf(await open(world, directory, { change }));
    expect([base.commit, base.behind, differences(base)]).toEqual([fork, behind > 0, [['mine'], [], []]]);
  });

  test('is not an older ancestor that shows first', async () => {
    const world = await worldOf();
    const repository = world.repository();
    const root = repository.sha('main');
    const best = repository.commit('main', { best: '' });
    repository.commit('main', commits('theirs', 2));
    const long = repository.commit('change', commits('mine', 80), [best]);
    repository.commit('change', {}, [long, repository.commit('side', { side: '' }, [root])]);
    expect((await baseOf(await open(world, world.checkout({ branch: 'change' }), ON_MAIN))).commit).toBe(best);
  });

  test.each([true, false])('is found for commits that were never pushed (full clone: %s)', async (full) => {
    const world = await worldOf([FILES, ...commits('history', 3)]);
    const directory = world.checkout({ full });
    const fork = world.repository().sha('main');
    for (const message of ['one', 'two']) git(directory, ['commit', '-q', '--allow-empty', '-m', message]);
    world.repository().commit('main', commits('theirs', 40));
    expect(await baseOf(await open(world, directory, ON_MAIN))).toMatchObject({ commit: fork, behind: true });
    expect(await baseOf(await open(world, directory, { ...ON_MAIN, offline: true }))).toMatchObject({
      commit: fork,
      behind: false,
    });
  });

  test('sees uncommitted work, and no mere change of time or line ends', async () => {
    const world = await worldOf({ ...FILES, touched: 't', staged: 's', undone: 'u', crlf: 'a\nb\n' });
    const { directory, change } = world.pullRequest({ undone: 'changed' });
    writeFiles(directory, {
      edited: 'new',
      removed: null,
      untracked: '',
      staged: 'S',
      undone: 'u',
      crlf: 'a\r\nb\r\n',
      link: 'same',
    });
    git(directory, ['add', 'staged']);
    utimesSync(join(directory, 'touched'), 1, 1);
    const base = await baseOf(await open(world, directory, { change }));
    expect(differences(base)).toEqual([['untracked'], ['edited', 'link', 'staged'], ['removed']]);
  });

  test('says why it cannot be found', async () => {
    const world = await createWorld({ 'acme/gitops': { branches: { main: FILES, orphan: { a: '' } } } });
    const { directory, change } = world.pullRequest(commits('mine', 3));
    const why = async (options) => (await open(world, directory, { change, ...options })).base();
    expect(await why({ offline: true })).toMatchObject({ reason: 'offline' });
    expect(await why({ change: { ...change, base: '--all' } })).toEqual({
      reason: 'revision',
      message: 'there is no branch "--all"',
    });
    expect(await why({ change: { ...change, base: 'orphan' } })).toMatchObject({
      message: expect.stringContaining('share no history'),
    });
    expect(await why({ change: { ...change, base: 'gone', baseCommit: '--all' } })).toMatchObject({
      reason: 'revision',
    });
    expect(await why({ change: { ...change, base: 'gone', baseCommit: 'f'.repeat(40) } })).toMatchObject({
      reason: 'revision',
    });
    world.server.fault('*', 500, 'fetch');
    expect(await why({})).toMatchObject({ reason: 'unreachable' });
  });
});

test('finds renames of identical and of similar files, committed or not', async () => {
  const manifest = (name: string) =>
    `kind: Deployment\nmetadata:\n  name: ${name}\nspec:\n  replicas: 1\n  paused: false\n`;
  const world = await worldOf({
    'old/dev/k.yaml': 'twin\n',
    'old/prod/k.yaml': 'twin\n',
    'old/web.yaml': manifest('web'),
    'old/api.yaml': manifest('api'),
    unrelated: 'something\n',
    empty: '',
  });
  const { directory, change } = world.pullRequest({ 'old/prod/k.yaml': null, 'a/prod/k.yaml': 'twin\n' });
  writeFiles(directory, {
    old: null,
    unrelated: null,
    empty: null,
    'b/dev/k.yaml': 'twin\n',
    'b/web.yaml': manifest('shop-web'),
    'b/api.yaml': manifest('shop-api'),
    other: 'different\n',
    blank: '',
  });
  const base = await baseOf(await open(world, directory, { change }));
  expect(Object.fromEntries(await base.renames())).toEqual({
    'old/dev/k.yaml': 'b/dev/k.yaml',
    'old/prod/k.yaml': 'a/prod/k.yaml',
    'old/web.yaml': 'b/web.yaml',
    'old/api.yaml': 'b/api.yaml',
  });
});

test("maps a test merge's lines to the pull request's own", async () => {
  const file = (letters: string) => ({ file: `${[...letters].join('\n')}\n` });
  const world = await worldOf({ ...file('abcdefgh'), same: '' });
  const { directory, change } = world.pullRequest(file('abcdefgX'), {
    merge: true,
    baseChanges: { ...file('12abDfgh'), new: '' },
  });
  const map = await (await open(world, directory, { change })).headLines(['file', 'same', 'new']);
  expect([1, 2, 3, 4, 5, 6, 7, 8].map((line) => map('file', line))).toEqual([1, 1, 1, 2, 3, 6, 7, 8]);
  expect([map('same', 5), map('new', 5)]).toEqual([5, 5]);
  const branch = await open(world, world.checkout({ branch: 'change' }), { change });
  expect(await branch.headLines(['file'])).toBeUndefined();
});
