import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import { kindOfMode, type TreeEntry } from '../listing/entry.ts';
import { INCOMPLETE } from './folders.ts';
import { records } from './git.ts';
import type { Repository } from './repository.ts';

export type CommitEntries = Map<string, TreeEntry & { readonly id: string }>;

/** Every path of one commit, which is fetched if need be. For a single commit this is quicker than a `CommitTree`. */
export async function listCommit(repository: Repository, id: string): Promise<CommitEntries | UnverifiedReason> {
  const list = () => repository.objects.run(['ls-tree', '-r', '-z', id]);
  let result = await list();
  if (!result.ok) {
    const commit = await repository.commit(id);
    if (commit === 'absent') return { reason: 'revision', message: `the remote has no commit ${id}` };
    if (isUnverified(commit)) return commit;
    result = await list();
  }
  if (!result.ok) return INCOMPLETE;
  const entries: CommitEntries = new Map();
  // Records read `MODE TYPE ID\tPATH`.
  for (const record of records(result)) {
    const tab = record.indexOf('\t');
    entries.set(record.slice(tab + 1), {
      kind: kindOfMode(record.slice(0, 6)),
      id: record.slice(tab - id.length, tab),
    });
  }
  return entries;
}
