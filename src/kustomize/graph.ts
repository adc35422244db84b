// Loads each kustomization once, with all that its entries lead to.

import type { Fault } from '../common/fault.ts';
import { cached } from '../common/memo.ts';
import { isUnverified } from '../common/unverified.ts';
import { whyUnreadable } from '../tree/read.ts';
import type { Tree } from '../tree/tree.ts';
import { getItems, getText, type Mapping, type Node } from '../yaml/node.ts';
import { readYaml } from '../yaml/read.ts';
import { afterPulling, chartsOf, withChartKeysRespelt, withPull } from './charts.ts';
import { kustomizationFilesIn, readKustomizationFile } from './file.ts';
import type { Entry, Kustomization, PluginConfig, Reference } from './kustomization.ts';
import { readObjects } from './objects.ts';
import { referencesOf, referencesOfBuiltin } from './references.ts';
import { type LoaderRoot, type Remotes, resolveEntry } from './resolve.ts';

/** A kustomization file with its own entries resolved, before the plugin configs that it lists are read. */
type Listing = Pick<Kustomization, 'tree' | 'directory' | 'paths' | 'file' | 'unreadable' | 'entries'>;

/**
 * The target of every entry that names one folder. Bases may list each other, so an entry cannot hold a finished
 * kustomization. It holds this, which looks the kustomization up when asked.
 */
class FolderTarget {
  readonly kind = 'directory';

  constructor(
    readonly listing: Promise<Listing>,
    private readonly loaded: ReadonlyMap<FolderTarget, Kustomization>,
  ) {}

  get kustomization(): Kustomization {
    const kustomization = this.loaded.get(this);
    if (!kustomization) throw new Error('A base was read before the graph had loaded it');
    return kustomization;
  }
}

export class KustomizeGraph {
  private readonly folders = new Map<Tree, Map<string, FolderTarget>>();
  private readonly loading = new Map<FolderTarget, Promise<Kustomization>>();
  private readonly loaded = new Map<FolderTarget, Kustomization>();
  /** Those whose bases are loaded too, at every depth. */
  private readonly complete = new Set<FolderTarget>();

  /** `prepare` gets each kustomization that has charts, before anything can build it. */
  constructor(
    private readonly remotes: Remotes,
    private readonly prepare?: (kustomization: Kustomization) => Promise<void>,
  ) {}

  /** The kustomization in a folder that has one. */
  async load(tree: Tree, directory: string): Promise<Kustomization> {
    const folder = this.folderAt(tree, directory);
    await this.loadWithBases([folder]);
    return folder.kustomization;
  }

  /** An Application's `kustomize` settings, which Argo CD writes into the folder's file. */
  async loadAppOverlay(
    { tree, directory }: Kustomization,
    node: Mapping,
    faults: readonly Fault[],
  ): Promise<Kustomization> {
    const file = { at: node, node, faults, isComponent: false, isEmpty: false };
    const entries = (await this.resolve(tree, directory, referencesOf(node))).map(unlessGlob);
    const appOverlay = await this.withPlugins({ tree, directory, paths: [], file, unreadable: undefined, entries });
    await this.loadWithBases(foldersListedBy(appOverlay));
    return appOverlay;
  }

  private async loadWithBases(starts: readonly FolderTarget[]): Promise<void> {
    const isPending = (folder: FolderTarget): boolean => !this.complete.has(folder);
    const reached = new Set(starts.filter(isPending));
    for (const folder of reached) {
      const kustomization = await cached(this.loading, folder, async () => this.withPlugins(await folder.listing));
      this.loaded.set(folder, kustomization);
      for (const base of foldersListedBy(kustomization).filter(isPending)) reached.add(base);
    }
    for (const folder of reached) this.complete.add(folder);
  }

  /** Starts to read the folder's file, so that all the bases of an overlay are read together. */
  private folderAt(tree: Tree, directory: string): FolderTarget {
    const inTree = cached(this.folders, tree, () => new Map());
    return cached(inTree, directory, () => new FolderTarget(this.readListing(tree, directory), this.loaded));
  }

  private async readListing(tree: Tree, directory: string): Promise<Listing> {
    const paths = kustomizationFilesIn(tree, directory);
    const found = tree.lookup(paths[0] ?? '');
    const content = await tree.read(found.kind === 'file' ? found.path : '');
    const unreadable = isUnverified(content) ? content : whyUnreadable(content);
    const file = isUnverified(content) || unreadable ? undefined : readKustomizationFile(content);
    const entries = file ? await this.resolve(tree, directory, referencesOf(file.node)) : [];
    return { tree, directory, paths, file, unreadable, entries };
  }

  private resolve(tree: Tree, directory: string, references: readonly Reference[]): Promise<Entry[]> {
    const root: LoaderRoot = {
      tree,
      directory,
      remotes: this.remotes,
      folderAt: (other, path) => this.folderAt(other, path),
    };
    return Promise.all(references.map((reference) => resolveEntry(root, reference)));
  }

  /** Reads the configs under generators, transformers and validators, which may name more files and charts. */
  private async withPlugins(listing: Listing): Promise<Kustomization> {
    const { tree, directory, paths, file, unreadable } = listing;
    const plugins: PluginConfig[] = [];
    const unknownPlugins: Entry[] = [];
    for (const entry of listing.entries.filter(({ role }) => role === 'plugin')) {
      const objects = await configsBehind(entry, new Set());
      if (objects.includes(undefined)) unknownPlugins.push(entry);
      for (const object of objects) if (object) plugins.push({ entry, object: withChartKeysRespelt(object) });
    }
    const inConfigs = plugins.flatMap(({ object }) => referencesOfBuiltin(object));
    const resolved = [...listing.entries, ...(await this.resolve(tree, directory, inConfigs))];
    const listed = chartsOf({ tree, directory, file, plugins });
    const loaded = {
      tree,
      directory,
      paths,
      file,
      unreadable,
      entries: resolved,
      plugins,
      unknownPlugins,
      charts: listed,
    };
    if (listed.length === 0) return loaded;
    const charts = await Promise.all(listed.map((chart) => withPull(chart, this.remotes)));
    const entries = await Promise.all(resolved.map((entry) => afterPulling(charts, entry)));
    const kustomization = { ...loaded, entries, charts };
    await this.prepare?.(kustomization);
    return kustomization;
  }
}

const foldersListedBy = ({ entries }: Listing): FolderTarget[] =>
  entries.map(({ target }) => target).filter((target) => target instanceof FolderTarget);

/** Undefined stands for configs that are not known. */
async function configsBehind({ target }: Entry, seen: Set<FolderTarget>): Promise<(Node | undefined)[]> {
  if (target.kind === 'file' || target.kind === 'inline') {
    const { objects, problem, invalid } = readObjects(target.kind === 'file' ? readYaml(target.file) : target.yaml);
    return [...objects.map(({ body }) => body()), ...(problem || invalid ? [undefined] : [])];
  }
  if (!(target instanceof FolderTarget) || seen.has(target)) return [undefined];
  seen.add(target);
  const listing = await target.listing;
  if (!onlyLists(listing)) return [undefined];
  return (await Promise.all(listing.entries.map((entry) => configsBehind(entry, seen)))).flat();
}

const EDITING_FIELDS =
  'patches patchesJson6902 replacements namespace namePrefix nameSuffix configMapGenerator secretGenerator'.split(' ');

/** Configs that are edited on their way are not what their files say. */
const onlyLists = ({ file, entries }: Listing): boolean =>
  file !== undefined &&
  !file.problem &&
  entries.every(({ role }) => role === 'resource') &&
  !EDITING_FIELDS.some((field) => getText(file.node, field) ?? getItems(file.node, field)[0]);

/** `kustomize edit add component` expands globs, which a kustomization file never does. */
function unlessGlob(entry: Entry): Entry {
  if (entry.role !== 'component' || entry.remote || entry.target.kind !== 'missing' || !/[*?[]/.test(entry.path))
    return entry;
  const why = { reason: 'transformer', message: `the components that match "${entry.path}" are not loaded` } as const;
  return { ...entry, target: { kind: 'unverified', why } };
}
