import { sep } from 'node:path';
import { isUnverified } from '../../common/unverified.ts';
import { type Git, records } from '../git/git.ts';
import { dirName, isWithin, joinPath } from '../paths.ts';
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
  const folders = new Set(['']);
  for (const path of paths) {
    for (let folder = dirName(path); !folders.has(folder); folder = dirName(folder)) folders.add(folder);
  }
  const found: [string, Buffer][] = [];
  await Promise.all(
    [...folders].map(async (folder) => {
      const path = joinPath(folder, '.gitignore');
      // One that ignores itself is on disk only.
      const file = checkout.kind(path) === 'file' ? await checkout.read(path) : disk.read(path);
      if (!isUnverified(file)) found.push([path, Buffer.isBuffer(file) ? file : file.bytes]);
    }),
  );
  return found;
}

/**
 * Asks in a scratch copy of the .gitignore files. In the checkout itself, git would miss those that a sparse checkout
 * leaves out, and stop at the first path below a link or a submodule.
 */
export async function ignoredPaths(context: IgnoreContext, paths: readonly string[]): Promise<ReadonlySet<string>> {
  const { git, checkout, location } = context;
  const candidates = paths.filter((path) => {
    const clean = joinPath('', path);
    // On Windows a backslash could lead out of the checkout.
    if (sep !== '/' && clean.includes(sep)) return false;
    return clean !== '' && isWithin(clean, '') && !clean.includes('\0') && checkout.kind(clean) === undefined;
  });
  if (candidates.length === 0) return new Set();

  const cwd = git.folder(
    await ignoreFiles(
      context,
      candidates.map((path) => joinPath('', path)),
    ),
  );
  const env = { GIT_DIR: location?.gitDirectory ?? git.repository().cwd, GIT_WORK_TREE: cwd };
  // A path that does not exist may be meant as a folder. `./` keeps a leading colon from being pathspec magic.
  const spellings = (path: string) => [`./${joinPath('', path)}`, `./${joinPath('', path)}/`];
  const input = `${candidates.flatMap(spellings).join('\0')}\0`;
  const args = ['check-ignore', '--no-index', '--stdin', '-z'];
  const matches = new Set(records(await git.run(args, { ...location?.call, cwd, env, input })));
  return new Set(candidates.filter((path) => spellings(path).some((spelling) => matches.has(spelling))));
}
