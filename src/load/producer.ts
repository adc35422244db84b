// Producers yield apps, and the sources of those apps load more producers. This is the graph that they form.

import type { App, Source } from '../argocd/application.ts';
import type { Expansion } from '../argocd/appset/expand.ts';
import type { Declaration } from '../argocd/declaration.ts';
import { unique } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import type { KubeObject } from '../kube/object.ts';
import type { DirectoryInput, RenderInput } from '../render/input.ts';
import type { RenderOutput } from '../render/output.ts';
import type { Tree } from '../tree/tree.ts';

/** How the loader came to a producer. */
export interface Ancestry {
  /** The tree whose apps are being collected: the checkout, or the default branch. */
  readonly home: Tree;
  /** The producer of the app that first loaded it. Undefined for one that stands by itself. */
  readonly parent: Producer | undefined;
  /** How many apps lie between it and a producer that stands by itself. */
  readonly depth: number;
  /** Where some of it may be written in another tree: the line of this repository that leads to it. */
  readonly referencedFrom: Span | undefined;
}

/** Two directory apps may select the same file, so a directory's files are producers one by one. */
export type ProducerInput = Exclude<RenderInput, DirectoryInput>;

/** One file, build or chart release, with what it renders and the apps in that. */
export interface Producer extends Ancestry {
  readonly input: ProducerInput;
  readonly output: RenderOutput;
  /** The objects of the output that declare or configure something of Argo CD's, taken out of Crossplane's wrappers. */
  readonly argoObjects: readonly KubeObject[];
  /** Its Applications, ApplicationSets and projects. */
  readonly declarations: readonly Declaration[];
  readonly sets: readonly Expansion[];
  /** Its Applications, and those that its sets generate. */
  readonly apps: readonly App[];
}

export interface AppGraph {
  readonly producers: readonly Producer[];
  /** The producers that a source loads. Child apps are followed only within the same tree. */
  childrenOf(source: Source): readonly Producer[];
  /**
   * What Argo CD's own tool renders for a source, whether or not a plugin takes it instead.
   * Undefined if the source was not found, is unchanged, or needs a chart that was not downloaded. The argo-cd and
   * argocd-apps charts need no download.
   */
  outputOf(source: Source): RenderOutput | undefined;
}

export const sourcesOfProducer = ({ apps }: Producer): Source[] => apps.flatMap(({ sources }) => sources);

/** The producers that some app of these producers loads. */
export const childrenOfAll = (parents: readonly Producer[], graph: Pick<AppGraph, 'childrenOf'>): Set<Producer> =>
  new Set(unique(parents.flatMap(sourcesOfProducer).map(graph.childrenOf)).flat());

/** All but those of the default branch, which are loaded too for a change into another branch. */
export const producersIn = (checkout: Tree, { producers }: AppGraph): Producer[] =>
  producers.filter(({ home }) => home === checkout);
