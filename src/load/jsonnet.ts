// What the Jsonnet rules need beyond each source's output.

import type { Source } from '../argocd/application.ts';
import { unique } from '../common/collections.ts';
import { cached } from '../common/memo.ts';
import { unsuppliedImports } from '../jsonnet/bundler.ts';
import { type ImportFault, importFault, isImportFault } from '../jsonnet/import-fault.ts';
import type { Tree } from '../tree/tree.ts';
import type { Model } from './model.ts';
import type { Side } from './options.ts';

export interface JsonnetLookups {
  /** For a plugin's source in a project of jsonnet-bundler: the imports that no listed dependency could supply. */
  readonly pluginImports: ReadonlyMap<Source, readonly ImportFault[]>;
  /** Of the paths in the checkout where a missing import was looked for, those that git ignores. */
  readonly ignoredPaths: ReadonlySet<string>;
}

export async function lookUpJsonnet(
  { workspace, tree: checkout }: Side,
  sources: readonly Source[],
  { outputOf, pluginUses }: Pick<Model, 'outputOf' | 'pluginUses'>,
): Promise<JsonnetLookups> {
  const pluginImports = new Map<Source, readonly ImportFault[]>();
  const byFolder = new Map<Tree, Map<string, Promise<ImportFault[]>>>();
  for (const source of sources) {
    const { folder, tooling } = source;
    const isPlugins = tooling.tool === 'plugin' || pluginUses(source).some(({ kind }) => kind === 'rendered');
    if (folder?.kind !== 'found' || !isPlugins) continue;
    const inTree = cached(byFolder, folder.tree, () => new Map());
    pluginImports.set(source, await cached(inTree, folder.path, () => faultsOfProject(folder.tree, folder.path)));
  }

  const withJsonnet = sources.filter(({ contents }) => contents.directory?.jsonnetFiles.length);
  const faults = unique(withJsonnet.map(outputOf)).flatMap((output) => output?.faults.filter(isImportFault) ?? []);
  const paths = unique(faults.filter(({ tree }) => tree === checkout).flatMap(({ tried }) => tried)).filter(Boolean);
  return { pluginImports, ignoredPaths: paths.length > 0 ? await workspace.ignored(paths) : new Set() };
}

async function faultsOfProject(tree: Tree, folder: string): Promise<ImportFault[]> {
  const doubt = 'no dependency in jsonnetfile.json supplies it, but the plugin may';
  return (await unsuppliedImports(tree, folder)).map((missing) => importFault(missing, tree, doubt));
}
