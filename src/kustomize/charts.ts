// Where kustomize looks for the charts that it inflates.
import { isWithin, joinPath, relativePath } from '../tree/paths.ts';
import { readFileAt } from '../tree/read.ts';
import { type ChartRequest, type ChartSource, notLookedUp } from '../tree/registry/pull.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw, newMapping } from '../yaml/edit.ts';
import { get, getFields, getItems, getString, getText, type Node } from '../yaml/node.ts';
import { hasPlaceholder } from '../yaml/placeholder.ts';
import type { Entry, InflatedChart, Kustomization } from './kustomization.ts';
import { fromLegacyChart } from './legacy-chart.ts';
import { builtinKind } from './references.ts';
import { CHART_GENERATOR } from './schema.ts';

export function chartsOf({
  tree,
  directory,
  file,
  plugins,
}: Pick<Kustomization, 'tree' | 'directory' | 'file' | 'plugins'>): InflatedChart[] {
  const locate = (node: Node, at: Node, globals: Node | undefined): InflatedChart => {
    const chartHome = getText(globals, 'chartHome');
    const name = nameOfEntry(node);
    const home = joinPath(directory, chartHome?.value ?? 'charts');
    const isPinned = getText(node, 'repo') && getText(node, 'version');
    const path = joinPath(home, isPinned ? `${name}-${getString(node, 'version')}/${name}` : name);
    const isLocal = !isNameless(node) && tree.lookup(path).kind === 'directory';
    return { node, at, chartHome, home, path, isLocal };
  };
  const current = get(file?.node, 'helmCharts');
  const legacy = get(file?.node, 'helmChartInflationGenerator');
  // SplitHelmParameters: without helmGlobals, the last chartHome of a legacy entry holds for every chart.
  const globals = get(file?.node, 'helmGlobals') ?? getItems(legacy).findLast((chart) => getText(chart, 'chartHome'));
  const builtin = plugins.filter(({ object }) => builtinKind(object) === 'HelmChartInflationGenerator');
  return [
    ...(current ? getItems(current).map((chart) => locate(chart, current, globals)) : []),
    ...(legacy ? getItems(legacy).map((chart) => locate(fromLegacyChart(chart), legacy, globals)) : []),
    ...builtin.map(({ entry, object }) => locate(object, entry.node, object)),
  ];
}

/** Go matches the keys of a builtin's config in any case. Those of the other builtins are decoded when they run. */
export function withChartKeysRespelt(config: Node): Node {
  if (builtinKind(config) !== 'HelmChartInflationGenerator') return config;
  const properName = (key: string): string => CHART_GENERATOR.fields.get(key.toLowerCase())?.name ?? key;
  return newMapping(config, new Map([...getFields(config)].map(([key, value]) => [properName(key), value])));
}

export function isNameless(chart: Node): boolean {
  const name = get(chart, 'name');
  return chart.kind === 'map' && name?.kind !== 'unknown' && getRaw(name) === '';
}

export const nameOfEntry = (chart: Node): string => getString(chart, 'name');

/** What the tree lacks of a chart that is not pulled: its folder, or else its values.yaml. */
export function absentPathOf({ node, path, isLocal }: InflatedChart, tree: Tree): string | undefined {
  if (!isLocal) return get(node, 'repo') ? undefined : path;
  const defaults = joinPath(path, 'values.yaml');
  return tree.lookup(defaults).kind === 'missing' ? defaults : undefined;
}

/** With what `helm pull` would bring, if kustomize runs it. */
export async function withPull(chart: InflatedChart, source: ChartSource): Promise<InflatedChart> {
  const { node, isLocal } = chart;
  const [repo, name, version] = [getRaw(node, 'repo'), nameOfEntry(node), getRaw(node, 'version')];
  if (isLocal || repo === '') return chart;
  if (name === '' || hasPlaceholder(`${repo} ${name} ${version}`))
    return { ...chart, remote: { pulled: notLookedUp(`${repo} ${name}`, 'it is not named in full') } };
  const inRegistry = /^oci:\/\/(.*)/.exec(repo)?.[1];
  const request: ChartRequest = {
    kind: inRegistry === undefined ? 'index' : 'oci',
    repository: inRegistry ?? repo,
    name,
    version: version || '*',
    resolvedBy: 'helm',
  };
  return { ...chart, remote: { request, pulled: await source.pull(request) } };
}

/** A chart's values file and the patches are read once the chart is pulled, so they may lie inside it. */
export async function afterPulling(charts: readonly InflatedChart[], entry: Entry): Promise<Entry> {
  const { target, field, role, path } = entry;
  const isReadLate = role === 'patch' || field === 'valuesFile' || field === 'values';
  if (!isReadLate || target.kind !== 'missing' || target.why !== 'absent') return entry;
  for (const { node, remote, home, path: versioned } of charts) {
    // Before kustomize 5.3 the folder has no version in its name.
    const folder = [versioned, joinPath(home, nameOfEntry(node))].find((one) => isWithin(target.path, one));
    if (!remote || folder === undefined) continue;
    const { pulled } = remote;
    if (pulled.status === 'found') {
      const file = await readFileAt(pulled.tree, relativePath(folder, target.path));
      return file ? { ...entry, target: { kind: 'file', file, isOutsideRoot: false } } : entry;
    }
    const skipped = pulled.status === 'unverified' ? pulled.why.skipped : undefined;
    const why = { reason: 'chart-registry', message: `"${path}" lies in a chart that is not pulled`, skipped } as const;
    return { ...entry, target: { kind: 'unverified', why } };
  }
  return entry;
}
