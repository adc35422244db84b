// The charts that no app loads, each with the values that the config file states or that it most likely gets.

import { groupBy, isPresent, unique } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import type { Unverified } from '../common/unverified.ts';
import type { StatedChart } from '../config/config.ts';
import { type Chart, isChart } from '../helm/chart.ts';
import { mayYieldArgoObjects } from '../render/declaring-templates.ts';
import type { ChartInput } from '../render/input.ts';
import { releaseOfInflated, releaseWith, valueFilesBeside } from '../render/releases.ts';
import { foldersAbove, joinPath } from '../tree/paths.ts';
import { readFileAt } from '../tree/read.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw } from '../yaml/edit.ts';
import { get, getString, type Text } from '../yaml/node.ts';
import { hasPlaceholder } from '../yaml/placeholder.ts';
import type { ChartLocator } from './chart-locator.ts';
import type { Inventory } from './inventory.ts';

export interface UnloadedChart {
  readonly chart: Chart;
  /** The files of values that its releases are made from, whether or not they parse. */
  readonly valueFiles: readonly TreeFile[];
  readonly inputs: readonly ChartInput[];
  readonly mayYieldArgoObjects: boolean;
}

export interface ChartSearch {
  readonly inventory: Inventory;
  readonly stated: readonly StatedChart[];
  readonly locator: ChartLocator;
}

export async function unloadedCharts(
  { inventory, stated, locator }: ChartSearch,
  loaded: ReadonlySet<Chart>,
): Promise<UnloadedChart[]> {
  const { tree, chartFolders, kustomizations } = inventory;
  const charts = await Promise.all(chartFolders.map((path) => locator.chartAt(tree, path)));
  const subchartFolders = new Set(charts.flatMap(subchartFoldersOf));
  const inflated = groupBy(
    kustomizations.flatMap((owner) => owner.charts.map((entry) => ({ entry, owner }))),
    ({ entry }) => entry.path,
  );
  const statedByPath = groupBy(stated, ({ path }) => joinPath('', path.value));

  const describe = async (chart: Chart): Promise<UnloadedChart | undefined> => {
    const declares = await mayYieldArgoObjects(chart);
    const withReleases = (
      releases: ChartInput['release'][],
      { valueFiles, areValuesGuessed }: { valueFiles: TreeFile[]; areValuesGuessed: boolean },
    ): UnloadedChart => ({
      chart,
      valueFiles,
      inputs: releases.map((release) => ({ kind: 'chart', chart, release, areValuesGuessed })),
      mayYieldArgoObjects: declares,
    });

    const entries = statedByPath.get(chart.path);
    if (entries) {
      const readValues = ({ values }: StatedChart) =>
        Promise.all(values.map((name) => readFileAt(tree, pathOfValues(chart.path, name))));
      const complete = (await Promise.all(entries.map(readValues))).filter((files) => files.every(isPresent));
      const releases = complete.map((files) => releaseWith(chart, files));
      return withReleases(releases, { valueFiles: unique(complete.flat()), areValuesGuessed: false });
    }
    const isSubchart = [chart.path, ...foldersAbove(chart.path)].some((folder) => subchartFolders.has(folder));
    if (isSubchart || (!declares && !isInstallable(chart))) return undefined;
    const byKustomize = inflated.get(chart.path);
    if (byKustomize) {
      // A build renders such a chart itself, but too late to find its apps.
      if (!declares) return undefined;
      const releases = byKustomize.map(({ entry, owner }) => releaseOfInflated(entry, owner));
      return withReleases(releases, { valueFiles: [], areValuesGuessed: true });
    }
    const beside = await valueFilesBeside(chart);
    const choices = beside.length > 0 ? beside.map((file) => [file]) : [[]];
    const releases = choices.map((files) => releaseWith(chart, files));
    return withReleases(releases, { valueFiles: beside, areValuesGuessed: true });
  };
  return (await Promise.all(charts.filter((chart) => !loaded.has(chart)).map(describe))).filter(isPresent);
}

const pathOfValues = (chart: string, { value }: Text): string =>
  joinPath(value.startsWith('/') ? '' : chart, value.replace(/^\/+/, ''));

/** Neither a library, nor a pattern from which another tool makes charts. */
const isInstallable = ({ metadata, path }: Chart): boolean =>
  metadata !== undefined &&
  getString(metadata, 'type') !== 'library' &&
  !hasPlaceholder(path + getRaw(metadata, 'name') + getRaw(metadata, 'version')) &&
  get(metadata, 'name')?.kind !== 'map';

function subchartFoldersOf({ path, dependencies }: Chart): string[] {
  const local = dependencies.flatMap((dependency) => dependency.local?.path ?? []);
  // A charts/ folder at the repository's root usually holds charts in their own right.
  return path === '' ? local : [`${path}/charts`, ...local];
}

/** What the config file names and the tree lacks. */
export function missingStatedPaths(tree: Tree, stated: readonly StatedChart[]): Unverified[] {
  const lacking = (at: Text, what: string): Unverified => ({
    at,
    why: { reason: 'helm-values', message: `the config file names "${at.value}", which is no ${what}` },
  });
  return stated.flatMap(({ path, values }) => {
    const folder = joinPath('', path.value);
    if (!isChart(tree, folder)) return [lacking(path, 'chart')];
    return values
      .filter((name) => tree.lookup(pathOfValues(folder, name)).kind !== 'file')
      .map((name) => lacking(name, 'file'));
  });
}
