// From one side's tree to the frozen model that the rules read. Start here to read this folder:
//
//   passes.ts          runs two phases on guessed facts (facts.ts), and again if a guess was wrong
//     1. kustomize     inventory.ts lists the tree's kustomizations, charts and loose files
//     2. apps          follow-apps.ts renders those, finds their apps, renders the apps' sources, and so on
//                        inputs.ts      decides what is rendered
//                        find-apps.ts   reads the apps out of one output, which makes a producer (producer.ts)
//                        sources.ts     finds each source's tree, folder and files
//                        superseded.ts  drops what was tried by itself and turns out to be loaded by an app
//   uses.ts            says which apps load each kustomization
//   lookups.ts         reads the last things that rules need from disk or network
//   skipped-downloads.ts  once both sides are loaded, says which downloads the change needs; they are then loaded again
//   workloads.ts       once both sides are loaded, renders the charts and Jsonnet that declare no apps, where the sides differ

import type { Source } from '../argocd/application.ts';
import { pluginUse } from '../argocd/install/plugin-use.ts';
import { clustersIn } from '../argocd/registered.ts';
import { meantUrl } from '../argocd/source/repo-url.ts';
import { groupBy } from '../common/collections.ts';
import { byText, memoize } from '../common/memo.ts';
import { isAppOverlay } from '../kustomize/kustomization.ts';
import { findBypassedPlugins } from './bypassed.ts';
import { appsOfEnvironment } from './environment.ts';
import { versionsIn } from './facts.ts';
import { installsByApp } from './installs.ts';
import { lookUpJsonnet } from './jsonnet.ts';
import { findIgnoredPaths, findPrivateBases, readInflatedCharts, readUnlistedFiles } from './lookups.ts';
import type { ChartRelease, Model } from './model.ts';
import type { LoadOptions, Reusable } from './options.ts';
import { runPasses } from './passes.ts';
import { type AppGraph, type Producer, producersIn } from './producer.ts';
import { missingStatedPaths } from './unloaded-charts.ts';
import { appsInRemoteBases, unrenderedAppsOf, unsettledIn, unverifiedInSets } from './unverified.ts';
import { usesOf } from './uses.ts';

export interface LoadedSide {
  readonly model: Model;
  readonly reusable: Reusable;
}

export async function loadModel(options: LoadOptions): Promise<LoadedSide> {
  const { side, defaultBranch } = options;
  const checkout = side.tree;
  const { inventory, graph, builder, charts, unloadedCharts, facts, unsettled } = await runPasses(options);
  const { producers } = graph;

  const apps = defaultBranch ? appsOfEnvironment(graph, checkout) : producers.flatMap((producer) => producer.apps);
  const sources = apps.flatMap((app) => app.sources);
  const argoObjects = producers.flatMap((producer) => producer.argoObjects);
  const ownProducers = producersIn(checkout, graph);

  const isSelf = byText((url) => side.workspace.isSelf(meantUrl(url)));
  const kustomizations = usesOf(inventory, sources, isSelf);
  // A component or a base that no output needed may still have faults. An app's settings are never built by themselves.
  for (const { kustomization } of kustomizations) if (!isAppOverlay(kustomization)) builder.build(kustomization);

  const installsOf = installsByApp(facts.installs, options);
  const pluginUses = memoize((source: Source) =>
    installsOf(source.app).map((install) => ({ install, ...pluginUse(source, install) })),
  );
  const [ignoredPaths, privateBases, inflatedCharts, unlistedFiles, bypassedPlugins] = await Promise.all([
    findIgnoredPaths(side, kustomizations, sources),
    findPrivateBases(options, kustomizations, pluginUses),
    readInflatedCharts(kustomizations, charts),
    readUnlistedFiles(inventory, sources),
    findBypassedPlugins(sources, installsOf),
  ]);

  const model: Model = {
    ...graph,
    checkout,
    defaultBranch,
    apps,
    sources,
    declarations: producers.flatMap(({ declarations }) => declarations),
    sets: producers.flatMap(({ sets }) => sets),
    looseFiles: inventory.looseFiles,
    kustomizations,
    builds: builder.builds,
    releases: releasesSearched(ownProducers, sources, graph),
    unloadedCharts,
    isUnchanged: () => false,
    inflatedCharts,
    unlistedFiles,
    hasIgnoredApps: inventory.ignored?.hasApps ?? false,
    patchedByIgnored: inventory.ignored?.patched ?? new Map(),
    installs: facts.installs,
    versions: versionsIn(facts),
    clusters: [...facts.clusters, ...clustersIn(argoObjects)],
    repositories: facts.repositories,
    installsOf,
    pluginUses,
    bypassedPlugins,
    jsonnet: await lookUpJsonnet(side, sources, pluginUses),
    ignoredPaths,
    privateBases,
    unverified: [
      ...ownProducers.flatMap(unverifiedInSets),
      ...inventory.unread,
      ...missingStatedPaths(checkout, options.config.charts ?? []),
      ...unsettledIn(ownProducers, unsettled),
      ...appsInRemoteBases(apps, kustomizations),
    ],
    unsettled,
    unrenderedApps: ownProducers.flatMap(unrenderedAppsOf),
    isSelf,
    commitOf: (tree) => (tree === checkout ? side.commit : tree.origin.commit),
  };
  return { model: Object.freeze(model), reusable: { facts, builds: builder.builds } };
}

/** The releases that were rendered in the search for apps. */
function releasesSearched(producers: readonly Producer[], sources: readonly Source[], graph: AppGraph): ChartRelease[] {
  const byOutput = groupBy(sources, graph.outputOf);
  return producers.flatMap(({ input, output }) =>
    input.kind === 'chart' ? { input, output, sources: byOutput.get(output) ?? [] } : [],
  );
}
