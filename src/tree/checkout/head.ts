// What is checked out, also while a merge or a rebase is under way.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Git, lines } from '../git/git.ts';
import type { Location } from './root.ts';

interface CheckedOut {
  readonly commit?: string;
  readonly branch?: string;
  /** The commits that an unfinished merge brings in. Their changes are on disk, but not yet in the history. */
  readonly merging: readonly string[];
}

/** A rebase detaches the head, and each of its two backends keeps the branch's name in a file. */
const REBASED_BRANCH_FILES = ['rebase-merge/head-name', 'rebase-apply/head-name'];

function stateIn({ gitDirectory }: Location, name: string): string[] {
  const file = join(gitDirectory, name);
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
}

export async function readHead(git: Git, location: Location): Promise<CheckedOut> {
  const { call } = location;
  const result = await git.run(['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', '--'], call);
  // Before the first commit there is only a branch.
  const [commit, ref = ''] = result.ok
    ? lines(result)
    : [undefined, ...lines(await git.run(['symbolic-ref', 'HEAD'], call))];
  const refs = [ref, ...REBASED_BRANCH_FILES.flatMap((name) => stateIn(location, name))];
  const branch = refs.find((name) => name.startsWith('refs/heads/'))?.slice('refs/heads/'.length);
  const merging = stateIn(location, 'MERGE_HEAD').filter((line) => /^[0-9a-f]{40,64}$/.test(line));
  return { commit, branch, merging };
}
