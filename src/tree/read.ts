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

/** A folder whose files are not listed. */
export interface SkippedFolder {
  /** From the folder that was searched. */
  readonly path: string;
  /** It is a submodule or leads into one, or it lies past the limits of the search. */
  readonly reason: 'submodule' | 'limit';
}

/** What to say of a folder that was skipped for a limit. */
export const PAST_SEARCH_LIMIT = `lies more than ${MOST_LEVELS} levels down or behind too many links`;

interface FolderContents {
  /** Each file's path in the tree, by its path from the folder. */
  readonly files: Map<string, string>;
  readonly skipped: readonly SkippedFolder[];
}

/** What lies below a folder, with links followed inside the tree. */
export function contentsBelow(tree: Tree, folder: string): FolderContents {
  const files = new Map<string, string>();
  const skipped: SkippedFolder[] = [];
  // Links can make a few folders stand for millions.
  let visitsLeft = 4 * (tree.files.length + tree.directories.length);
  const visit = (directory: string, prefix: string, chain: readonly string[]): void => {
    for (const name of tree.children(directory)) {
      const path = prefix + name;
      const found = tree.lookup(joinPath(directory, name));
      if (found.kind === 'file') files.set(path, found.path);
      if (found.kind === 'submodule') skipped.push({ path, reason: 'submodule' });
      const mayDescend = visitsLeft-- > 0 && chain.length <= MOST_LEVELS;
      if (found.kind !== 'directory' || chain.includes(found.path)) continue;
      if (mayDescend) visit(found.path, `${path}/`, [...chain, found.path]);
      else skipped.push({ path, reason: 'limit' });
    }
  };
  visit(folder, '', [folder]);
  return { files, skipped };
}

/** Why git holds something else than a file's real content, if it does. Argo CD can be set up to get at both kinds. */
export function whyUnreadable({ bytes }: TreeFile): UnverifiedReason | undefined {
  const start = bytes.toString('latin1', 0, 40);
  if (start.startsWith('version https://git-lfs.github.com/spec/'))
    return { reason: 'unreadable', message: 'the file is a Git LFS pointer, and its content is not fetched' };
  return start.startsWith('\0GITCRYPT\0')
    ? { reason: 'unreadable', message: 'the file is encrypted with git-crypt' }
    : undefined;
}
