// What `helm template` would read of a chart.
import { memoize } from '../common/memo.ts';
import { baseName, joinPath } from '../tree/paths.ts';
import { contentsBelow, type SkippedFolder } from '../tree/read.ts';
import type { Tree } from '../tree/tree.ts';
import { type Chart, isArchiveOf, isChart } from './chart.ts';

/** Where a file of a chart lies. */
export interface ChartFile {
  readonly tree: Tree;
  readonly path: string;
}

/**
 * By their path from the chart's folder, with dependencies under charts/ as `helm dependency build` leaves them: as they
 * are, without building theirs. They are unpacked, so that their templates and schemas can be read like any other.
 */
export const chartFiles = (chart: Chart): ReadonlyMap<string, ChartFile> => listChart(chart).files;

/** By their path from the chart's folder. Argo CD has their files, but `chartFiles` lacks them. */
export const skippedFoldersOf = (chart: Chart): readonly SkippedFolder[] => listChart(chart).skipped;

const listChart = memoize(({ tree, path, dependencies }: Chart) => {
  const files = new Map<string, ChartFile>();
  const skipped: SkippedFolder[] = [];
  const add = (prefix: string, from: Tree, folder: string): void => {
    const contents = contentsBelow(from, folder);
    for (const [name, found] of contents.files) files.set(prefix + name, { tree: from, path: found });
    for (const one of contents.skipped) skipped.push({ ...one, path: prefix + one.path });
  };
  add('', tree, path);
  const added = new Set<Tree>();
  for (const { name, isVendored, local, remote } of dependencies) {
    const folder = `charts/${baseName(name)}`;
    if (local && !local.fault && !isVendored) add(`${folder}/`, tree, local.path);
    const pulled = remote?.pulled;
    // The build replaces archives, and leaves folders alone.
    if (pulled?.status !== 'found' || added.has(pulled.tree) || isChart(tree, joinPath(path, folder))) continue;
    for (const file of files.keys()) if (isArchiveOf(file, folder)) files.delete(file);
    // Two aliases may use two versions of one chart.
    add(files.has(`${folder}/Chart.yaml`) ? `${folder}-${added.size}/` : `${folder}/`, pulled.tree, '');
    added.add(pulled.tree);
  }
  return { files, skipped };
});

/** By its path from the chart's folder. A subchart's templates count too. */
export const isTemplate = (path: string): boolean => /^(charts\/[^/]+\/)*templates\//.test(path);

/** It only defines what other templates include. */
export const isPartialTemplate = (path: string): boolean => isTemplate(path) && baseName(path).startsWith('_');

/** A packed subchart, at any depth. */
export const isArchive = (path: string): boolean => /(^|\/)charts\/[^/]+\.tgz$/.test(path);
