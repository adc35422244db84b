import type { Unverified, UnverifiedReason } from '../common/unverified.ts';
import type { Registries } from './registry/registries.ts';
import type { Tree } from './tree.ts';

/** Whose rules turn a revision's text into a commit. */
export type RevisionRules =
  /** `ranges`: whether this Argo CD resolves version ranges; `exact-too` is 2.12.0 to 2.12.4, where `1.2` is a range. */
  | { readonly of: 'argocd'; readonly ranges: boolean | 'exact-too'; readonly tagPrefix?: string }
  /** `git fetch URL REF`, as kustomize runs it. */
  | { readonly of: 'git' };

export type Resolution =
  | {
      readonly status: 'found';
      /** One object for each repository and commit. */
      readonly tree: Tree;
      /** The tag that a version range resolved to. */
      readonly tag?: string;
    }
  /** The remote itself said so. `refs` are its branches and tags, by short name, for suggestions. */
  | { readonly status: 'missing'; readonly refs: readonly string[] }
  | { readonly status: 'unverified'; readonly why: UnverifiedReason };

/** The other side of a change. */
export interface Base {
  /** Its origin is of kind `checkout`, and a file that the change leaves alone is the checkout's own object. */
  readonly tree: Tree;
  readonly commit: string;
  /** Whether the base branch has commits that the head lacks. */
  readonly behind: boolean;
  /** What a reader must know about the choice of this commit. */
  readonly note?: string;
  /** Paths that differ, uncommitted work included. */
  readonly added: ReadonlySet<string>;
  readonly modified: ReadonlySet<string>;
  readonly deleted: ReadonlySet<string>;
  /** Deleted files with the added file that each became. */
  renames(): Promise<Renames>;
}

/** The checkout, and every repository that can be reached from it. */
export interface Workspace {
  readonly checkout: Tree;
  /** The commit that is checked out, if any. */
  readonly commit?: string;
  readonly branch?: string;
  /** The URLs that this repository is known by, credentials masked. */
  readonly urls: readonly string[];
  /** From the option, else from git, else from the remote, else the likeliest local name. Undefined if nothing says. */
  defaultBranch(): Promise<string | undefined>;
  isSelf(url: string): boolean;
  /**
   * Looks among the repositories that were asked so far for this one under another name, as after a rename.
   * True when `isSelf` has changed, so that whatever was loaded is out of date.
   */
  learnOtherNames(): Promise<boolean>;
  /** What a reader must know about the remotes that were asked so far. */
  notes(): string[];
  readonly registries: Registries;
  /** The folders of the checkout whose contents could not be listed. */
  readonly unlistedFolders: readonly Unverified[];
  /** A commit, never the checkout: the caller decides which revisions the checkout stands for. */
  resolve(url: string, revision: string, rules: RevisionRules): Promise<Resolution>;
  /** A branch of this repository. */
  resolveBranch(branch: string): Promise<Resolution>;
  /** The pinned commit of the submodule at `path`. */
  submodule(tree: Tree, path: string): Promise<Tree | UnverifiedReason>;
  /** Whether a repository answers without credentials. Undefined when it could not be asked. */
  isPublic(url: string): Promise<boolean | undefined>;
  /** Those of these paths that git ignores in the checkout. */
  ignored(paths: readonly string[]): Promise<ReadonlySet<string>>;
  /** The base of `options.change`, or why it cannot be fetched. */
  base(): Promise<Base | UnverifiedReason>;
  /** For a test merge commit: maps lines of these files to the pull request's own text. Otherwise undefined. */
  headLines(paths: readonly string[]): Promise<((path: string, line: number) => number) | undefined>;
  /** Removes the scratch repositories, and ends the connections. */
  close(): Promise<void>;
}

/** Deleted files with the added file that each became. */
export interface Renames extends ReadonlyMap<string, string> {
  /** Those that kept their bytes, or their objects' kinds and names. The others only look alike. */
  readonly proven: ReadonlySet<string>;
}
