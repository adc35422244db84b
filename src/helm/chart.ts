// A chart in a tree: its metadata, its default values and its dependencies.

import { unique } from '../common/collections.ts';
import { type Span, startOfPath, type TreeFile } from '../common/file.ts';
import { isUnverified } from '../common/unverified.ts';
import { compileGlob } from '../golang/glob.ts';
import { satisfies } from '../golang/semver.ts';
import { baseName, foldersAbove, joinPath } from '../tree/paths.ts';
import { readFileAt } from '../tree/read.ts';
import { unpack } from '../tree/registry/archive.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw } from '../yaml/edit.ts';
import { get, getItems, getString, type Node } from '../yaml/node.ts';
import { firstNode, textOfFile } from '../yaml/read.ts';
import { type DependencySource, pullDependency, type RemoteDependency } from './remote-dependency.ts';

export interface Dependency {
  readonly node: Node;
  readonly name: string;
  readonly isVendored: boolean;
  /** For a `file://` repository: where it leads, and what is wrong there. */
  readonly local?: { readonly path: string; readonly fault?: string; readonly version?: string };
  /** For one in a Helm repository or a registry, when `helm dependency build` would run. */
  readonly remote?: RemoteDependency;
  /** The line of .helmignore that hides from Helm the archive which it has just fetched or packed. */
  readonly hiddenBy?: Span | undefined;
}

export interface Chart {
  readonly tree: Tree;
  readonly path: string;
  /** Chart.yaml and values.yaml, as far as they exist. */
  readonly files: readonly TreeFile[];
  readonly metadata: Node | undefined;
  readonly values: Node | undefined;
  readonly dependencies: readonly Dependency[];
  /** Its lock file, unless Helm would not see one. */
  readonly lock: TreeFile | undefined;
}

export const isChart = (tree: Tree, path: string): boolean => tree.lookup(joinPath(path, 'Chart.yaml')).kind === 'file';

/** What a message calls it. */
export const nameOfChart = ({ tree, path }: Chart): string => path || (tree.origin.download?.name ?? '.');

export const startOfChart = ({ path, tree, metadata }: Chart): Span =>
  metadata ?? startOfPath(joinPath(path, 'Chart.yaml'), tree.origin);

/** The key under which the chart's values hold those of a dependency. */
export const keyOfDependency = ({ node, name }: Dependency): string => getString(node, 'alias') || name;

export const listedDependencies = (metadata: Node | undefined, requirements: Node | undefined): readonly Node[] =>
  getItems(get(metadata, 'dependencies') ?? get(requirements, 'dependencies'));

export async function loadChart(tree: Tree, path: string, source: DependencySource): Promise<Chart> {
  const read = (name: string): Promise<TreeFile | undefined> => readFileAt(tree, joinPath(path, name));
  const [chartFile, valuesFile, requirements] = await Promise.all([
    read('Chart.yaml'),
    read('values.yaml'),
    read('requirements.yaml'),
  ]);
  const metadata = firstNode(chartFile);
  const listed = listedDependencies(metadata, firstNode(requirements));
  const isVendored = listed.length > 0 ? await vendoredIn(tree, joinPath(path, 'charts'), listed) : () => false;
  const lockName = getString(metadata, 'apiVersion') === 'v2' ? 'Chart.lock' : 'requirements.lock';
  const [lockFile, ignoreFile] = listed.length > 0 ? await Promise.all([read(lockName), read('.helmignore')]) : [];
  const lock = ignoredBy(ignoreFile, lockName) ? undefined : lockFile;
  // If one is absent, all are fetched, whatever their conditions say.
  const isBuilt = !listed.every((node) => isVendored(getString(node, 'name')));
  const dependencies = await Promise.all(
    listed.map(async (node): Promise<Dependency> => {
      const name = getString(node, 'name');
      const [local, remote] = await Promise.all([
        locateLocal(tree, path, node),
        isBuilt ? pullDependency(node, firstNode(lock), source) : undefined,
      ]);
      const hiddenBy = ignoredBy(ignoreFile, `charts/${name}-0.0.0.tgz`);
      return { node, name, isVendored: isVendored(name), local, remote, hiddenBy };
    }),
  );
  return {
    tree,
    path,
    files: [chartFile, valuesFile].filter((file) => file !== undefined),
    metadata,
    get values() {
      return firstNode(valuesFile);
    },
    dependencies,
    lock,
  };
}

/** The first pattern of .helmignore that hides a file. Undefined if any pattern is negated, as `!` is not modelled. */
function ignoredBy(ignoreFile: TreeFile | undefined, path: string): Span | undefined {
  const file = ignoreFile && textOfFile(ignoreFile);
  if (!file || /^\s*!/m.test(file.text)) return undefined;
  const line = [...file.text.matchAll(/^[ \t]*([^#\s].*?)\s*$/gm)].find(([, written = '']) => {
    const pattern = written.replace(/\/$/, '');
    const isForFolders = written.endsWith('/');
    const candidates = isForFolders ? foldersAbove(path) : [path, ...foldersAbove(path)];
    const matches = compileGlob(pattern.replace(/^\//, ''), 'match');
    return candidates.some((one) => one !== '' && matches(pattern.includes('/') ? one : baseName(one)));
  });
  return line && { file, start: line.index, end: line.index + line[0].trimEnd().length };
}

/** Helm knows a subchart by the name in its Chart.yaml, whatever its folder or archive is called. */
async function vendoredIn(tree: Tree, path: string, listed: readonly Node[]): Promise<(name: string) => boolean> {
  const folder = tree.lookup(path);
  if (folder.kind !== 'directory') return () => folder.kind === 'submodule';
  const wanted = unique(listed.map((node) => getString(node, 'name')));
  const nameOf = async (child: string): Promise<string | undefined> => {
    const childPath = joinPath(folder.path, child);
    if (!child.endsWith('.tgz')) return getString(firstNode(await readFileAt(tree, `${childPath}/Chart.yaml`)), 'name');
    // Most archives keep the name that Helm gave them, and need not be unpacked.
    const fitting = wanted.filter((name) => isArchiveOf(child, name));
    return fitting.length === 1 ? fitting[0] : nameInArchive(await readFileAt(tree, childPath));
  };
  const names = await Promise.all(tree.children(folder.path).map(async (child) => (await nameOf(child)) || child));
  // An archive that cannot be read is left with its file name.
  return (one) => names.some((name) => name === one || (name.endsWith('.tgz') && name.startsWith(one)));
}

/** Whether a file is named NAME-VERSION.tgz. Only a full version may have a suffix, as api-v2-1.0.0.tgz is not api's. */
export const isArchiveOf = (file: string, name: string): boolean =>
  file.startsWith(name) && /^-v?\d+(\.\d+|\.\d+\.\d+([-+][^/]+)?)?\.tgz$/.test(file.slice(name.length));

function nameInArchive(file: TreeFile | undefined): string | undefined {
  const entries = file && unpack(file.bytes);
  if (!file || !entries || isUnverified(entries)) return undefined;
  const chartFile = entries.find(({ path }) => /^[^/]+\/Chart\.yaml$/.test(path));
  return chartFile && getString(firstNode({ ...file, bytes: chartFile.bytes }), 'name');
}

async function locateLocal(tree: Tree, chart: string, dependency: Node): Promise<Dependency['local']> {
  const relative = /^file:\/\/(?!\/)(.*)$/.exec(getString(dependency, 'repository'))?.[1];
  if (relative === undefined) return undefined;
  const path = joinPath(chart, relative);
  const found = tree.lookup(path);
  if (found.kind === 'submodule' || (found.kind === 'outside' && tree.origin.kind === 'foreign')) return undefined;
  if (found.kind !== 'directory')
    return { path, fault: found.kind === 'outside' ? 'leaves the repository' : 'does not exist' };
  if (!isChart(tree, found.path)) return { path, fault: 'holds no Chart.yaml' };
  const metadata = firstNode(await readFileAt(tree, joinPath(found.path, 'Chart.yaml')));
  const name = getString(metadata, 'name');
  const version = getRaw(metadata, 'version');
  const wanted = getRaw(dependency, 'version');
  if (name && name !== getString(dependency, 'name')) return { path, fault: `holds the chart "${name}"` };
  return {
    path: found.path,
    version,
    fault: wanted && satisfies(version, wanted) === false ? `holds version ${version}, not ${wanted}` : undefined,
  };
}
