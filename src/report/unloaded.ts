// Tells the kustomizations and charts that Argo CD certainly never builds from those that no app is seen to load.

import { assumptionIn, type Source } from '../argocd/application.ts';
import { isOperatorResource, isRepoServer } from '../argocd/install/discover.ts';
import { isPresent, unique } from '../common/collections.ts';
import { textOf } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import { unquote } from '../common/words.ts';
import { compileGlob } from '../golang/glob.ts';
import { PatternIndex } from '../golang/glob-index.ts';
import type { Chart } from '../helm/chart.ts';
import { basesOf, isAppOverlay, type Kustomization } from '../kustomize/kustomization.ts';
import type { Model } from '../load/model.ts';
import type { Producer } from '../load/producer.ts';
import { foldersAbove, joinPath } from '../tree/paths.ts';
import { getRaw } from '../yaml/edit.ts';
import { isText, keyOf, type Node } from '../yaml/node.ts';
import { pathsListedBy } from './overlays.ts';
import { folderOfProducer, isBroken, rootProducers, unappliedApps, whyUnapplied } from './unapplied.ts';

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

/** The same for a chart that no app loads. One that declares apps, or that the config file names, is in use. */
export function isUnusedChart(chart: Chart, model: Model): boolean {
  const isInUse = model.unloadedCharts.some(
    (one) => one.chart === chart && (one.mayYieldArgoObjects || one.inputs.some((input) => !input.areValuesGuessed)),
  );
  const mayLoad = foldersThatMayBeLoaded(model);
  return !isInUse && mayLoad !== false && !mayLoad(chart.path);
}

const appliedSources = (model: Model): Source[] => model.sources.filter(({ app }) => !unappliedApps(model).has(app));

/** False where any may be: the repository's apps live elsewhere, or some of them are hidden. */
const foldersThatMayBeLoaded = memoize((model: Model): ((folder: string) => boolean) | false => {
  const sources = appliedSources(model);
  const loadsFolderHere = ({ repoURL, path }: Source): boolean => path !== undefined && model.isSelf(getRaw(repoURL));
  return sources.some(loadsFolderHere) && !hasHiddenApps(model) && pathsOfUnresolved(sources, model);
});

const hasHiddenApps = ({ unrenderedApps, sets, unsettled, hasIgnoredApps }: Model): boolean =>
  unrenderedApps.length > 0 || unsettled !== undefined || hasIgnoredApps || sets.some(({ isStopped }) => isStopped);

/** Those that build Applications or the install, which someone applies by hand. */
function entryPointsOf(model: Model): Set<Kustomization> {
  const roots = rootProducers(model).filter(startsArgo);
  const applied = roots.filter((root) => !whyUnapplied(model)(root));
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

/** A test of whether some source that was not followed to the end could be loading a folder of the checkout. */
function pathsOfUnresolved(sources: readonly Source[], model: Model): (folder: string) => boolean {
  const patterns = unique(sources.flatMap((source) => patternsOf(source, model)));
  const index = new PatternIndex(patterns, (pattern) => pattern);
  return (folder) =>
    index
      .mayMatch(folder)
      .flat()
      .some((pattern) => compileGlob(pattern, 'gobwas')(folder));
}

function patternsOf(source: Source, model: Model): string[] {
  const { node, repoURL, revision, folder, chart, path, app } = source;
  if (node.kind === 'unknown' || (app.isPartial && !path && !chart)) return ['*'];
  if (!path || revision.kind === 'registry') return [];
  const isGuess = path.kind === 'unknown' || app.assumption !== undefined || assumptionIn([path]) !== undefined;
  const isKnownElsewhere = isText(repoURL) && revision.kind === 'found' && !model.isSelf(repoURL.value);
  if (isKnownElsewhere) return [];
  // Other rows, or other values, fill in the same template.
  if (isGuess) return [patternOfTemplate(path)];
  const written = joinPath('', getRaw(path));
  if (folder?.kind !== 'found') return [written];
  // A plugin's script may build any folder below its own, such as overlays/$STAGE.
  return source.tooling.tool === 'plugin' ? [joinPath(written, '*')] : [];
}

/** Whatever is computed may be any text. A value that was traced to its row shows no template, and may be anything. */
function patternOfTemplate(path: Node): string {
  const written = unquote(textOf(path));
  const isOwnField = path.keyStart >= 0 && textOf(keyOf(path)) === 'path';
  if (!isOwnField || written.includes('\n')) return '*';
  const firstOdd = written.search(/[^\w./-]/);
  return firstOdd < 0 ? joinPath('', written) : `${written.slice(0, firstOdd).replace(/^\.\//, '')}*`;
}
