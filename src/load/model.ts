import type { App, Source, Unverified } from '../argocd/application.ts';
import type { Expansion } from '../argocd/appset/expand.ts';
import type { Declaration } from '../argocd/declaration.ts';
import type { Install } from '../argocd/install/install.ts';
import type { PluginUse } from '../argocd/install/plugin-use.ts';
import type { Cluster, RegisteredRepository } from '../argocd/registered.ts';
import type { Version } from '../argocd/version.ts';
import type { Span, TreeFile } from '../common/file.ts';
import type { Chart } from '../helm/chart.ts';
import type { Build } from '../kustomize/build.ts';
import type { InflatedChart, Kustomization } from '../kustomize/kustomization.ts';
import type { Tree } from '../tree/tree.ts';
import type { Facts } from './assumptions.ts';
import type { Root } from './roots.ts';
import type { KustomizationUse } from './uses.ts';

/** Something that may be written in another tree, with the line here that leads to it. */
export type Reached<T> = T & { readonly referencedFrom?: Span };

/** Everything that the rules look at. Nothing in it does I/O. */
export interface Model {
  readonly checkout: Tree;
  /** Where a change goes into another branch: the default branch, whose apps may track that one. */
  readonly defaultBranch?: { readonly name: string; readonly tree: Tree };
  readonly apps: readonly App[];
  readonly sources: readonly Source[];
  /** Applications, ApplicationSets and projects as they are applied; not the apps that a set generates. */
  readonly declarations: readonly Reached<Declaration>[];
  readonly sets: readonly Reached<Expansion>[];
  /** The sets that may fill in their templates from another repository's files, which no report quotes. */
  readonly setsOfForeignFiles: ReadonlySet<Declaration>;
  /** The apps that each build, chart, file or directory app yields. */
  readonly siblingApps: readonly (readonly App[])[];
  /** The file or kustomization that an object comes from, if no app loads that in the checkout. */
  rootOf(declaration: Declaration): Root | undefined;
  /** The files and folders that an ignored overlay patches, each with that overlay's file. */
  readonly patchedByIgnored: ReadonlyMap<string, string>;

  readonly kustomizations: readonly KustomizationUse[];
  readonly builds: ReadonlyMap<Kustomization, Build>;
  readonly inflatedCharts: ReadonlyMap<InflatedChart, Chart>;
  /** Files beside a kustomization that no kustomization or directory app reads. */
  readonly unlistedFiles: ReadonlyMap<Kustomization, readonly TreeFile[]>;
  readonly looseFiles: readonly TreeFile[];
  readonly renderFailures: readonly { readonly source: Source; readonly failure: string }[];

  /** Never empty. */
  readonly installs: readonly Install[];
  readonly versions: readonly Version[];
  readonly clusters: readonly Cluster[];
  readonly repositories: readonly RegisteredRepository[];
  readonly providerConfigs: readonly string[];
  /** The `kind` of each plugin.yaml that is applied as if it were a resource. */
  readonly appliedPlugins: readonly Span[];
  /** The installs that a finding about an app must hold under. */
  installsOf(app: App): readonly Install[];
  /** One for each install of the source's app. */
  pluginUses(source: Source): readonly (PluginUse & { readonly install: Install })[];

  /** Paths that are named and absent, and that git ignores. */
  readonly ignoredPaths: ReadonlySet<string>;
  /** Remote bases that did not answer without credentials, or could not be asked. */
  readonly privateBases: ReadonlySet<string>;
  readonly unverified: readonly Reached<Unverified>[];
  /** Templates that declare apps which could not be rendered. Each counts as a source that was not checked. */
  readonly unrendered: readonly Reached<Unverified>[];
  readonly facts: Facts;

  isSelf(url: string): boolean;
  /** Undefined for the result of a merge. */
  commitOf(tree: Tree): string | undefined;
  /** The change's own branch, unless an app on the base already tracks it. */
  readonly ownBranch?: string;
}
