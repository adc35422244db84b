// What `helm template` would read of a chart.
import { memoize } from '../common/memo.ts';
import { baseName } from '../tree/paths.ts';
import { filesBelow } from '../tree/read.ts';
import { type Chart, loadChart } from './chart.ts';

const MOST_LOCAL_CHARTS = 200;

/** With `file://` dependencies under charts/, as if they were vendored. Helm itself reports one that is left out. */
export const chartFiles = memoize(async (root: Chart): Promise<ReadonlyMap<string, string>> => {
  const files = new Map<string, string>();
  let chartsLeft = MOST_LOCAL_CHARTS;
  const add = async (chart: Chart, prefix: string, chain: readonly string[]): Promise<void> => {
    for (const [relative, path] of filesBelow(chart.tree, chart.path)) files.set(prefix + relative, path);
    for (const { name, isVendored, local } of chart.dependencies) {
      if (isVendored || !local || local.fault || chain.includes(local.path) || chartsLeft-- <= 0) continue;
      await add(await loadChart(chart.tree, local.path), `${prefix}charts/${baseName(name)}/`, [...chain, local.path]);
    }
  };
  await add(root, '', [root.path]);
  return files;
});

/** By its path from the chart's folder. A subchart's templates count too. */
export const isTemplate = (path: string): boolean => /^(charts\/[^/]+\/)*templates\//.test(path);

/** It only defines what other templates include. */
export const isPartialTemplate = (path: string): boolean => isTemplate(path) && baseName(path).startsWith('_');
