import { sep } from 'node:path';
import { unique } from '../../common/collections.ts';
import { isUnverified } from '../../common/unverified.ts';
import { type Git, type GitCall, records } from '../git/git.ts';
import { foldersAbove, isWithin, joinPath } from '../paths.ts';
import type { Tree } from '../tree.ts';
import type { Disk } from './disk.ts';
import type { Location } from './root.ts';

interface IgnoreContext {
  readonly git: Git;
  readonly checkout: Tree;
  readonly disk: Disk;
  readonly location?: Location;
}

async function ignoreFiles({ checkout, disk }: IgnoreContext, paths: readonly string[]): Promise<[string, Buffer][]> {
  const folders = unique(paths.flatMap(foldersAbove));
  const found: [string, Buffer][] = [];
  await Promise.all(
    folders.map(async (folder) => {
      const path = joinPath(folder, '.gitignore');
      // One that ignores itself is on disk only.
      const file = checkout.kind(path) === 'file' ? await checkout.read(path) : disk.read(path);
      if (!isUnverified(file)) found.push([path, Buffer.isBuffer(file) ? file : file.bytes]);
    }),
  );
  return found;
}

/** A path that does not exist may be meant as a folder. `./` keeps a leading colon from being pathspec magic. */
const spellingsOf = (path: string): string[] => [`./${joinPath('', path)}`, `./${joinPath('', path)}/`];

/** Whether one of the paths is a link on disk, or lies below one. */
function crossesLink(disk: Disk, paths: readonly string[]): boolean {
  const withFolders = unique(paths.flatMap((path) => [path, ...foldersAbove(path)]));
  return withFolders.some((path) => path !== '' && disk.stat(path)?.isSymbolicLink());
}

/**
 * In the checkout, git misses the .gitignore files that a sparse checkout leaves out, and stops at the first path
 * below a link. It is then asked in a scratch copy of those files, as it is for a folder that is no repository.
 */
async function placeToAsk(context: IgnoreContext, paths: readonly string[]): Promise<GitCall | undefined> {
  const { git, disk, location } = context;
  const files = await ignoreFiles(context, paths);
  const isAllOnDisk = files.every(([path]) => disk.stat(path));
  if (location && isAllOnDisk && !crossesLink(disk, paths)) return location.call;
  if (!location && files.length === 0) return undefined;
  const cwd = git.folder(files);
  const env = { GIT_DIR: location?.gitDirectory ?? git.repository().cwd, GIT_WORK_TREE: cwd };
  return { ...location?.call, cwd, env };
}

export async function ignoredPaths(context: IgnoreContext, paths: readonly string[]): Promise<ReadonlySet<string>> {
  const { git, checkout } = context;
  const candidates = paths.filter((path) => {
    const clean = joinPath('', path);
    // On Windows a backslash could lead out of the checkout.
    if (sep !== '/' && clean.includes(sep)) return false;
    return clean !== '' && isWithin(clean, '') && !clean.includes('\0') && checkout.kind(clean) === undefined;
  });
  if (candidates.length === 0) return new Set();

  const cleanPaths = candidates.map((path) => joinPath('', path));
  const call = await placeToAsk(context, cleanPaths);
  if (!call) return new Set();
  const input = `${candidates.flatMap(spellingsOf).join('\0')}\0`;
  const matches = new Set(records(await git.run(['check-ignore', '--no-index', '--stdin', '-z'], { ...call, input })));
  return new Set(candidates.filter((path) => spellingsOf(path).some((spelling) => matches.has(spelling))));
}
