// Decides what is searched for apps: for the source of an app, and for the files and kustomizations that no app loads.
import type { Source } from '../argocd/application.ts';
import { isUnverified } from '../common/unverified.ts';
import { mayYieldArgoObjects } from '../render/declaring-templates.ts';
import type { BuildInput, FileInput, KnownChartInput, RenderInput } from '../render/input.ts';
import { jsonnetInputOf, jsonnetMayDeclare } from '../render/jsonnet-input.ts';
import { isKnownChart } from '../render/known-charts.ts';
import { releaseOfSource } from '../render/releases.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw } from '../yaml/edit.ts';
import { get } from '../yaml/node.ts';
import type { Inventory } from './inventory.ts';
import type { ProducerInput } from './producer.ts';

/**
 * What is rendered at once: all but the charts and Jsonnet that cannot yield Argo CD's objects, which workloads.ts renders later.
 * `home` is the tree whose apps are being collected.
 */
export async function inputOfSource(source: Source, home: Tree): Promise<RenderInput | undefined> {
  const { directory, kustomization, appOverlay, chart, yamlFiles } = source.contents;
  if (directory) {
    const jsonnet = await jsonnetInputOf(source);
    return {
      kind: 'directory',
      contents: directory,
      jsonnet: jsonnet && jsonnetMayDeclare(jsonnet) ? jsonnet : undefined,
    };
  }
  if (kustomization) return { kind: 'build', kustomization, appOverlay };
  const known = await knownChartOf(source);
  if (!chart) return source.revision.kind === 'registry' ? known : undefined;
  const mayDeclare = known || (isConfiguredIn(home, source) && (await mayYieldArgoObjects(chart, yamlFiles)));
  if (!mayDeclare) return undefined;
  const release = await releaseOfSource(source);
  // A partial app whose values are unknown is left out, so unloaded-charts.ts tries the chart with its own values.
  if (source.app.isPartial && isUnverified(release) && chart.tree === home) return undefined;
  return { kind: 'chart', chart, release, areValuesGuessed: givesGuessedValues(source), fallback: known };
}

export const namesKnownChart = ({ repoURL, chart }: Source): boolean => isKnownChart(getRaw(repoURL), getRaw(chart));

async function knownChartOf(source: Source): Promise<KnownChartInput | undefined> {
  const { chart: name, targetRevision: version } = source;
  if (!name || !namesKnownChart(source)) return undefined;
  return {
    kind: 'known-chart',
    name,
    version,
    release: await releaseOfSource(source),
    areValuesGuessed: givesGuessedValues(source),
  };
}

/** An app that may not exist, or that was itself rendered from a guess, passes that on to its chart. */
export const givesGuessedValues = ({ app }: Source): boolean => app.assumption !== undefined || app.isPartial;

export const isFolderIn = (tree: Tree, { folder }: Source): boolean => folder?.kind === 'found' && folder.tree === tree;

/** A chart of another repository or revision still declares this one's apps when its values are written here. A downloaded one always does. */
function isConfiguredIn(home: Tree, source: Source): boolean {
  const hasValueFileHere = source.valueFiles.some(({ outcome }) => outcome.kind === 'found' && outcome.tree === home);
  const hasInlineValues = ['values', 'valuesObject'].some((key) => get(source.tooling.settings, 'helm', key));
  const isDownloaded = source.contents.chart?.tree.origin.download !== undefined;
  return isFolderIn(home, source) || isDownloaded || hasValueFileHere || hasInlineValues;
}

/** Any loose file or outermost kustomization may be applied by hand, or by an app in another repository. */
export const standaloneInputs = ({ looseFiles, outermost }: Inventory): ProducerInput[] => [
  ...looseFiles.map((file): FileInput => ({ kind: 'file', file })),
  ...outermost.map((kustomization): BuildInput => ({ kind: 'build', kustomization, appOverlay: undefined })),
];
