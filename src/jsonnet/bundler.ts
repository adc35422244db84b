// A project of jsonnet-bundler, as Tanka's is. Its plugin downloads vendor/ first, so those files need not be here.

import { isPresent } from '../common/collections.ts';
import { baseName, dirName, isWithin, joinPath } from '../tree/paths.ts';
import { readFileAt, readFilesAt } from '../tree/read.ts';
import type { Tree } from '../tree/tree.ts';
import { getItems, getString, type Node } from '../yaml/node.ts';
import { firstNode } from '../yaml/read.ts';
import { ImportResolver, type JsonnetImport } from './closure.ts';

const MANIFEST = 'jsonnetfile.json';
const LOCK = 'jsonnetfile.lock.json';

/** The folder with the manifest. Tanka looks for it above an environment's own folder too. */
function projectRootOf(tree: Tree, folder: string): string | undefined {
  const has = (directory: string, name: string): boolean => tree.lookup(joinPath(directory, name)).kind === 'file';
  if (!has(folder, 'main.jsonnet')) return has(folder, MANIFEST) ? folder : undefined;
  let root = folder;
  while (root !== '' && !has(root, MANIFEST)) root = dirName(root);
  return has(root, MANIFEST) ? root : undefined;
}

/** The paths below vendor/ that a dependency is installed at: its full one, and the short one of a link. */
function installedPaths(dependency: Node): string[] {
  const remote = getString(dependency, 'source', 'git', 'remote')
    .replace(/^([\w+]+:\/\/)?([^@/]+@)?/, '')
    .replace(/:(\d+\/)?/, '/')
    .replace(/\.git\/?$/, '');
  const full = remote && joinPath(remote, getString(dependency, 'source', 'git', 'subdir'));
  const local = joinPath('', getString(dependency, 'source', 'local', 'directory'));
  return [full, baseName(full), baseName(local), getString(dependency, 'name')].filter(Boolean);
}

/** The imports of the project's own files that lead to no file, and into no dependency that it lists. */
export async function unsuppliedImports(tree: Tree, folder: string): Promise<JsonnetImport[]> {
  const root = projectRootOf(tree, folder);
  if (root === undefined) return [];
  const lists = (await readFilesAt(tree, [joinPath(root, MANIFEST), joinPath(root, LOCK)])).map(firstNode);
  if (!lists.every(isPresent)) return [];
  const installed = lists.flatMap((list) => getItems(list, 'dependencies')).flatMap(installedPaths);

  const vendor = joinPath(root, 'vendor');
  const isEntry = (path: string): boolean =>
    dirName(path) === folder ? path.endsWith('.jsonnet') : baseName(path) === 'main.jsonnet' && isWithin(path, folder);
  const isSupplied = ({ path: { value }, target }: JsonnetImport): boolean => {
    // Tanka itself supplies "tk".
    if (target.kind !== 'missing' || value === 'tk' || value.startsWith('/')) return true;
    return target.tried.some((path) => installed.some((one) => isWithin(path, joinPath(vendor, one))));
  };

  const unsupplied: JsonnetImport[] = [];
  for (const path of tree.files.filter((one) => isEntry(one) && !isWithin(one, vendor))) {
    const file = await readFileAt(tree, path);
    if (!file) continue;
    const own = dirName(path);
    const resolver = new ImportResolver(tree, [own, joinPath(root, 'lib'), joinPath(own, 'vendor'), vendor, root]);
    resolver.addFile(path, file);
    for (const importer of await resolver.resolve()) {
      if (isWithin(importer.file.path, vendor)) continue;
      unsupplied.push(...importer.imports.filter((one) => !isSupplied(one)));
    }
  }
  return unsupplied;
}
