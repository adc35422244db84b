// Loads a side under assumptions, and again where the facts turn out otherwise.

import { type App, tracksBranch } from '../argocd/application.ts';
import { argoKindOf, type Manifest } from '../argocd/declaration.ts';
import { type Cluster, clustersIn, configuredCluster } from '../argocd/registered.ts';
import { isIgnored } from '../config/config.ts';
import type { Helm } from '../helm/run.ts';
import { objectsIn } from '../kube/object.ts';
import { KustomizeBuilder } from '../kustomize/build.ts';
import { KustomizeGraph } from '../kustomize/graph.ts';
import { STUBS } from '../render/chart.ts';
import type { Tree } from '../tree/tree.ts';
import { readYaml } from '../yaml/read.ts';
import { Assumptions, type Facts } from './assumptions.ts';
import { readIgnored } from './ignored.ts';
import { findInstalls, type Overrides } from './installs.ts';
import { type Inventory, takeInventory } from './inventory.ts';
import { Locator, type Side } from './locator.ts';
import type { Model } from './model.ts';
import type { Producer } from './producer.ts';
import { SourceLoader } from './sources.ts';
import { Worklist } from './worklist.ts';

export interface LoadOptions extends Overrides {
  readonly side: Side;
  readonly helm: Helm;
  readonly isOffline: boolean;
  readonly defaultBranch: Model['defaultBranch'];
  /** A good first guess, such as the other side's. */
  readonly facts?: Facts;
  /** The other side's, to be used again where nothing changed. */
  readonly builds?: Model['builds'];
}

/** The kustomizations. They rest on fewer assumptions than the apps do, and so outlive most repeats. */
interface KustomizePhase {
  readonly assumptions: Assumptions;
  readonly graph: KustomizeGraph;
  readonly builder: KustomizeBuilder;
  /** The side's own comes first. */
  readonly inventories: readonly [Inventory, ...Inventory[]];
}

export interface Pass extends KustomizePhase {
  readonly producers: readonly Producer[];
  readonly loader: SourceLoader;
  readonly facts: Facts;
}

const MOST_PASSES = 3;

export async function runPasses(options: LoadOptions): Promise<Pass> {
  let facts = options.facts ?? { installs: findInstalls([], options), clusters: [], isBranchTracked: false };
  let phase = await loadKustomizations(options, facts);
  if (!options.facts) facts = { ...facts, clusters: guessClusters(phase) };
  for (let count = 1; ; count++) {
    const assumptions = new Assumptions(facts);
    const pass = await loadApps(options, phase, assumptions);
    const isSound = phase.assumptions.holdUnder(pass.facts);
    if (count === MOST_PASSES || (isSound && assumptions.holdUnder(pass.facts))) return pass;
    facts = pass.facts;
    if (!isSound) phase = await loadKustomizations(options, facts);
  }
}

async function loadKustomizations(
  { side, config, defaultBranch, builds }: LoadOptions,
  facts: Facts,
): Promise<KustomizePhase> {
  const assumptions = new Assumptions(facts);
  const locator = new Locator(side, assumptions);
  const graph = new KustomizeGraph(locator);
  const ignores = (path: string): boolean => isIgnored(config, path);
  const survey = async (tree: Tree): Promise<Inventory> => {
    const paths = config.ignore.length > 0 ? tree.files.filter((path) => /\.ya?ml$/.test(path) && ignores(path)) : [];
    const ignored = paths.length > 0 ? await readIgnored(tree, paths, locator.isPinned) : undefined;
    return takeInventory(tree, graph, ignores, ignored);
  };
  const [own, other] = await Promise.all([survey(side.tree), defaultBranch && survey(defaultBranch.tree)]);
  return {
    assumptions,
    graph,
    builder: new KustomizeBuilder(STUBS, builds),
    inventories: other ? [own, other] : [own],
  };
}

/** A cluster Secret that is built along with ApplicationSets is meant for those alone. */
function sharedClusters(files: readonly Manifest[], builds: readonly (readonly Manifest[])[]): Cluster[] {
  const withoutSets = builds.filter((build) => !build.some(({ id }) => argoKindOf(id) === 'ApplicationSet'));
  return clustersIn([...files, ...withoutSets.flat()]).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Most cluster Secrets can be found before any app is loaded. */
function guessClusters({ inventories, builder }: KustomizePhase): Cluster[] {
  const files = inventories.flatMap(({ looseFiles }) => looseFiles.flatMap((file) => readYaml(file).documents));
  const builds = inventories.flatMap(({ outermost }) => outermost.map((root) => builder.build(root).resources));
  return sharedClusters(files.flatMap(objectsIn), builds);
}

async function loadApps(options: LoadOptions, phase: KustomizePhase, assumptions: Assumptions): Promise<Pass> {
  const { side, config, helm } = options;
  const { graph, builder, inventories } = phase;
  const locator = new Locator(side, assumptions);
  const loader = new SourceLoader(locator, graph, assumptions);
  const clusters = config.clusters?.map(configuredCluster);
  const producers = await new Worklist({
    checkout: side.tree,
    locator,
    sources: loader,
    builder,
    helm,
    assumptions,
    clusters,
  }).run(inventories);
  const files = producers.filter(({ kind }) => kind === 'file').flatMap(({ manifests }) => manifests);
  const builds = producers.filter(({ kind }) => kind !== 'file').map(({ manifests }) => manifests);
  const tracks = ({ sources }: App): boolean =>
    sources.some((source) => tracksBranch(source, side.branch, (url) => side.workspace.isSelf(url)));
  const facts = {
    installs: findInstalls(producers, options),
    clusters: clusters ?? sharedClusters(files, builds),
    isBranchTracked: producers.some(({ apps }) => apps.some(tracks)),
  };
  return { ...phase, producers, loader, facts };
}
