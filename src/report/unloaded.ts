// Tells the kustomizations and charts that Argo CD certainly never builds from those that no app is seen to load.

import type { Source } from '../argocd/application.ts';
import { isOperatorResource, isRepoServer } from '../argocd/install/discover.ts';
import { isPresent, unique } from '../common/collections.ts';
import { memoize } from '../common/memo.ts';
import type { Chart } from '../helm/chart.ts';
import { basesOf, isAppOverlay, type Kustomization } from '../kustomize/kustomization.ts';
import type { Model } from '../load/model.ts';
import type { Producer } from '../load/producer.ts';
import { foldersAbove } from '../tree/paths.ts';
import { getRaw } from '../yaml/edit.ts';
import { isBroken } from './listings.ts';
import { pathsListedBy } from './overlays.ts';
import { folderOfProducer, rootProducers } from './roots.ts';
import { unappliedApps, unappliedProducers } from './unapplied.ts';
import { unseenLoadsOf } from './unseen-loads.ts';

/** One is in use if an app loads it or may, if it is an entry point, or if that holds for an overlay above it. */
export const unusedKustomizations = memoize((model: Model): ReadonlySet<Kustomization> => {
  const { checkout, kustomizations } = model;
  const mayLoad = foldersThatMayBeLoaded(model);
  const sources = appliedSources(model);
  if (!mayLoad) return new Set();
  const entryPoints = entryPointsOf(model);
  const all = unique(kustomizations.map(({ kustomization }) => kustomization));
  const used = new Set([
    ...sources.flatMap(({ contents }) => [contents.kustomization, contents.appOverlay]).filter(isPresent),
    ...all.filter(
      (one) => one.tree === checkout && !isAppOverlay(one) && (entryPoints.has(one) || mayLoad(one.directory)),
    ),
  ]);
  for (const kustomization of used) for (const { base } of basesOf(kustomization)) used.add(base);
  return new Set(all.filter((one) => !used.has(one)));
});

/** For a chart that no app loads. One that declares apps, or that the config file names, is in use. */
export function isUnusedChart(chart: Chart, model: Model): boolean {
  const isInUse = model.unloadedCharts.some(
    (one) => one.chart === chart && (one.mayYieldArgoObjects || one.inputs.some((input) => !input.areValuesGuessed)),
  );
  const mayLoad = foldersThatMayBeLoaded(model);
  return !isInUse && mayLoad !== undefined && !mayLoad(chart.path);
}

const appliedSources = (model: Model): Source[] => model.sources.filter(({ app }) => !unappliedApps(model).has(app));

/** Undefined where any folder may be loaded: the repository's apps live elsewhere, or some of them are hidden. */
const foldersThatMayBeLoaded = memoize((model: Model): ((folder: string) => boolean) | undefined => {
  const sources = appliedSources(model);
  const loadsFolderHere = ({ repoURL, path }: Source): boolean => path !== undefined && model.isSelf(getRaw(repoURL));
  const { mayLoadAny, mayName, mayBuild } = unseenLoadsOf(sources, model);
  if (!sources.some(loadsFolderHere) || mayLoadAny) return undefined;
  return (folder) => mayName(folder) || mayBuild(folder);
});

/** Those that build Applications or the install, which someone applies by hand. */
function entryPointsOf(model: Model): Set<Kustomization> {
  const roots = rootProducers(model).filter(startsArgo);
  const applied = roots.filter((root) => !unappliedProducers(model).has(root));
  const building = applied.flatMap(({ input }) => (input.kind === 'build' ? input.kustomization : []));
  // A broken one builds nothing, and leaves what it was meant to list standing by itself.
  const holdingRoots = new Set(
    roots
      .map(folderOfProducer)
      .filter(isPresent)
      .flatMap((folder) => [folder, ...foldersAbove(folder)]),
  );
  const rootFolders = new Set(roots.map(folderOfProducer));
  const wouldBuild = (kustomization: Kustomization): boolean =>
    holdingRoots.has(kustomization.directory) || pathsListedBy(kustomization).some((path) => rootFolders.has(path));
  const broken = model.kustomizations.map(({ kustomization }) => kustomization).filter(isBroken);
  return new Set([...building, ...broken.filter(wouldBuild)]);
}

const startsArgo = ({ declarations, argoObjects }: Producer): boolean =>
  declarations.length > 0 ||
  argoObjects.some(({ id }) => isRepoServer(id) || isOperatorResource(id) || id.name === 'argocd-cm');
