// Loads a side on guessed facts, and again where they turn out otherwise. See facts.ts.

import { tracksBranch } from '../argocd/application.ts';
import { argoKindOf } from '../argocd/declaration.ts';
import {
  type Cluster,
  clustersIn,
  configuredCluster,
  repositoriesIn,
  urlsWithCredentials,
} from '../argocd/registered.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { isIgnored } from '../config/config.ts';
import { type KubeObject, objectsIn } from '../kube/object.ts';
import { KustomizeBuilder } from '../kustomize/build.ts';
import { KustomizeGraph } from '../kustomize/graph.ts';
import type { Tree } from '../tree/tree.ts';
import { readYaml } from '../yaml/read.ts';
import type { ChartLocator } from './chart-locator.ts';
import { EarlyInflation } from './early-inflation.ts';
import { AssumedFacts, type Facts } from './facts.ts';
import { followApps } from './follow-apps.ts';
import { readIgnored } from './ignored.ts';
import { findInstalls } from './installs.ts';
import { type Inventory, takeInventory } from './inventory.ts';
import { kubeVersionsIn } from './kube-versions.ts';
import { Locator } from './locator.ts';
import type { LoadOptions } from './options.ts';
import { type AppGraph, sourcesOfProducer } from './producer.ts';
import { SourceLoader } from './sources.ts';
import type { UnloadedChart } from './unloaded-charts.ts';

/** The first phase of a pass. It asks for fewer facts than the apps do, so most repeats can keep it. */
interface KustomizePhase {
  readonly assumedFacts: AssumedFacts;
  readonly kustomizeGraph: KustomizeGraph;
  readonly builder: KustomizeBuilder;
  /** The side's own comes first, then the default branch's if that is loaded. */
  readonly inventories: readonly [Inventory, ...Inventory[]];
}

export interface Pass {
  /** The side's own. */
  readonly inventory: Inventory;
  readonly builder: KustomizeBuilder;
  readonly charts: ChartLocator;
  readonly graph: AppGraph;
  readonly unloadedCharts: readonly UnloadedChart[];
  /** What the pass found, which may differ from what it assumed. */
  readonly facts: Facts;
  /** Set if it did differ, even in the last pass. */
  readonly unsettled?: UnverifiedReason;
}

/** Facts can contradict each other for ever. The last pass is then used, and marked as unsettled. */
const MOST_PASSES = 5;

const UNSETTLED: UnverifiedReason = {
  reason: 'limit',
  message: `the apps and the Argo CD install, clusters and repositories that they deploy still change each other after ${MOST_PASSES} passes`,
};

export async function runPasses(options: LoadOptions): Promise<Pass> {
  const known = options.fromOtherSide?.facts;
  const blank: Facts = {
    installs: findInstalls([], options),
    clusters: [],
    repositories: [],
    urlsWithCredentials: [],
    isBranchTracked: false,
  };
  let phase = await loadKustomizations(options, known ?? blank);
  let assumed = known ?? { ...blank, clusters: guessClusters(phase) };
  for (let count = 1; ; count++) {
    const assumedFacts = new AssumedFacts(assumed);
    const pass = await loadApps(options, phase, assumedFacts);
    const kustomizationsHold = phase.assumedFacts.holdUnder(pass.facts);
    const appsHold = assumedFacts.holdUnder(pass.facts);
    if (kustomizationsHold && appsHold) return pass;
    if (count === MOST_PASSES) return { ...pass, unsettled: UNSETTLED };
    assumed = pass.facts;
    if (!kustomizationsHold) phase = await loadKustomizations(options, assumed);
  }
}

async function loadKustomizations(options: LoadOptions, assumed: Facts): Promise<KustomizePhase> {
  const { side, config, helm, defaultBranch, fromOtherSide } = options;
  const assumedFacts = new AssumedFacts(assumed);
  const locator = new Locator(side, assumedFacts);
  const inflation = new EarlyInflation(locator.charts, helm, options.kubeVersion ?? config.kubeVersion);
  const kustomizeGraph = new KustomizeGraph(locator, inflation.prepare);
  const ignores = (path: string): boolean => isIgnored(config, path);
  const inventoryOf = async (tree: Tree): Promise<Inventory> => {
    const paths = config.ignore.length > 0 ? tree.files.filter((path) => /\.ya?ml$/.test(path) && ignores(path)) : [];
    const ignored = paths.length > 0 ? await readIgnored(tree, paths, locator.isPinned) : undefined;
    return takeInventory(tree, kustomizeGraph, ignores, ignored);
  };
  const [own, ofDefaultBranch] = await Promise.all([
    inventoryOf(side.tree),
    defaultBranch && inventoryOf(defaultBranch.tree),
  ]);
  const builder = new KustomizeBuilder(inflation.stubs, fromOtherSide?.builds);
  return { assumedFacts, kustomizeGraph, builder, inventories: ofDefaultBranch ? [own, ofDefaultBranch] : [own] };
}

async function loadApps(options: LoadOptions, phase: KustomizePhase, assumedFacts: AssumedFacts): Promise<Pass> {
  const { side, config, helm, jsonnet } = options;
  const { kustomizeGraph, builder, inventories } = phase;
  const locator = new Locator(side, assumedFacts);
  const sourceLoader = new SourceLoader(locator, kustomizeGraph, assumedFacts, kubeVersionsIn(options));
  const configuredClusters = config.clusters?.map(configuredCluster);
  const tools = {
    checkout: side.tree,
    locator,
    sourceLoader,
    builder,
    helm,
    jsonnet,
    assumedFacts,
    configuredClusters,
    statedCharts: config.charts ?? [],
  };
  const { graph, unloadedCharts } = await followApps(inventories, tools);

  const { producers } = graph;
  const inFiles = producers.filter(({ input }) => input.kind === 'file').flatMap(({ argoObjects }) => argoObjects);
  const inOthers = producers.filter(({ input }) => input.kind !== 'file').map(({ argoObjects }) => argoObjects);
  const facts: Facts = {
    installs: findInstalls(producers, options),
    clusters: configuredClusters ?? sharedClusters(inFiles, inOthers),
    repositories: repositoriesIn(producers.flatMap(({ argoObjects }) => argoObjects)),
    urlsWithCredentials: urlsWithCredentials(producers.flatMap(({ argoObjects }) => argoObjects)),
    isBranchTracked: producers
      .flatMap(sourcesOfProducer)
      .some((source) => tracksBranch(source, side.branch, locator.isSelf)),
  };
  return { inventory: inventories[0], builder, charts: locator.charts, graph, unloadedCharts, facts };
}

/** The clusters that any set may see. A Secret that is rendered along with ApplicationSets is meant for those alone. */
function sharedClusters(inFiles: readonly KubeObject[], outputs: readonly (readonly KubeObject[])[]): Cluster[] {
  const withoutSets = outputs.filter((objects) => !objects.some(({ id }) => argoKindOf(id) === 'ApplicationSet'));
  return clustersIn([...inFiles, ...withoutSets.flat()]).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Most cluster Secrets can be found before any app is loaded, which saves a pass. */
function guessClusters({ inventories, builder }: KustomizePhase): Cluster[] {
  const documents = inventories.flatMap(({ looseFiles }) => looseFiles.flatMap((file) => readYaml(file).documents));
  const builds = inventories.flatMap(({ outermost }) => outermost.map((root) => builder.build(root).resources));
  return sharedClusters(documents.flatMap(objectsIn), builds);
}
