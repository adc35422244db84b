import { appendFileSync, existsSync, readdirSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { UsageError } from '../../src/common/usage-error.ts';
import { findRoot } from '../../src/tree/checkout/root.ts';
import { createWorld, type Files, git, link, SELF_URL, submodule, writeFiles } from '../support/world.ts';
import { ARGOCD, baseOf, count, open, outcome, snapshot, text, treeOf } from './helpers.ts';

const worldOf = (main: Files) => createWorld({ 'acme/gitops': { branches: { main, other: { name: 'other' } } } });

describe('the root', () => {
  test('is the repository, with the folder as the scope', async () => {
    const world = await worldOf({ 'a/b/c': '' });
    const directory = world.checkout();
    expect(await findRoot({ directory, env: world.env })).toMatchObject({ directory, scope: '' });
    const inner = { directory: join(directory, 'a/b'), env: world.env };
    expect(await findRoot(inner)).toMatchObject({ directory, scope: 'a/b' });
    expect((await open(world, inner.directory)).checkout.files).toEqual(['a/b/c']);
  });

  test('must be a folder with a work tree', async () => {
    const world = await worldOf({ file: '' });
    const directory = world.checkout();
    const find = (path: string, env = world.env) => findRoot({ directory: path, env });
    await expect(find(join(directory, 'nowhere'))).rejects.toThrow(UsageError);
    await expect(find(join(directory, 'nowhere'))).rejects.toThrow(/nowhere" does not exist/);
    await expect(find(join(directory, 'file'))).rejects.toThrow(/is not a folder/);
    await expect(find(world.repository().directory)).rejects.toThrow(/Git cannot read .*bare/);
    await expect(find(directory, { ...world.env, PATH: world.folder() })).rejects.toThrow(/git is not on PATH/);
  });

  test("may be another user's only when it is named safe", async () => {
    const world = await worldOf({ 'a/b': '' });
    const directory = world.checkout();
    const env = { ...world.env, GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' };
    await expect(open(world, directory, { env })).rejects.toThrow(/dubious ownership/);
    const workspace = await open(world, join(directory, 'a'), { env, safeDirectory: join(directory, '..') });
    expect(workspace.checkout.files).toEqual(['a/b']);
  });

  test('is not led astray by the variables of a hook', async () => {
    const world = await worldOf({ file: '' });
    const env = { ...world.env, GIT_DIR: '.git', GIT_INDEX_FILE: 'elsewhere', EDITOR: 'vi', GIT_PAGER: 'less' };
    const workspace = await open(world, world.checkout(), { env });
    expect(await outcome(workspace.resolve(SELF_URL, 'other', ARGOCD))).toBe('other');
  });
});

describe('the checkout', () => {
  test('holds tracked and new files, less ignored and deleted ones', async () => {
    const world = await worldOf({
      '.gitignore': '*.log\n',
      'a/kept.log': '',
      'gone/x': '',
      'a-b': 'old',
      'é\n.yaml': 'x',
    });
    const directory = world.checkout();
    writeFiles(directory, { gone: null, 'a-b': 'edited', 'a/Z/new': 'new', 'a/out.log': '', 'nested/file': '' });
    git(join(directory, 'nested'), ['init', '-q']);
    const { checkout, commit, branch } = await open(world, directory);
    expect([commit, branch]).toEqual([world.repository().sha('main'), 'main']);
    expect(checkout.files).toEqual(['.gitignore', 'a-b', 'a/Z/new', 'a/kept.log', 'é\n.yaml']);
    expect(checkout.directories).toEqual(['a', 'a/Z']);
    expect([checkout.children('a'), checkout.children('a-b')]).toEqual([['Z', 'kept.log'], []]);
    expect(['', 'a', 'A', 'gone'].map((path) => checkout.kind(path))).toEqual([
      'directory',
      'directory',
      undefined,
      undefined,
    ]);
    expect(await text(checkout, 'a-b')).toBe('edited');
    expect(await checkout.read('a-b')).toBe(await checkout.read('a-b'));
    expect(await text(checkout, 'a/out.log')).toMatchObject({ reason: 'unreadable' });
    expect([world.server.requests, readdirSync(world.env.TMPDIR)]).toEqual([[], []]);
  });

  test('may have no commit yet', async () => {
    const world = await createWorld();
    const directory = world.folder({ a: '' });
    git(directory, ['init', '-q', '-b', 'trunk']);
    const workspace = await open(world, directory, { change: { base: 'main', compare: true } });
    expect([workspace.checkout.files, workspace.commit, workspace.branch]).toEqual([['a'], undefined, 'trunk']);
    expect(await workspace.base()).toMatchObject({ reason: 'revision' });
  });

  test('may be a linked work tree, or use SHA-256', async () => {
    const world = await createWorld();
    const first = world.folder({ a: 'one' });
    const directory = join(world.folder(), 'linked');
    git(first, ['init', '-q', '-b', 'main', '--object-format=sha256']);
    git(first, ['add', '.']);
    git(first, ['commit', '-qm', 'one']);
    git(first, ['worktree', 'add', '-q', directory]);
    writeFiles(directory, { a: 'two' });
    const workspace = await open(world, directory, { change: { base: 'main', compare: true } });
    expect(await text((await baseOf(workspace)).tree, 'a')).toBe('one');
    expect(await text(treeOf(await workspace.resolveBranch('main')), 'a')).toBe('one');
  });

  test.each([true, false])('may be a plain folder (git on PATH: %s)', async (hasGit) => {
    const world = await createWorld();
    const outside = world.folder({ secret: '' });
    const directory = world.folder({ '.hidden/a': 'a', out: link(outside), 'sub/.git/config': '', loop: link('.') });
    const workspace = await open(world, directory, { env: hasGit ? world.env : { ...world.env, PATH: outside } });
    expect(workspace.checkout.files).toEqual(['.hidden/a', 'loop', 'out']);
    expect(workspace.checkout.lookup('out/secret')).toEqual({ kind: 'outside' });
    expect(await text(workspace.checkout, '.hidden/a')).toBe('a');
    expect([workspace.commit, workspace.urls, await workspace.defaultBranch()]).toEqual([undefined, [], undefined]);
  });

  test('names the limit for a huge file', async () => {
    const world = await worldOf({ big: '' });
    const directory = world.checkout();
    truncateSync(join(directory, 'big'), 50_000_000);
    expect(await text((await open(world, directory)).checkout, 'big')).toEqual({
      reason: 'limit',
      message: 'the file is over the limit of 32 MB',
    });
  });
});

describe('links', () => {
  const files = {
    'a/b/file': 'content',
    'a/to-file': link('b/file'),
    deep: link('a/b'),
    up: link('deep/..'),
    ping: link('pong'),
    pong: link('ping'),
    absolute: link('/etc'),
    'a/escape': link('../../x'),
    dangling: link('nowhere'),
    module: submodule('1'.repeat(40)),
    inside: link('module/x'),
    through: link('module/../a'),
  };
  const lookups = {
    '': { kind: 'directory', path: '' },
    './a//b/': { kind: 'directory', path: 'a/b' },
    'nowhere/../a': { kind: 'directory', path: 'a' },
    'a/to-file': { kind: 'file', path: 'a/b/file' },
    'deep/file': { kind: 'file', path: 'a/b/file' },
    up: { kind: 'directory', path: 'a' },
    through: { kind: 'directory', path: 'a' },
    'a/b/file/x': { kind: 'missing' },
    'A/b': { kind: 'missing' },
    dangling: { kind: 'missing' },
    'ping/x': { kind: 'loop' },
    'absolute/passwd': { kind: 'outside' },
    'a/escape': { kind: 'outside' },
    '../a': { kind: 'outside' },
    '/a': { kind: 'outside' },
    module: { kind: 'submodule', path: 'module', rest: '' },
    'inside/y': { kind: 'submodule', path: 'module', rest: 'x/y' },
  };

  test('lead to the same places in the checkout and in a commit', async () => {
    const world = await worldOf(files);
    const { checkout } = await open(world, world.checkout());
    const fetched = treeOf(await (await open(world, world.checkout({ branch: 'other' }))).resolveBranch('main'));
    for (const tree of [checkout, fetched]) {
      expect(Object.fromEntries(Object.keys(lookups).map((path) => [path, tree.lookup(path)]))).toEqual(lookups);
      expect(await text(tree, 'absolute')).toMatchObject({ reason: 'unreadable' });
    }
    const listing = ({ files, directories, links }) => ({ files, directories, links });
    expect(listing(fetched)).toEqual(listing(checkout));
    expect(fetched.children('')).toEqual(checkout.children(''));
  });

  test('are judged from git where the file system has none', async () => {
    const world = await worldOf(files);
    const directory = world.checkout();
    git(directory, ['config', 'core.symlinks', 'false']);
    writeFiles(directory, { deep: 'a/b' });
    expect((await open(world, directory)).checkout.lookup('deep/file')).toEqual({ kind: 'file', path: 'a/b/file' });
  });

  test('that replace tracked paths lead no read outside', async () => {
    const world = await worldOf({ '.gitignore': 'hidden\n', 'hidden/key': '', 'shown/key': '', key: '', grown: '' });
    const outside = world.folder({ key: 'secret' });
    const directory = world.checkout();
    writeFiles(directory, {
      hidden: link(outside),
      shown: link(outside),
      key: link(join(outside, 'key')),
      grown: null,
    });
    writeFiles(directory, { 'grown/file': '' });
    const { checkout } = await open(world, directory);
    expect(checkout.lookup('shown/key')).toEqual({ kind: 'outside' });
    expect(checkout.lookup('grown/file')).toEqual({ kind: 'file', path: 'grown/file' });
    for (const path of ['hidden/key', 'shown/key', 'key']) {
      expect(await text(checkout, path)).toMatchObject({ reason: 'unreadable' });
    }
  });
});

describe('a sparse, blobless checkout', () => {
  const files = { 'in/a.yaml': 'a', 'out/b.yaml': 'b', 'out/c.yaml': 'c', 'out/.gitignore': '*.env\n' };

  test('lists everything, and fetches what is absent in one batch, not into .git', async () => {
    const world = await worldOf(files);
    const directory = world.checkout({ sparse: ['in'] });
    const before = snapshot(join(directory, '.git'));
    const workspace = await open(world, directory);
    expect(workspace.checkout.files).toEqual(Object.keys(files).sort());
    expect(await text(workspace.checkout, 'out/b.yaml')).toBe('b');
    expect(await text(workspace.checkout, 'out/c.yaml')).toBe('c');
    expect(count(world, 'fetch')).toBe(1);
    expect(await workspace.ignored(['out/a.env', 'in/a.env'])).toEqual(new Set(['out/a.env']));
    expect(snapshot(join(directory, '.git'))).toEqual(before);
  });

  test('offline, leaves absent files and links undecided', async () => {
    const world = await worldOf({ ...files, 'out/link': link('../in') });
    const change = { base: 'main', compare: true };
    const workspace = await open(world, world.checkout({ sparse: ['in'] }), { offline: true, change });
    expect(await text(workspace.checkout, 'out/b.yaml')).toMatchObject({ reason: 'offline' });
    expect(workspace.checkout.lookup('out/link/a.yaml')).toMatchObject({ kind: 'submodule', path: 'out/link' });
    expect(await workspace.submodule(workspace.checkout, 'out/link')).toMatchObject({ reason: 'offline' });
    expect((await baseOf(workspace)).modified).toEqual(new Set());
    expect(world.server.requests).toEqual([]);
  });

  test('may lack the .gitignore of a folder that is on disk', async () => {
    const world = await worldOf(files);
    const directory = world.checkout({ sparse: ['in'] });
    writeFiles(directory, { 'out/new.yaml': '' });
    const before = snapshot(join(directory, '.git'));
    expect((await open(world, directory)).checkout.kind('out/new.yaml')).toBe('file');
    expect([snapshot(join(directory, '.git')), world.server.requests]).toEqual([before, []]);
  });
});

test('tells which missing paths git ignores', async () => {
  const world = await worldOf({ '.gitignore': '*.env\n!keep.env\ncharts/\n', 'a/tracked.env': '', l: link('a') });
  const directory = world.checkout();
  writeFiles(directory, { 'cache/.gitignore': '*\n', '.git/info/exclude': 'private\n' });
  const ignored = ['a/b.env', 'a/charts', 'a/charts/x', 'l/b.env', ':(top)x.env', 'cache/x', 'private'];
  const others = ['keep.env', 'a/tracked.env', 'a/b.yaml', '../b.env', ''];
  expect(await (await open(world, directory)).ignored([...others, ...ignored])).toEqual(new Set(ignored));
});

test("runs no program from the repository's configuration, and leaves its .git as it was", async () => {
  const world = await worldOf({ '.gitattributes': '* filter=x diff=x\n', name: 'main', same: 'same', old: 'moved\n' });
  const { directory, change } = world.pullRequest({ name: 'changed', old: null, new: 'moved\n' }, { merge: true });
  const marker = join(world.folder(), 'ran');
  const program = join(world.folder(), 'reference-transaction');
  writeFileSync(program, `#!/bin/sh\ntouch ${marker}\n`, { mode: 0o755 });
  const keys = {
    core: ['fsmonitor', 'sshCommand', 'askPass'],
    'filter "x"': ['clean', 'smudge', 'process'],
    'diff "x"': ['command', 'textconv'],
    diff: ['external'],
    credential: ['helper'],
  };
  const config = Object.entries(keys).map(
    ([section, names]) => `[${section}]\n${names.map((name) => `${name} = ${program}\n`).join('')}`,
  );
  appendFileSync(
    join(directory, '.git/config'),
    `${config.join('')}[filter "x"]\nrequired\n[core]\nhooksPath = ${join(program, '..')}\n`,
  );
  // An index no newer than its files makes git compare their contents.
  utimesSync(join(directory, '.git/index'), 1, 1);
  const before = snapshot(join(directory, '.git'));

  const workspace = await open(world, directory, { change });
  const base = await baseOf(workspace);
  expect([base.modified, await base.renames()]).toEqual([new Set(['name']), new Map([['old', 'new']])]);
  expect(await outcome(workspace.resolveBranch('other'))).toBe('other');
  expect(await outcome(workspace.resolve('https://github.com/acme/secret', '', ARGOCD))).toBe(
    'unverified: private-repository',
  );
  await Promise.all([workspace.ignored(['x']), workspace.headLines(['name']), workspace.defaultBranch()]);
  await workspace.close();
  expect(existsSync(marker)).toBe(false);
  expect(snapshot(join(directory, '.git'))).toEqual(before);
  expect(readdirSync(world.env.TMPDIR)).toEqual([]);
});
