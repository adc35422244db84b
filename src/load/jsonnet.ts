// What the Jsonnet rules need beyond each source's output.

import type { Source } from '../argocd/application.ts';
import { unique } from '../common/collections.ts';
import { cached } from '../common/memo.ts';
import { isUnverified } from '../common/unverified.ts';
import { unsuppliedImports } from '../jsonnet/bundler.ts';
import { type ImportFault, importFault } from '../jsonnet/import-fault.ts';
import { jsonnetInputOf } from '../render/jsonnet-input.ts';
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
  pluginUses: Model['pluginUses'],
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

  const inputs = await Promise.all(sources.map(jsonnetInputOf));
  const programs = unique(inputs.flatMap((input) => (input && !isUnverified(input.program) ? input.program : [])));
  const imports = programs
    .filter(({ tree }) => tree === checkout)
    .flatMap(({ modules }) => modules.flatMap((module) => module.imports));
  const missing = imports.filter(({ target }) => target.kind === 'missing');
  const paths = unique(missing.flatMap((one) => importFault(one, checkout).tried)).filter(Boolean);
  return { pluginImports, ignoredPaths: paths.length > 0 ? await workspace.ignored(paths) : new Set() };
}

async function faultsOfProject(tree: Tree, folder: string): Promise<ImportFault[]> {
  const whyUncertain = 'no dependency in jsonnetfile.json supplies it, but the plugin may';
  return (await unsuppliedImports(tree, folder)).map((missing) => importFault(missing, tree, whyUncertain));
}
