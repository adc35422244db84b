import type { Change } from '../common/options.ts';
import type { Helm } from '../helm/run.ts';
import type { Jsonnet } from '../jsonnet/run.ts';
import type { Build } from '../kustomize/build.ts';
import type { Kustomization } from '../kustomize/kustomization.ts';
import type { Tree } from '../tree/tree.ts';
import type { Workspace } from '../tree/workspace-types.ts';
import type { Downloads } from './downloads.ts';
import type { Facts } from './facts.ts';
import type { InstallOverrides } from './installs.ts';

/** One side of a change: the checkout, or its base. */
export interface Side {
  /** Both sides share them. */
  readonly downloads: Downloads;
  readonly workspace: Workspace;
  readonly tree: Tree;
  /** Undefined for the result of a merge, which has no commit yet. */
  readonly commit: string | undefined;
  readonly change: Change | undefined;
  readonly branch: string | undefined;
  readonly defaultBranch: string | undefined;
}

/** What loading one side of a change saves the other. */
export interface Reusable {
  /** A good first guess at the other side's. */
  readonly facts: Facts;
  readonly builds: ReadonlyMap<Kustomization, Build>;
}

export interface LoadOptions extends InstallOverrides {
  readonly side: Side;
  readonly helm: Helm;
  readonly jsonnet: Jsonnet;
  readonly isOffline: boolean;
  /** Set for a change into another branch, which the default branch's apps may track. */
  readonly defaultBranch: { readonly name: string; readonly tree: Tree } | undefined;
  readonly fromOtherSide?: Reusable;
}
