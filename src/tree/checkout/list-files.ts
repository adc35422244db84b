import { type Git, type GitResult, records } from '../git/git.ts';
import { kindOfMode, type TreeEntry } from '../listing/entry.ts';
import { dirName } from '../paths.ts';
import type { Disk } from './disk.ts';
import { gitFailure, type Location } from './root.ts';

export interface WorkEntry extends TreeEntry {
  /** Tracked, but left off the disk by a sparse checkout. */
  readonly sparse?: boolean;
}

export type WorkEntries = Map<string, WorkEntry>;

/** Records read `TAG MODE ID STAGE\tPATH`. A deleted file comes twice, the second time with the tag R. */
function trackedEntries(result: GitResult): WorkEntries {
  const entries: WorkEntries = new Map();
  for (const record of records(result)) {
    const tab = record.indexOf('\t');
    const path = record.slice(tab + 1);
    const kind = kindOfMode(record.slice(2, 8));
    if (record[0] === 'R' && kind !== 'submodule') entries.delete(path);
    else entries.set(path, { kind, id: record.slice(9, tab - 2), sparse: record[0] === 'S' });
  }
  return entries;
}

async function newPaths(git: Git, location: Location): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--exclude-standard'];
  let result = await git.run(args, location.call);
  if (!result.ok) {
    // A blobless clone stops at a .gitignore that it would have to fetch. A repository with no remote goes on.
    const { GIT_DIR } = git.repository().env ?? {};
    const { call, index, objects } = location;
    const env = { GIT_DIR, GIT_WORK_TREE: call.cwd, GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: objects };
    result = await git.run(args, { ...call, env });
  }
  if (!result.ok) throw gitFailure(location.call.cwd, result);
  return records(result);
}

function hasAncestor(path: string, test: (folder: string) => boolean): boolean {
  for (let folder = dirName(path); folder !== ''; folder = dirName(folder)) if (test(folder)) return true;
  return false;
}

/** Tracked and new files, less ignored and deleted ones. */
export async function listWorkTree(git: Git, location: Location, disk: Disk): Promise<WorkEntries> {
  const [added, entries] = await Promise.all([
    newPaths(git, location),
    git.run(['ls-files', '-z', '-t', '--stage', '--deleted'], location.call).then((result) => {
      if (!result.ok) throw gitFailure(disk.root, result);
      return trackedEntries(result);
    }),
  ]);
  let hasNewLink = false;
  for (const path of added) {
    // A nested repository is listed with a final slash, and is no part of this one.
    const stats = path.endsWith('/') ? undefined : disk.stat(path);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
    hasNewLink ||= stats.isSymbolicLink();
    entries.set(path, { kind: stats.isFile() ? 'file' : 'symlink' });
    // Git does not call a file deleted when a folder took its place, nor a folder when a link did.
    for (let folder = dirName(path); folder !== ''; folder = dirName(folder)) entries.delete(folder);
  }
  if (hasNewLink) {
    for (const path of entries.keys()) if (hasAncestor(path, (folder) => entries.has(folder))) entries.delete(path);
  }
  return entries;
}

/** Everything in a folder that is no repository. */
export async function listFolder(directory: string): Promise<WorkEntries> {
  const { globSync } = await import('glob');
  const isGit = ({ name }: { name: string }) => name === '.git';
  const ignore = { ignored: isGit, childrenIgnored: isGit };
  const entries: WorkEntries = new Map();
  for (const found of globSync('**', { cwd: directory, dot: true, withFileTypes: true, ignore })) {
    if (found.isFile()) entries.set(found.relativePosix(), { kind: 'file' });
    else if (found.isSymbolicLink()) entries.set(found.relativePosix(), { kind: 'symlink' });
  }
  return entries;
}
