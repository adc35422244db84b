import { cached } from '../memo.ts';
import { joinPath } from '../tree/paths.ts';
import type { Tree } from '../tree/tree.ts';
import { get, itemsAt, type Mapping, type Node, stringAt, textAt } from '../yaml/node.ts';
import { readYaml } from '../yaml/read.ts';
import { type KustomizationFile, kustomizationFilesIn, readKustomizationFile } from './file.ts';
import { basesOf, type Entry, type InflatedChart, type Kustomization, type PluginConfig } from './kustomization.ts';
import { readObjects } from './objects.ts';
import { builtinKind, referencesOf, referencesOfBuiltin } from './references.ts';
import { type Remotes, type Root, resolveEntry } from './resolve.ts';

type Draft = { -readonly [Key in keyof Kustomization]: Kustomization[Key] };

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
  private readonly settled = new Set<Kustomization>();

  constructor(private readonly remotes: Remotes) {}

  /** The kustomization in a folder that has one, with all that it leads to. */
  async load(tree: Tree, directory: string): Promise<Kustomization> {
    return this.settle(this.at(tree, directory));
  }

  /** An Application's `kustomize` settings, whose components and patches Argo CD adds to the folder's file. */
  async loadSettings({ tree, directory }: Kustomization, node: Mapping): Promise<Kustomization> {
    const draft = blank(tree, directory, []);
    const file = { at: node, node, rejections: [], isComponent: false, isEmpty: false };
    this.listed.set(draft, this.list(draft, file));
    return this.settle(draft);
  }

  private at(tree: Tree, directory: string): Kustomization {
    return cached(
      cached(this.known, tree, () => new Map()),
      directory,
      () => {
        const draft = blank(tree, directory, kustomizationFilesIn(tree, directory));
        this.listed.set(draft, this.read(draft));
        return draft;
      },
    );
  }

  private rootOf({ tree, directory }: Kustomization): Root {
    return { tree, directory, remotes: this.remotes, kustomizationAt: (other, path) => this.at(other, path) };
  }

  private async read(draft: Draft): Promise<void> {
    const found = draft.tree.lookup(draft.paths[0] ?? '');
    const file = await draft.tree.read(found.kind === 'file' ? found.path : '');
    if ('reason' in file) draft.doubt = file;
    else await this.list(draft, readKustomizationFile(file));
  }

  private async list(draft: Draft, file: KustomizationFile): Promise<void> {
    const root = this.rootOf(draft);
    draft.file = file;
    draft.entries = await Promise.all(referencesOf(file.node).map((reference) => resolveEntry(root, reference)));
  }

  private async finish(draft: Draft): Promise<void> {
    await this.listed.get(draft);
    const plugins: PluginConfig[] = [];
    for (const entry of draft.entries.filter(({ role }) => role === 'plugin')) {
      for (const object of await this.objectsBehind(entry, new Set())) plugins.push({ entry, object });
    }
    const root = this.rootOf(draft);
    const inner = plugins.flatMap(({ object }) => referencesOfBuiltin(object));
    if (inner.length > 0)
      draft.entries = [...draft.entries, ...(await Promise.all(inner.map((path) => resolveEntry(root, path))))];
    draft.plugins = plugins;
    draft.charts = chartsOf(draft);
  }

  private async objectsBehind({ target }: Entry, seen: Set<Kustomization>): Promise<Node[]> {
    if (target.kind === 'file' || target.kind === 'inline') {
      const { objects } = readObjects(target.kind === 'file' ? readYaml(target.file) : target.yaml);
      return objects.flatMap(({ body }) => body() ?? []);
    }
    if (target.kind !== 'directory' || seen.has(target.kustomization)) return [];
    seen.add(target.kustomization);
    await this.listed.get(target.kustomization);
    const { entries } = target.kustomization;
    // Configs that are patched on their way are not what the files say.
    if (entries.some(({ role }) => role !== 'resource') || isPatching(target.kustomization)) return [];
    return (await Promise.all(entries.map((entry) => this.objectsBehind(entry, seen)))).flat();
  }

  private async settle(start: Kustomization): Promise<Kustomization> {
    const reached = new Set(this.settled.has(start) ? [] : [start]);
    for (const kustomization of reached) {
      await cached(this.finished, kustomization, () => this.finish(kustomization));
      for (const { base } of basesOf(kustomization)) if (!this.settled.has(base)) reached.add(base);
    }
    for (const kustomization of reached) this.settled.add(kustomization);
    return start;
  }
}

function blank(tree: Tree, directory: string, paths: readonly string[]): Draft {
  return { tree, directory, paths, file: undefined, doubt: undefined, entries: [], plugins: [], charts: [] };
}

const isPatching = ({ file }: Kustomization): boolean =>
  ['patches', 'patchesJson6902', 'replacements'].some((field) => itemsAt(file?.node, field).length > 0);

function chartsOf({ tree, directory, file, plugins }: Kustomization): InflatedChart[] {
  const locate = (node: Node, at: Node, globals: Node | undefined): InflatedChart => {
    const chartHome = textAt(globals, 'chartHome');
    const name = stringAt(node, 'name') || stringAt(node, 'chartName');
    const home = joinPath(directory, chartHome?.value ?? 'charts');
    const isPinned = textAt(node, 'repo') && textAt(node, 'version');
    const path = joinPath(home, isPinned ? `${name}-${stringAt(node, 'version')}/${name}` : name);
    return { node, at, chartHome, path, isLocal: tree.lookup(path).kind === 'directory' };
  };
  const listed = (field: string): InflatedChart[] => {
    const list = get(file?.node, field);
    const globals = (chart: Node): Node | undefined => get(file?.node, 'helmGlobals') ?? chart;
    return list ? itemsAt(list).map((chart) => locate(chart, list, globals(chart))) : [];
  };
  const builtin = plugins.filter(({ object }) => builtinKind(object) === 'HelmChartInflationGenerator');
  return [
    ...listed('helmCharts'),
    ...listed('helmChartInflationGenerator'),
    ...builtin.map(({ entry, object }) => locate(object, entry.node, object)),
  ];
}
