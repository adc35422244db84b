// What a tree holds before any app is followed: its kustomizations, its charts, and the files that stand by themselves.

import { mapAll } from '../common/async.ts';
import { unique } from '../common/collections.ts';
import { startOfPath, type TreeFile } from '../common/file.ts';
import { isUnverified, type Unverified } from '../common/unverified.ts';
import { KUSTOMIZATION_NAMES } from '../kustomize/file.ts';
import type { KustomizeGraph } from '../kustomize/graph.ts';
import { basesOf, type Kustomization } from '../kustomize/kustomization.ts';
import { baseName, dirName, joinPath } from '../tree/paths.ts';
import type { Tree } from '../tree/tree.ts';
import { textOfFile } from '../yaml/read.ts';
import type { IgnoredFiles } from './ignored.ts';

export interface Inventory {
  readonly tree: Tree;
  readonly kustomizations: readonly Kustomization[];
  /** Those that no other one builds on. Only these are rendered by themselves. */
  readonly outermost: readonly Kustomization[];
  /** Every file that some kustomization names. */
  readonly listed: ReadonlySet<string>;
  readonly chartFolders: readonly string[];
  /** Files that may hold something of Argo CD's, and that no kustomization or chart speaks for. */
  readonly looseFiles: readonly TreeFile[];
  /** Files that would be looked at, but could not be read. */
  readonly unread: readonly Unverified[];
  /** Undefined if the config ignores nothing. */
  readonly ignored: IgnoredFiles | undefined;
}

const MENTIONS_ARGO = /argoproj\.io|argo-?cd|ConfigManagementPlugin/;

export async function takeInventory(
  tree: Tree,
  graph: KustomizeGraph,
  isIgnored: (path: string) => boolean,
  ignored: IgnoredFiles | undefined,
): Promise<Inventory> {
  const allChartFolders = new Set(foldersWith(tree, ['Chart.yaml']));
  const isWanted = (path: string): boolean => !isIgnored(path) && !isChartTemplate(path, allChartFolders);
  const chartFolders = [...allChartFolders].filter((folder) => isWanted(joinPath(folder, 'Chart.yaml')));

  const folders = foldersWith(tree, KUSTOMIZATION_NAMES).filter((folder) =>
    isWanted(joinPath(folder, 'kustomization.yaml')),
  );
  const kustomizations = await mapAll(folders, (folder) => graph.load(tree, folder));
  const bases = new Set(kustomizations.flatMap(basesOf).map(({ base }) => base));
  const outermost = kustomizations.filter((kustomization) => !bases.has(kustomization));

  const spokenFor = new Set([...(ignored?.parts ?? []), ...kustomizations.flatMap(filesNamedBy)]);
  const isLoose = (path: string): boolean =>
    /\.(ya?ml|json)$/.test(path) &&
    !spokenFor.has(path) &&
    tree.kind(path) === 'file' &&
    !KUSTOMIZATION_NAMES.includes(baseName(path)) &&
    isWanted(path);
  const { looseFiles, unread } = await readLooseFiles(tree, tree.files.filter(isLoose));

  // An ignored kustomization is not built, so its resources count as loose above, though they are listed.
  const listed = new Set([...spokenFor, ...(ignored?.resources ?? [])]);
  return { tree, kustomizations, outermost, listed, chartFolders, looseFiles, unread, ignored };
}

function foldersWith(tree: Tree, names: readonly string[]): string[] {
  const paths = tree.files.filter((path) => names.includes(baseName(path)) && tree.lookup(path).kind === 'file');
  return unique(paths.map(dirName));
}

function isChartTemplate(path: string, chartFolders: ReadonlySet<string>): boolean {
  if (!path.includes('templates/')) return false;
  return [...path.matchAll(/(^|\/)templates\//g)].some(({ index }) => chartFolders.has(path.slice(0, index)));
}

function filesNamedBy({ entries, directory }: Kustomization): string[] {
  return entries.flatMap(({ target, path }) => {
    if (target.kind === 'file') return target.file.path;
    return target.kind === 'unverified' ? joinPath(directory, path) : [];
  });
}

async function readLooseFiles(tree: Tree, paths: readonly string[]): Promise<Pick<Inventory, 'looseFiles' | 'unread'>> {
  const looseFiles: TreeFile[] = [];
  const unread: Unverified[] = [];
  const contents = await Promise.all(paths.map(async (path) => ({ path, file: await tree.read(path) })));
  for (const { path, file } of contents) {
    if (isUnverified(file)) unread.push({ at: startOfPath(path, tree.origin), why: file });
    else if (MENTIONS_ARGO.test(textOfFile(file).text)) looseFiles.push(file);
  }
  return { looseFiles, unread };
}
