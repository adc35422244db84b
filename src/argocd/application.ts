// The one type that plain, Crossplane, patched, generated and Helm-rendered Applications all become.

import type { TreeFile } from '../common/file.ts';
import type { Unverified, UnverifiedReason } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import type { Kustomization } from '../kustomize/kustomization.ts';
import type { ChartRequest, NotPulled } from '../tree/registry/pull.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw } from '../yaml/edit.ts';
import type { Node } from '../yaml/node.ts';
import { gravestOf } from './appset/assumption.ts';
import type { Declaration } from './declaration.ts';
import type { DirectoryContents } from './source/directory.ts';
import type { Tooling } from './source/tool.ts';
import type { ValueFile } from './source/value-files.ts';

export interface App extends Declaration {
  /** Its name, or its set's where that is not known. */
  readonly label: string;
  /** The ApplicationSet that generates it. */
  readonly set?: Declaration;
  /** Set when it exists only under an assumption. */
  readonly assumption?: UnverifiedReason;
  readonly sources: readonly Source[];
}

/** A source as it is written. */
export interface SourceSpec {
  readonly node: Node;
  readonly isInList: boolean;
  readonly repoURL: Node | undefined;
  readonly targetRevision: Node | undefined;
  readonly path: Node | undefined;
  readonly chart: Node | undefined;
  readonly ref: Node | undefined;
}

/** Where a repository URL and a revision lead. `invalid`: the spec is at fault, and a rule says how. */
export type Revision =
  | { readonly kind: 'found'; readonly tree: Tree; readonly label: string }
  | { readonly kind: 'missing'; readonly refs: readonly string[] }
  /** A chart or an artifact that was not downloaded. One that was is `found`. */
  | { readonly kind: 'registry'; readonly request?: ChartRequest; readonly pulled: NotPulled }
  | { readonly kind: 'invalid' }
  | ({ readonly kind: 'unverified' } & Unverified);

export type SourceFolder =
  | { readonly kind: 'found'; readonly tree: Tree; readonly path: string }
  | { readonly kind: 'absent' | 'absolute' | 'outside' | 'file' | 'loop'; readonly tree: Tree; readonly path: string }
  | ({ readonly kind: 'unverified' } & Unverified);

export interface Source extends SourceSpec {
  readonly app: App;
  readonly revision: Revision;
  /** Undefined without a tree or a path. */
  readonly folder?: SourceFolder;
  readonly tooling: Tooling;
  readonly valueFiles: readonly ValueFile[];
  readonly contents: Contents;
}

/** What the source's tool reads. */
export interface Contents {
  readonly directory?: DirectoryContents;
  /** Also for a plugin whose folder holds one. */
  readonly kustomization?: Kustomization;
  /** The Application's own `kustomize` settings, as entries of that kustomization. */
  readonly appOverlay?: Kustomization;
  readonly chart?: Chart;
  /** Files whose first document must parse. */
  readonly yamlFiles?: readonly TreeFile[];
}

/** The values that decide which files a source has. A finding in those files is no surer than they are. */
export const basisOf = ({ repoURL, targetRevision, path, chart }: SourceSpec): (Node | undefined)[] => [
  repoURL,
  targetRevision,
  path,
  chart,
];

/** The line that stands for all that a source loads. */
export const lineOfSource = ({ chart, path, node }: SourceSpec): Node => chart ?? path ?? node;

export const assumptionIn = (nodes: readonly (Node | undefined)[]): UnverifiedReason | undefined =>
  gravestOf(...nodes.map((node) => (node?.kind === 'scalar' ? node.assumption : undefined)));

export const revisionLabel = ({ revision }: Source): string => (revision.kind === 'found' ? revision.label : '');

export const branchNameOf = (revision: string): string => revision.replace(/^refs\/heads\//, '');

export const tracksBranch = (
  { repoURL, targetRevision }: Source,
  branch: string | undefined,
  isSelf: (url: string) => boolean,
): boolean => branchNameOf(getRaw(targetRevision)) === branch && isSelf(getRaw(repoURL));
