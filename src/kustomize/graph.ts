import { cached } from '../common/memo.ts';
import { whyUnreadable } from '../tree/read.ts';
import type { Tree } from '../tree/tree.ts';
import { getItems, getText, type Mapping, type Node } from '../yaml/node.ts';
import { readYaml } from '../yaml/read.ts';
import { afterPulling, chartsOf } from './charts.ts';
import { type KustomizationFile, kustomizationFilesIn, readKustomizationFile } from './file.ts';
import { basesOf, type Entry, type Kustomization, type PluginConfig } from './kustomization.ts';
import { readObjects } from './objects.ts';
import { referencesOf, referencesOfBuiltin } from './references.ts';
import { type LoaderRoot, type Remotes, resolveEntry } from './resolve.ts';

type MutableKustomization = { -readonly [Key in keyof Kustomization]: Kustomization[Key] };

/**
 * Loads each kustomization once. One is handed out empty and filled in afterwards, so that bases which list
 * each other never wait on each other.
 */
export class KustomizeGraph {
  private readonly known = new Map<Tree, Map<string, Kustomization>>();
  /** Its own entries are resolved. */
  private readonly listed = new Map<Kustomization, Promise<void>>();
  /** The paths inside its plugin configs are resolved too. */
  private readonly finished = new Map<Kustomization, Promise<void>>();
  private readonly complete = new Set<Kustomization>();

  constructor(private readonly remotes: Remotes) {}

  /** The kustomization in a folder that has one, with all that it leads to. */
  async load(tree: Tree, directory: string): Promise<Kustomization> {
    return this.loadBases(this.at(tree, directory));
  }

  /** An Application's `kustomize` settings, whose components and patches Argo CD adds to the folder's file. */
  async loadSettings({ tree, directory }: Kustomization, node: Mapping): Promise<Kustomization> {
    const diagnostic = blank(tree, directory, []);
    const file = { at: node, node, faults: [], isComponent: false, isEmpty: false };
    await this.list(diagnostic, file);
    diagnostic.entries = diagnostic.entries.map(unlessGlob);
    return this.loadBases(diagnostic);
  }

  private at(tree: Tree, directory: string): Kustomization {
    return cached(
      cached(this.known, tree, () => new Map()),
      directory,
      () => {
        const diagnostic = blank(tree, directory, kustomizationFilesIn(tree, directory));
        this.listed.set(diagnostic, this.read(diagnostic));
        return diagnostic;
      },
    );
  }

  private rootOf({ tree, directory }: Kustomization): LoaderRoot {
    return { tree, directory, remotes: this.remotes, kustomizationAt: (other, path) => this.at(other, path) };
  }

  private async read(diagnostic: MutableKustomization): Promise<void> {
    const found = diagnostic.tree.lookup(diagnostic.paths[0] ?? '');
    const file = await diagnostic.tree.read(found.kind === 'file' ? found.path : '');
    diagnostic.unreadable = 'reason' in file ? file : whyUnreadable(file);
    if (!('reason' in file || diagnostic.unreadable)) await this.list(diagnostic, readKustomizationFile(file));
  }

  private async list(diagnostic: MutableKustomization, file: KustomizationFile): Promise<void> {
    const root = this.rootOf(diagnostic);
    diagnostic.file = file;
    diagnostic.entries = await Promise.all(referencesOf(file.node).map((reference) => resolveEntry(root, reference)));
  }

  private async finish(diagnostic: MutableKustomization): Promise<void> {
    await this.listed.get(diagnostic);
    const plugins: PluginConfig[] = [];
    const unknown = new Set<Entry>();
    for (const entry of diagnostic.entries.filter(({ role }) => role === 'plugin')) {
      const objects = await this.objectsBehind(entry, new Set());
      if (objects.includes(undefined)) unknown.add(entry);
      for (const object of objects) if (object) plugins.push({ entry, object });
    }
    const root = this.rootOf(diagnostic);
    const inner = plugins.flatMap(({ object }) => referencesOfBuiltin(object));
    if (inner.length > 0)
      diagnostic.entries = [
        ...diagnostic.entries,
        ...(await Promise.all(inner.map((path) => resolveEntry(root, path)))),
      ];
    diagnostic.plugins = plugins;
    diagnostic.unknownPlugins = [...unknown];
    diagnostic.charts = chartsOf(diagnostic);
    if (diagnostic.charts.length > 0)
      diagnostic.entries = diagnostic.entries.map((entry) => afterPulling(diagnostic.charts, entry));
  }

  /** Undefined stands for configs that are not known. */
  private async objectsBehind({ target }: Entry, seen: Set<Kustomization>): Promise<(Node | undefined)[]> {
    if (target.kind === 'file' || target.kind === 'inline') {
      const { objects, problem, invalid } = readObjects(target.kind === 'file' ? readYaml(target.file) : target.yaml);
      return [...objects.map(({ body }) => body()), ...(problem || invalid ? [undefined] : [])];
    }
    if (target.kind !== 'directory' || seen.has(target.kustomization)) return [undefined];
    seen.add(target.kustomization);
    await this.listed.get(target.kustomization);
    if (!onlyLists(target.kustomization)) return [undefined];
    return (await Promise.all(target.kustomization.entries.map((entry) => this.objectsBehind(entry, seen)))).flat();
  }

  private async loadBases(start: Kustomization): Promise<Kustomization> {
    const reached = new Set(this.complete.has(start) ? [] : [start]);
    for (const kustomization of reached) {
      await cached(this.finished, kustomization, () => this.finish(kustomization));
      for (const { base } of basesOf(kustomization)) if (!this.complete.has(base)) reached.add(base);
    }
    for (const kustomization of reached) this.complete.add(kustomization);
    return start;
  }
}

function blank(tree: Tree, directory: string, paths: readonly string[]): MutableKustomization {
  return {
    tree,
    directory,
    paths,
    file: undefined,
    unreadable: undefined,
    entries: [],
    plugins: [],
    unknownPlugins: [],
    charts: [],
  };
}

const EDITING_FIELDS =
  'patches patchesJson6902 replacements namespace namePrefix nameSuffix configMapGenerator secretGenerator'.split(' ');

/** Configs that are edited on their way are not what their files say. */
const onlyLists = ({ file, entries }: Kustomization): boolean =>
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
