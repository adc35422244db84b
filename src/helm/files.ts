// What `helm template` would read of a chart.
import { memoize } from '../common/memo.ts';
import { baseName } from '../tree/paths.ts';
import { filesBelow } from '../tree/read.ts';
import type { Chart } from './chart.ts';

/**
 * With `file://` dependencies under charts/, as `helm dependency build` packs them: as they are, without building theirs.
 * Helm itself reports one that is left out.
 */
export const chartFiles = memoize(async ({ tree, path, dependencies }: Chart): Promise<ReadonlyMap<string, string>> => {
  const files = filesBelow(tree, path);
  for (const { name, isVendored, local } of dependencies) {
    if (isVendored || !local || local.fault) continue;
    for (const [relative, file] of filesBelow(tree, local.path))
      files.set(`charts/${baseName(name)}/${relative}`, file);
  }
  return files;
});

/** By its path from the chart's folder. A subchart's templates count too. */
export const isTemplate = (path: string): boolean => /^(charts\/[^/]+\/)*templates\//.test(path);

/** It only defines what other templates include. */
export const isPartialTemplate = (path: string): boolean => isTemplate(path) && baseName(path).startsWith('_');
