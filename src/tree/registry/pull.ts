// What can be asked of a Helm repository or a registry, and what comes of it.

import type { TreeFile } from '../../common/file.ts';
import { maskCredentials } from '../../common/mask.ts';
import type { Reason, UnverifiedReason } from '../../common/unverified.ts';
import type { Tree } from '../tree.ts';

export interface ChartRequest {
  /**
   * - `index`: a chart of a Helm repository.
   * - `oci`: a chart of a registry, as `helm pull` gets it.
   * - `artifact`: whatever a registry holds under a name, as Argo CD gets an `oci://` source.
   */
  readonly kind: 'index' | 'oci' | 'artifact';
  /** For a registry, without `oci://`. */
  readonly repository: string;
  /** Empty for an artifact, whose repository is its whole name. */
  readonly name: string;
  /** A version or a range; for an artifact also a tag or a digest. */
  readonly version: string;
  /** Helm's own ranges skip the tags of a registry that start with `v`, and Argo CD's do not. */
  readonly resolvedBy: 'argocd' | 'helm';
}

export interface NotVerified {
  readonly status: 'unverified';
  readonly why: UnverifiedReason;
}

export type NotPulled =
  /** A site that is always public has no index there. */
  | { readonly status: 'no-repository' }
  /** `names` are the repository's charts, where it lists them. `isPrivate`: it was asked with a login. */
  | { readonly status: 'no-chart'; readonly names: readonly string[]; readonly isPrivate: boolean }
  | { readonly status: 'no-version'; readonly versions: readonly string[]; readonly isPrivate: boolean }
  /** Helm takes it for neither a version nor a range, whatever the repository holds. */
  | { readonly status: 'bad-version' }
  | NotVerified;

export type Pulled = { readonly status: 'found'; readonly tree: Tree; readonly version: string } | NotPulled;

export type Downloaded =
  { readonly status: 'found'; readonly file: TreeFile } | { readonly status: 'missing' } | NotVerified;

/** An archive that a repository offers. */
export interface Located {
  readonly status: 'located';
  readonly version: string;
  /** As the repository states it. An index may state none, or a wrong one. */
  readonly digest: string;
  readonly isChart: boolean;
  /** Whether it took a login to learn of it. */
  readonly isPrivate: boolean;
  download(): Promise<{ readonly bytes: Buffer; readonly isPrivate: boolean } | UnverifiedReason>;
}

export const notVerified = (why: UnverifiedReason): NotVerified => ({ status: 'unverified', why });

export const describeRequest = ({ repository, name }: ChartRequest): string => `${repository} ${name}`.trim();

/** For a chart or a file that is not requested at all. */
export const notLookedUp = (what: string, cause: string, reason: Reason = 'chart-registry'): NotVerified =>
  notVerified({ reason, message: `${maskCredentials(what)} is not downloaded, since ${cause}` });

/** Where charts come from. */
export interface ChartSource {
  pull(request: ChartRequest): Promise<Pulled>;
}
