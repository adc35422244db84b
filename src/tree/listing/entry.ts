import type { UnverifiedReason } from '../../common/unverified.ts';
import type { EntryKind, Tree } from '../tree.ts';

export interface TreeEntry {
  readonly kind: EntryKind;
  /** Git's object id. A new file has none, and a tracked one may have been edited since. */
  readonly id?: string;
  /**
   * Why a link's target or a folder's contents could not be read. Unless git tracks files in it, it is listed as a
   * submodule, the one kind whose contents may be unknown.
   */
  readonly why?: UnverifiedReason;
}

/** A tree that shows what git knows of each path. */
export interface GitTree extends Tree {
  entry(path: string): TreeEntry | undefined;
}

export function kindOfMode(mode: string): EntryKind {
  if (mode.startsWith('10')) return 'file';
  if (mode === '120000') return 'symlink';
  return mode === '160000' ? 'submodule' : 'directory';
}

const MAX_FILE_MB = 32;
export const MAX_FILE_BYTES = MAX_FILE_MB * 1024 * 1024;
export const TOO_LARGE: UnverifiedReason = {
  reason: 'limit',
  message: `the file is over the limit of ${MAX_FILE_MB} MB`,
};
export const NOT_A_FILE: UnverifiedReason = { reason: 'unreadable', message: 'it is not a regular file' };
/** No file system holds a longer link. */
export const MAX_LINK_BYTES = 4096;
