// Decides what is rendered: for the source of an app, and for the files, kustomizations and charts that no app loads.
import type { Source } from '../argocd/application.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import type { Release } from '../helm/values.ts';
import { mayYieldArgoObjects, templatedDeclarations } from '../render/declaring-templates.ts';
import type { BuildInput, ChartInput, FileInput, RenderInput } from '../render/input.ts';
import { jsonnetInputOf } from '../render/jsonnet-input.ts';
import { isKnownChart } from '../render/known-charts.ts';
import { guessedReleases, releaseOfInflated, releaseOfSource } from '../render/releases.ts';
import { isWithin } from '../tree/paths.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw } from '../yaml/edit.ts';
import { get } from '../yaml/node.ts';
import type { Inventory } from './inventory.ts';
import type { ProducerInput } from './producer.ts';
import type { SourceLoader } from './sources.ts';

/**
 * Every directory and kustomization is rendered. A chart is rendered only if it may yield Argo CD's objects.
 * `home` is the tree whose apps are being collected.
 */
export async function inputOfSource(source: Source, home: Tree): Promise<RenderInput | undefined> {
  const { directory, kustomization, appOverlay, chart, yamlFiles } = source.contents;
  if (directory) return { kind: 'directory', contents: directory, jsonnet: await jsonnetInputOf(source) };
  if (kustomization) return { kind: 'build', kustomization, appOverlay };
  if (source.revision.kind === 'registry' && source.chart && isKnownChart(getRaw(source.chart)))
    return {
      kind: 'known-chart',
      name: source.chart,
      version: source.targetRevision,
      release: await releaseOfSource(source),
      areValuesGuessed: source.app.isPartial,
    };
  if (!chart || !isConfiguredIn(home, source) || !(await mayYieldArgoObjects(chart, yamlFiles))) return undefined;
  const release = await releaseOfSource(source);
  // A guess that leads to no values at all is worth less than the chart's own, with which it is then tried.
  if (source.app.isPartial && isUnverified(release) && chart.tree === home) return undefined;
  return chartInput(chart, release, givesGuessedValues(source));
}

/** An app that may not exist, or that was itself rendered from a guess, passes that on to its chart. */
const givesGuessedValues = ({ app }: Source): boolean => app.assumption !== undefined || app.isPartial;

export const isFolderIn = (tree: Tree, { folder }: Source): boolean => folder?.kind === 'found' && folder.tree === tree;

/** A chart of another repository or revision still declares this one's apps when its values are written here. */
function isConfiguredIn(home: Tree, source: Source): boolean {
  const hasValueFileHere = source.valueFiles.some(({ outcome }) => outcome.kind === 'found' && outcome.tree === home);
  const hasInlineValues = ['values', 'valuesObject'].some((key) => get(source.tooling.settings, 'helm', key));
  return isFolderIn(home, source) || hasValueFileHere || hasInlineValues;
}

async function chartInput(
  chart: Chart,
  release: Release | UnverifiedReason,
  areValuesGuessed: boolean,
): Promise<ChartInput> {
  const runsHelm = (await templatedDeclarations(chart, release)).length > 0;
  return { kind: 'chart', chart, release, areValuesGuessed, runsHelm };
}

/** Any loose file or outermost kustomization may be applied by hand, or by an app in another repository. */
export const standaloneInputs = ({ looseFiles, outermost }: Inventory): ProducerInput[] => [
  ...looseFiles.map((file): FileInput => ({ kind: 'file', file })),
  ...outermost.map((kustomization): BuildInput => ({ kind: 'build', kustomization, appOverlay: undefined })),
];

/** The charts that may declare apps and that no app loads, with the values that they most likely get. */
export async function unloadedChartInputs(
  { tree, chartFolders, kustomizations }: Inventory,
  loaded: ReadonlySet<Chart>,
  sourceLoader: SourceLoader,
): Promise<ChartInput[]> {
  const charts = await Promise.all(chartFolders.map((path) => sourceLoader.chartAt(tree, path)));
  const subchartFolders = charts.flatMap(subchartFoldersOf);
  const inflated = kustomizations.flatMap((owner) => owner.charts.map((entry) => ({ entry, owner })));
  const inputs: ChartInput[] = [];
  for (const chart of charts) {
    if (loaded.has(chart) || !(await mayYieldArgoObjects(chart))) continue;
    if (subchartFolders.some((folder) => isWithin(chart.path, folder))) continue;
    const stated = inflated
      .filter(({ entry }) => entry.path === chart.path)
      .map(({ entry, owner }) => releaseOfInflated(entry, owner));
    const releases = stated.length > 0 ? stated : await guessedReleases(chart);
    for (const release of releases) inputs.push(await chartInput(chart, release, true));
  }
  return inputs;
}

function subchartFoldersOf({ path, dependencies }: Chart): string[] {
  const local = dependencies.flatMap((dependency) => dependency.local?.path ?? []);
  // A charts/ folder at the repository's root usually holds charts in their own right.
  return path === '' ? local : [`${path}/charts`, ...local];
}
