// A checkout in the middle of a merge, a rebase or a cherry-pick is judged as it will be once that is committed.
import { expect, test } from 'vitest';
import { lint } from '../../src/lint.ts';
import { app, brief, configMap } from '../report/samples.ts';
import { createWorld, git, writeFiles } from '../support/world.ts';

const START = { 'apps/web.yaml': app('web', 'web'), 'web/cm.yaml': configMap('web'), 'notes.txt': 'start\n' };
const MINE = ['error source/path-missing apps/mine.yaml:14'];

/** Both sides add a fault, and both edit notes.txt. */
async function diverged() {
  const world = await createWorld({ 'acme/gitops': { branches: { main: START } } });
  const repository = world.repository();
  repository.commit('change', [{ 'apps/mine.yaml': app('mine', 'gone') }, { 'notes.txt': 'mine\n' }], ['main']);
  repository.commit('main', [{ 'apps/theirs.yaml': app('theirs', 'retired') }, { 'notes.txt': 'theirs\n' }]);
  const directory = world.checkout({ branch: 'change', full: true });
  const found = async (cwd = directory) => {
    const change = { base: 'main', compare: true };
    return brief((await lint({ directory: cwd, env: world.env, offline: true, change })).findings);
  };
  return { world, directory, found };
}

/** Runs a command that must stop on a conflict in notes.txt. */
function conflict(directory: string, args: string[]): void {
  expect(() => git(directory, args)).toThrow();
  expect(git(directory, ['diff', '--name-only', '--diff-filter=U'])).toBe('notes.txt');
}

test.each([
  ['merge', 'origin/main'],
  ['rebase', '--merge', 'origin/main'],
  ['rebase', '--apply', 'origin/main'],
  ['cherry-pick', 'origin/main'],
])("git %s %s, stopped on a conflict, shows only the branch's own fault", async (...args) => {
  const { directory, found } = await diverged();
  conflict(directory, args);
  expect(await found()).toEqual(MINE);
  writeFiles(directory, { 'notes.txt': 'both\n' });
  git(directory, ['commit', '--quiet', '--all', '--message=Resolve']);
  expect(await found()).toEqual(MINE);
});

test('a merge of an older commit of the base, in a linked work tree, is compared with that commit', async () => {
  const { world, directory, found } = await diverged();
  const linked = world.folder();
  git(directory, ['worktree', 'add', '--quiet', '--detach', linked, 'change']);
  git(linked, ['merge', '--quiet', '--no-commit', 'origin/main~1']);
  expect(await found(linked)).toEqual(MINE);
});

test('a fault that a merge brings from another branch is new', async () => {
  const { world, directory, found } = await diverged();
  const repository = world.repository();
  repository.commit('side', { 'apps/side.yaml': app('side', 'aside') }, ['main~1']);
  git(directory, ['fetch', '--quiet', repository.directory, 'side']);
  git(directory, ['merge', '--quiet', '--no-commit', 'FETCH_HEAD']);
  expect(await found()).toEqual([...MINE, 'error source/path-missing apps/side.yaml:14']);
});

test.each(['--merge', '--apply'])('during git rebase %s the checkout still stands for its branch', async (backend) => {
  const { world, directory } = await diverged();
  conflict(directory, ['rebase', backend, 'origin/main']);
  writeFiles(directory, {
    'apps/mine.yaml': app('mine', 'gone', { revision: 'change' }),
    'apps/theirs.yaml': null,
    'gone/cm.yaml': configMap('mine'),
  });
  const { findings, unverified } = await lint({ directory, env: world.env, offline: true });
  expect([findings, unverified]).toEqual([[], []]);
});
