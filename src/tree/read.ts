// Reading a tree by the paths that people write, which may go through links.

import { isPresent } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { joinPath } from './paths.ts';
import type { Tree } from './tree.ts';

export async function readFileAt(tree: Tree, path: string): Promise<TreeFile | undefined> {
  const found = tree.lookup(path);
  const file = found.kind === 'file' ? await tree.read(found.path) : undefined;
  return file && 'bytes' in file ? file : undefined;
}

/** Those of the files that exist and can be read. */
export async function readFilesAt(tree: Tree, paths: readonly string[]): Promise<TreeFile[]> {
  const files = await Promise.all(paths.map((path) => readFileAt(tree, path)));
  return files.filter(isPresent);
}

const MOST_LEVELS = 20;

interface FolderContents {
  /** Each file's path in the tree, by its path from the folder. */
  readonly files: Map<string, string>;
  /** The paths from the folder that are submodules or lead into one. They are not entered. */
  readonly submodules: readonly string[];
}

/** What lies below a folder, with links followed inside the tree. */
export function contentsBelow(tree: Tree, folder: string): FolderContents {
  const files = new Map<string, string>();
  const submodules: string[] = [];
  // Links can make a few folders stand for millions.
  let visitsLeft = 4 * (tree.files.length + tree.directories.length);
  const visit = (directory: string, prefix: string, chain: readonly string[]): void => {
    for (const name of tree.children(directory)) {
      const found = tree.lookup(joinPath(directory, name));
      if (found.kind === 'file') files.set(prefix + name, found.path);
      if (found.kind === 'submodule') submodules.push(prefix + name);
      const mayDescend = visitsLeft-- > 0 && chain.length < MOST_LEVELS;
      if (found.kind === 'directory' && mayDescend && !chain.includes(found.path))
        visit(found.path, `${prefix}${name}/`, [...chain, found.path]);
    }
  };
  visit(folder, '', [folder]);
  return { files, submodules };
}

export const filesBelow = (tree: Tree, folder: string): Map<string, string> => contentsBelow(tree, folder).files;

/** Why git holds something else than a file's real content, if it does. Argo CD can be set up to get at both kinds. */
export function whyUnreadable({ bytes }: TreeFile): UnverifiedReason | undefined {
  const start = bytes.toString('latin1', 0, 40);
  if (start.startsWith('version https://git-lfs.github.com/spec/'))
    return { reason: 'unreadable', message: 'the file is a Git LFS pointer, and its content is not fetched' };
  return start.startsWith('\0GITCRYPT\0')
    ? { reason: 'unreadable', message: 'the file is encrypted with git-crypt' }
    : undefined;
}
