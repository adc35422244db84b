import type { Origin, TreeFile } from '../common/file.ts';
import type { UnverifiedReason } from '../common/unverified.ts';

export type EntryKind = 'file' | 'directory' | 'symlink' | 'submodule';

/** Where a path leads once it is cleaned and its links are followed. */
export type Lookup =
  | { readonly kind: 'file' | 'directory'; readonly path: string }
  /** `rest` is the remainder below the submodule's root, and may be empty. */
  | { readonly kind: 'submodule'; readonly path: string; readonly rest: string }
  | { readonly kind: 'missing' | 'outside' | 'loop' };

/** A listing, made once, with contents read on demand. Paths use `/`, are case-sensitive, and the root is ''. */
export interface Tree {
  readonly origin: Origin;
  /** Files and symlinks, in byte order. */
  readonly files: readonly string[];
  /** Every directory but the root, in byte order. */
  readonly directories: readonly string[];
  /** Each symlink with its target as written. */
  readonly links: ReadonlyMap<string, string>;
  /** What is at exactly this clean path. No link is followed. */
  kind(path: string): EntryKind | undefined;
  /** The names in a directory, in byte order. */
  children(directory: string): readonly string[];
  lookup(path: string): Lookup;
  /** A regular file, by the path that `lookup` gave. The same object every time; reads made together are batched. */
  read(path: string): Promise<TreeFile | UnverifiedReason>;
}
