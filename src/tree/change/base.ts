import { createHash } from 'node:crypto';
import type { Origin } from '../../common/file.ts';
import { lazy } from '../../common/memo.ts';
import type { Change } from '../../common/options.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import type { Location } from '../checkout/root.ts';
import { type CommitEntries, listCommit } from '../git/commit-listing.ts';
import type { GitConfig } from '../git/config.ts';
import { type Git, records, type Setting } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { MAX_LINK_BYTES, type TreeEntry } from '../listing/entry.ts';
import { ListedTree } from '../listing/listed-tree.ts';
import type { Base } from '../workspace-types.ts';
import { findBase } from './merge-base.ts';
import { findRenames } from './renames.ts';

/** A checkout that has a commit. */
export interface Head {
  readonly git: Git;
  readonly config: GitConfig;
  readonly location: Location;
  readonly self: Repository;
  readonly checkout: ListedTree;
  readonly commit: string;
  /** The commits that an unfinished merge brings in. */
  readonly merging: readonly string[];
}

/** Tracked files that may differ from the index, or undefined if git cannot say. It refreshes nothing. */
async function touchedPaths({ git, config, location: { call } }: Head): Promise<ReadonlySet<string> | undefined> {
  // Git passes a file through its clean filter when the time stamps leave a doubt.
  const noFilters = config.all.filter(([key]) => key.startsWith('filter.')).map(([key]): Setting => [key, '']);
  const args = ['diff-files', '--name-only', '-z', '--ignore-submodules=all'];
  const result = await git.run(args, { ...call, config: [...(call.config ?? []), ...noFilters] });
  return result.ok ? new Set(records(result)) : undefined;
}

/** Whether what is on disk is this blob, but for the line ends that git may have converted. */
async function holdsBlob({ checkout, location }: Head, path: string, id: string): Promise<boolean> {
  const target = checkout.links.get(path);
  const file = target === undefined ? await checkout.read(path) : { bytes: Buffer.from(target) };
  if (isUnverified(file)) return false;
  const isBlob = (bytes: Buffer) =>
    createHash(location.hash).update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id;
  if (isBlob(file.bytes)) return true;
  return (
    file.bytes.includes('\r\n') && isBlob(Buffer.from(file.bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'))
  );
}

async function compare(head: Head, before: CommitEntries, touched: ReadonlySet<string> | undefined) {
  const added = new Set<string>();
  const modified = new Set<string>();
  const deleted = new Set<string>();
  for (const path of head.checkout.entries.keys()) if (!before.has(path)) added.add(path);
  const unsure: [string, string][] = [];
  for (const [path, { kind, id }] of before) {
    const now = head.checkout.entry(path);
    if (!now) deleted.add(path);
    else if (now.why && now.id === id) before.set(path, { ...now, id });
    else if (now.kind !== kind) modified.add(path);
    else if (kind !== 'submodule' && (!now.id || !touched || touched.has(path))) unsure.push([path, id]);
    else if (now.id !== id) modified.add(path);
  }
  const same = await Promise.all(unsure.map(([path, id]) => holdsBlob(head, path, id)));
  for (const [index, [path]] of unsure.entries()) if (!same[index]) modified.add(path);
  return { added, modified, deleted };
}

async function baseTree(
  { checkout, self }: Head,
  origin: Origin,
  entries: CommitEntries,
  changed: ReadonlySet<string>,
): Promise<ListedTree | UnverifiedReason> {
  const allChanged = () =>
    [...changed].flatMap((path) => {
      const entry = entries.get(path);
      return entry && entry.kind !== 'submodule' ? entry.id : [];
    });
  const blob = ({ id = '' }: TreeEntry) => self.objects.blob(id, allChanged);

  const links = new Map([...checkout.links].filter(([path]) => entries.has(path) && !changed.has(path)));
  const changedLinks = [...changed].filter((path) => entries.get(path)?.kind === 'symlink');
  const targets = changedLinks.map(async (path) => [path, await blob(entries.get(path) as TreeEntry)] as const);
  for (const [path, target] of await Promise.all(targets)) {
    if (isUnverified(target)) return target;
    links.set(path, target.toString('utf8', 0, MAX_LINK_BYTES));
  }
  return new ListedTree(origin, { entries, links }, async (path, entry) => {
    if (!changed.has(path)) return checkout.read(path);
    const bytes = await blob(entry);
    return isUnverified(bytes) ? bytes : { path, origin, bytes };
  });
}

export async function openBase(head: Head, change: Change): Promise<Base | UnverifiedReason> {
  const { git, self, checkout } = head;
  const touched = touchedPaths(head);
  const [commit] = await Promise.all([self.objects.commit(head.commit), self.clone?.refs()]);
  if (!commit) return { reason: 'unreadable', message: 'the commit that is checked out could not be read' };
  const point = await findBase(git, self, commit, change, head.merging);
  if (isUnverified(point)) return point;
  const entries = await listCommit(self, point.commit);
  if (isUnverified(entries)) return entries;

  const { added, modified, deleted } = await compare(head, entries, await touched);
  const origin: Origin = { kind: 'checkout', commit: point.commit };
  const tree = await baseTree(head, origin, entries, new Set([...modified, ...deleted]));
  if (isUnverified(tree)) return tree;
  const renames = lazy(() => findRenames({ tree, paths: deleted }, { tree: checkout, paths: added }));
  return { ...point, tree, added, modified, deleted, renames };
}
