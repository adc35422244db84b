// Where kustomize looks for the charts that it inflates.
import { isWithin, joinPath } from '../tree/paths.ts';
import { get, getItems, getString, getText, type Node } from '../yaml/node.ts';
import type { Entry, InflatedChart, Kustomization } from './kustomization.ts';
import { builtinKind } from './references.ts';

export function chartsOf({
  tree,
  directory,
  file,
  plugins,
}: Pick<Kustomization, 'tree' | 'directory' | 'file' | 'plugins'>): InflatedChart[] {
  const locate = (node: Node, at: Node, globals: Node | undefined): InflatedChart => {
    const chartHome = getText(globals, 'chartHome');
    const name = getString(node, 'name') || getString(node, 'chartName');
    const home = joinPath(directory, chartHome?.value ?? 'charts');
    const isPinned = getText(node, 'repo') && getText(node, 'version');
    const path = joinPath(home, isPinned ? `${name}-${getString(node, 'version')}/${name}` : name);
    return { node, at, chartHome, home, path, isLocal: tree.lookup(path).kind === 'directory' };
  };
  const listed = (field: string): InflatedChart[] => {
    const list = get(file?.node, field);
    const globals = (chart: Node): Node | undefined => get(file?.node, 'helmGlobals') ?? chart;
    return list ? getItems(list).map((chart) => locate(chart, list, globals(chart))) : [];
  };
  const builtin = plugins.filter(({ object }) => builtinKind(object) === 'HelmChartInflationGenerator');
  return [
    ...listed('helmCharts'),
    ...listed('helmChartInflationGenerator'),
    ...builtin.map(({ entry, object }) => locate(object, entry.node, object)),
  ];
}

/** A chart's values file and the patches are read once the chart is pulled, so they may lie inside it. */
export function afterPulling(charts: readonly InflatedChart[], entry: Entry): Entry {
  const { target, field, role, path } = entry;
  const isReadLate = role === 'patch' || field === 'valuesFile' || field === 'values';
  if (!isReadLate || target.kind !== 'missing' || target.why !== 'absent') return entry;
  const isPulled = charts.some(({ node, isLocal, home, path: folder }) => {
    // Before kustomize 5.3 the folder has no version in its name.
    const folders = [folder, joinPath(home, getString(node, 'name') || getString(node, 'chartName'))];
    const repo = get(node, 'repo') ?? get(node, 'chartRepoUrl');
    return repo && !isLocal && folders.some((one) => isWithin(target.path, one));
  });
  const why = { reason: 'chart-registry', message: `"${path}" lies in a chart that is not pulled` } as const;
  return isPulled ? { ...entry, target: { kind: 'unverified', why } } : entry;
}
