// What a tree holds before any app is followed: its kustomizations, its charts, and the files that stand by themselves.

import { argoKindOf, isCrossplaneWrapper, isProviderConfig, type Manifest } from '../argocd/declaration.ts';
import { isOperatorResource, isRepoServer } from '../argocd/install/discover.ts';
import { mayRegister } from '../argocd/registered.ts';
import { sourceKeysOf, sourceSpecsOf } from '../argocd/source/spec.ts';
import { unique } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { KUSTOMIZATION_NAMES, kustomizationFilesIn } from '../kustomize/file.ts';
import type { KustomizeGraph } from '../kustomize/graph.ts';
import { basesOf, type Kustomization } from '../kustomize/kustomization.ts';
import { baseName, dirName, joinPath } from '../tree/paths.ts';
import type { Tree } from '../tree/tree.ts';
import { get } from '../yaml/node.ts';
import { textOfFile } from '../yaml/read.ts';
import type { IgnoredFiles } from './ignored.ts';

export interface Inventory {
  readonly tree: Tree;
  readonly kustomizations: readonly Kustomization[];
  /** Those that no other one builds on. Only their results are judged. */
  readonly outermost: readonly Kustomization[];
  /** Every file that some kustomization names. */
  readonly listed: ReadonlySet<string>;
  readonly chartFolders: readonly string[];
  /** Files that may hold something of Argo CD's, and that no kustomization or chart speaks for. */
  readonly looseFiles: readonly TreeFile[];
  readonly unread: readonly { readonly path: string; readonly why: UnverifiedReason }[];
  /** Undefined if the config ignores nothing. */
  readonly ignored: IgnoredFiles | undefined;
}

export const isOfInterest = (manifest: Manifest): boolean => {
  const { id } = manifest;
  if (id.kind === 'ConfigMap' || id.kind === 'ConfigManagementPlugin') return true;
  return (
    argoKindOf(id) !== undefined ||
    isRepoServer(id) ||
    isOperatorResource(id) ||
    mayRegister(manifest) ||
    isProviderConfig(id) ||
    isCrossplaneWrapper(id)
  );
};

/** Whether an object in a file by itself is more likely a patch that nothing lists than a whole one with fields missing. */
export function isFragment({ id, body }: Manifest, tree: Tree, path: string): boolean {
  if (!/^Application(Set)?$/.test(id.kind) || get(body(), 'spec', 'forProvider')) return false;
  const spec = get(body(), 'spec');
  const present = (id.kind === 'Application' ? ['project', 'destination'] : ['generators', 'template']).map((key) =>
    get(spec, key),
  );
  const sources = sourceSpecsOf(spec, sourceKeysOf(spec)[0]);
  const hasSources =
    sources.length > 0 && sources.every((source) => source.repoURL && (source.path ?? source.chart ?? source.ref));
  if (present.every(Boolean) && (hasSources || id.kind !== 'Application')) return false;
  const folders = path.split('/').map((_, index, segments) => segments.slice(0, index).join('/'));
  return !present.some(Boolean) || folders.some((folder) => kustomizationFilesIn(tree, folder).length > 0);
}

const MENTIONS_ARGO = /argoproj\.io|argo-?cd|ConfigManagementPlugin/;

export async function takeInventory(
  tree: Tree,
  graph: KustomizeGraph,
  isIgnored: (path: string) => boolean,
  ignored: IgnoredFiles | undefined,
): Promise<Inventory> {
  const named = (names: readonly string[]): string[] => {
    const paths = tree.files.filter((path) => names.includes(baseName(path)) && tree.lookup(path).kind === 'file');
    return unique(paths.map(dirName));
  };
  const charts = new Set(named(['Chart.yaml']));
  const isTemplate = (path: string): boolean =>
    path.includes('templates/') &&
    [...path.matchAll(/(^|\/)templates\//g)].some(({ index }) => charts.has(path.slice(0, index)));
  const isWanted = (path: string): boolean => !isIgnored(path) && !isTemplate(path);

  const folders = named(KUSTOMIZATION_NAMES).filter((folder) =>
    isWanted(folder ? `${folder}/kustomization.yaml` : 'kustomization.yaml'),
  );
  const kustomizations = await Promise.all(folders.map((folder) => graph.load(tree, folder)));
  const bases = new Set(kustomizations.flatMap(basesOf).map(({ base }) => base));
  const listed = new Set(ignored?.parts);
  for (const { entries, directory } of kustomizations) {
    for (const { target, path } of entries) {
      if (target.kind === 'file') listed.add(target.file.path);
      else if (target.kind === 'unverified') listed.add(joinPath(directory, path));
    }
  }

  const isCandidate = (path: string): boolean =>
    /\.(ya?ml|json)$/.test(path) &&
    !listed.has(path) &&
    tree.kind(path) === 'file' &&
    !KUSTOMIZATION_NAMES.includes(baseName(path)) &&
    isWanted(path);
  const looseFiles: TreeFile[] = [];
  const unread: { path: string; why: UnverifiedReason }[] = [];
  const read = tree.files.filter(isCandidate).map(async (path) => ({ path, file: await tree.read(path) }));
  for (const { path, file } of await Promise.all(read)) {
    if ('reason' in file) unread.push({ path, why: file });
    else if (MENTIONS_ARGO.test(textOfFile(file).text)) looseFiles.push(file);
  }
  // An ignored kustomization is not built, so what it lists has been left to stand by itself.
  for (const path of ignored?.resources ?? []) listed.add(path);
  const outermost = kustomizations.filter((kustomization) => !bases.has(kustomization));
  const chartFolders = [...charts].filter((folder) => isWanted(folder ? `${folder}/Chart.yaml` : 'Chart.yaml'));
  return { tree, kustomizations, outermost, listed, chartFolders, looseFiles, unread, ignored };
}
