import type { UnverifiedReason } from '../../common/unverified.ts';
import { type Git, type GitResult, records } from '../git/git.ts';
import { kindOfMode, type TreeEntry } from '../listing/entry.ts';
import { dirName, foldersAbove, joinPath } from '../paths.ts';
import type { Disk } from './disk.ts';
import { gitFailure, type Location } from './root.ts';

export interface WorkEntry extends TreeEntry {
  /** Tracked, but left off the disk by a sparse checkout. */
  readonly sparse?: boolean;
}

export type WorkEntries = Map<string, WorkEntry>;

export interface WorkListing {
  readonly entries: WorkEntries;
  /** Folders that could not be listed. Of what they hold, only the tracked files are known. */
  readonly unlisted: ReadonlyMap<string, UnverifiedReason>;
}

/** Git only warns of such a folder, and goes on. */
const UNOPENED_FOLDER = /^warning: could not open directory '(.*?)\/?': [^':]+$/gm;

/** Records read `TAG MODE ID STAGE\tPATH`. A deleted file comes twice, the second time with the tag R. */
function trackedEntries(result: GitResult, disk: Disk): WorkEntries {
  const entries: WorkEntries = new Map();
  for (const record of records(result)) {
    const tab = record.indexOf('\t');
    const path = record.slice(tab + 1);
    const kind = kindOfMode(record.slice(2, 8));
    // Git also calls a file deleted when it may not look into its folder.
    if (record[0] === 'R' && kind !== 'submodule' && !disk.obstacle(path)) entries.delete(path);
    else entries.set(path, { kind, id: record.slice(9, tab - 2), sparse: record[0] === 'S' });
  }
  return entries;
}

async function listUntracked(git: Git, location: Location): Promise<GitResult> {
  const args = ['ls-files', '-z', '--others', '--exclude-standard'];
  let result = await git.run(args, location.call);
  if (!result.ok) {
    // A blobless clone stops at a .gitignore that it would have to fetch. A repository with no remote goes on.
    const { GIT_DIR } = git.repository({}, location.hash).env ?? {};
    const { call, index, objects } = location;
    const env = { GIT_DIR, GIT_WORK_TREE: call.cwd, GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: objects };
    result = await git.run(args, { ...call, env });
  }
  if (!result.ok) throw gitFailure(location.call.cwd, result);
  return result;
}

/** One that cannot be looked at is taken for a file, so that reading it says why not. */
function kindOnDisk(path: string, disk: Disk): 'file' | 'symlink' | undefined {
  const stats = disk.stat(path);
  if (stats?.isSymbolicLink()) return 'symlink';
  return stats?.isFile() || disk.obstacle(path) ? 'file' : undefined;
}

/** Makes sure that each folder that cannot be listed is in the listing, so that no path into it is called missing. */
function withUnlisted(entries: WorkEntries, folders: readonly string[], disk: Disk): WorkListing {
  const unlisted = new Map<string, UnverifiedReason>();
  for (const folder of folders) {
    const why = disk.whyUnlisted(folder);
    if (why) unlisted.set(folder, why);
  }
  if (unlisted.size === 0) return { entries, unlisted };

  const withFiles = new Set(['']);
  for (const path of entries.keys()) {
    for (let folder = dirName(path); !withFiles.has(folder); folder = dirName(folder)) withFiles.add(folder);
  }
  for (const [folder, why] of unlisted) if (!withFiles.has(folder)) entries.set(folder, { kind: 'submodule', why });
  return { entries, unlisted };
}

/** Tracked and new files, less ignored and deleted ones. */
export async function listWorkTree(git: Git, location: Location, disk: Disk): Promise<WorkListing> {
  const [untracked, entries] = await Promise.all([
    listUntracked(git, location),
    git.run(['ls-files', '-z', '-t', '--stage', '--deleted'], location.call).then((result) => {
      if (!result.ok) throw gitFailure(disk.root, result);
      return trackedEntries(result, disk);
    }),
  ]);
  let hasNewLink = false;
  for (const path of records(untracked)) {
    // A nested repository is listed with a final slash, and is no part of this one.
    const kind = path.endsWith('/') ? undefined : kindOnDisk(path, disk);
    if (!kind) continue;
    hasNewLink ||= kind === 'symlink';
    entries.set(path, { kind });
    // Git does not call a file deleted when a folder took its place, nor a folder when a link did.
    for (let folder = dirName(path); folder !== ''; folder = dirName(folder)) entries.delete(folder);
  }
  if (hasNewLink) {
    for (const path of entries.keys())
      if (foldersAbove(path).some((folder) => entries.has(folder))) entries.delete(path);
  }
  const unopened = [...untracked.stderr.matchAll(UNOPENED_FOLDER)].map(([, folder = '']) => joinPath('', folder));
  return withUnlisted(entries, unopened, disk);
}

/** Everything in a folder that is no repository. */
export async function listFolder(disk: Disk): Promise<WorkListing> {
  const { globSync } = await import('glob');
  const isGit = ({ name }: { name: string }) => name === '.git';
  const ignore = { ignored: isGit, childrenIgnored: isGit };
  const entries: WorkEntries = new Map();
  const folders: string[] = [];
  for (const found of globSync('**', { cwd: disk.root, dot: true, withFileTypes: true, ignore })) {
    if (found.isFile()) entries.set(found.relativePosix(), { kind: 'file' });
    else if (found.isSymbolicLink()) entries.set(found.relativePosix(), { kind: 'symlink' });
    else if (found.isDirectory()) folders.push(found.relativePosix());
  }
  return withUnlisted(entries, folders, disk);
}
