// Resolves an app's sources, and loads what their tools would read.

import type { App, Contents, Revision, Source, SourceFolder, SourceSpec } from '../argocd/application.ts';
import { type DirectoryContents, readManifestFile, SKIP_MARKER, selectFiles } from '../argocd/source/directory.ts';
import { isDrySource, withoutTools } from '../argocd/source/dry-source.ts';
import { sourceKeysOf, sourceSpecsOf } from '../argocd/source/spec.ts';
import { detectTool, overridePaths, toolingOf } from '../argocd/source/tool.ts';
import { type LocatedSource, readValueFile, type ValueFile, valueFilesOf } from '../argocd/source/value-files.ts';
import { isPresent } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import { cached } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { type Chart, isChart, loadChart } from '../helm/chart.ts';
import { kustomizationFilesIn } from '../kustomize/file.ts';
import type { KustomizeGraph } from '../kustomize/graph.ts';
import type { Kustomization } from '../kustomize/kustomization.ts';
import { joinPath } from '../tree/paths.ts';
import { readFileAt } from '../tree/read.ts';
import type { Tree } from '../tree/tree.ts';
import { compose, getRaw, newSequence, toData, unknownIn } from '../yaml/edit.ts';
import { get, getString, getTexts, isText, isTrue, type Node } from '../yaml/node.ts';
import { textOfFile } from '../yaml/read.ts';
import type { Assumptions } from './assumptions.ts';
import type { Locator } from './locator.ts';

const PARTIAL: UnverifiedReason = {
  reason: 'transformer',
  message: 'it is only a part of an Application, and the rest was not loaded',
};

export class SourceLoader {
  private readonly directories = new Map<Tree, Map<string, Promise<DirectoryContents>>>();
  private readonly charts = new Map<Tree, Map<string, Promise<Chart>>>();
  private readonly settings = new Map<Kustomization, Map<Node, Promise<Kustomization | undefined>>>();

  constructor(
    private readonly locator: Locator,
    private readonly graph: KustomizeGraph,
    private readonly assumptions: Assumptions,
  ) {}

  async sourcesOf(app: App): Promise<Source[]> {
    const { may } = this.assumptions;
    const keys = sourceKeysOf(app.spec);
    const isRead = (key: string): boolean =>
      keys.length === 1 || key === 'source' || may(key === 'sources' ? 'multipleSources' : 'sourceHydrator');
    const located = await Promise.all(sourceSpecsOf(app.spec, keys.find(isRead)).map((spec) => this.locate(spec, app)));
    return Promise.all(
      located.map(async ({ source, overrides }) => {
        const valueFiles = valueFilesOf(
          source,
          located.map((sibling) => sibling.source),
          may,
        );

        const { directory, kustomization, settings, chart, yamlFiles = [] } = await this.contentsOf(source, valueFiles);
        const contents = { directory, kustomization, settings, chart, yamlFiles: [...overrides, ...yamlFiles] };
        return { valueFiles, contents, ...source };
      }),
    );
  }

  chartAt(tree: Tree, path: string): Promise<Chart> {
    return cached(
      cached(this.charts, tree, () => new Map()),
      path,
      () => loadChart(tree, path),
    );
  }

  private async locate(spec: SourceSpec, app: App): Promise<{ source: LocatedSource; overrides: TreeFile[] }> {
    const revision = await this.revisionOf(spec, app);
    const folder = revision.kind === 'found' ? await this.folderOf(revision.tree, spec.path) : undefined;
    const found = folder?.kind === 'found' ? folder : undefined;
    const paths = found ? overridePaths(found.tree, found.path, getRaw(app.name), getRaw(app.namespace)) : [];
    const overrides = found
      ? (await Promise.all(paths.map((path) => readFileAt(found.tree, path)))).filter(isPresent)
      : [];
    const detected = found && detectTool(found.tree, found.path);
    // Through the API, and in a list of sources, a tool's key counts even when it is empty.
    const keepsZeroKeys = app.isCrossplane || (spec.isInList && !this.assumptions.may('emptyToolKeysDroppedInSources'));
    const node = isDrySource(spec, app) && this.assumptions.prunesDryTools() ? withoutTools(spec.node) : spec.node;
    const tooling = toolingOf(node, overrides, detected, keepsZeroKeys, this.assumptions.isToolDisabled);
    // The spread comes last, so that V8 gives all sources one shape.
    return { source: { app, revision, folder, tooling, ...spec }, overrides };
  }

  private async revisionOf({ node, repoURL, targetRevision, chart }: SourceSpec, app: App): Promise<Revision> {
    if (!repoURL && app.isPartial) return { kind: 'unverified', at: node, why: PARTIAL };
    if (chart?.kind === 'unknown') return { kind: 'unverified', at: chart, why: chart.why };
    if (chart && repoURL) return { kind: 'registry' };
    return this.locator.locate(repoURL, targetRevision, getString(node, 'tagPrefix'));
  }

  private async folderOf(start: Tree, path: Node | undefined): Promise<SourceFolder | undefined> {
    if (path?.kind === 'unknown') return { kind: 'unverified', at: path, why: path.why };
    if (!isText(path)) return undefined;
    const clean = joinPath('', path.value.replace(/^\/+/, ''));
    if (path.value.startsWith('/')) return { kind: 'absolute', tree: start, path: clean };
    const entered = await this.locator.enter(start, clean);
    if ('reason' in entered) return { kind: 'unverified', at: path, why: entered };
    const found = entered.tree.lookup(entered.path);
    if (found.kind === 'directory') return { kind: 'found', tree: entered.tree, path: found.path };
    return { kind: found.kind === 'missing' || found.kind === 'submodule' ? 'absent' : found.kind, ...entered };
  }

  private async contentsOf(
    { folder, tooling: { tool, settings } }: LocatedSource,
    valueFiles: readonly ValueFile[],
  ): Promise<Contents> {
    const values = await Promise.all(
      valueFiles.filter(({ parameter }) => parameter === undefined).flatMap(readValueFile),
    );
    const yamlFiles = values.filter(isPresent);
    if (folder?.kind !== 'found') return { yamlFiles };
    const { tree, path } = folder;
    if (tool === 'directory') return { directory: await this.directoryAt(tree, path, get(settings, 'directory')) };
    if (tool === 'helm' && isChart(tree, path)) {
      const chart = await this.chartAt(tree, path);
      return { chart, yamlFiles: [...chart.files, ...yamlFiles] };
    }
    if ((tool !== 'kustomize' && tool !== 'plugin') || kustomizationFilesIn(tree, path).length === 0) return {};
    const kustomization = await this.graph.load(tree, path);
    const own = tool === 'kustomize' ? get(settings, 'kustomize') : undefined;
    const loaded =
      own &&
      cached(
        cached(this.settings, kustomization, () => new Map()),
        own,
        () => this.settingsOf(kustomization, own),
      );
    return { kustomization, settings: await loaded };
  }

  private directoryAt(tree: Tree, path: string, settings: Node | undefined): Promise<DirectoryContents> {
    return cached(
      cached(this.directories, tree, () => new Map()),
      JSON.stringify([path, toData(settings)]),
      async () => {
        const unknown = ['recurse', 'include', 'exclude'].map((key) => unknownIn(get(settings, key))).find(Boolean);
        if (unknown) return { files: [], unread: [unknown.why] };
        const { paths, submodules } = selectFiles(tree, path, settings);
        const unread: UnverifiedReason[] = submodules.map((name) => ({
          reason: 'submodule',
          message: `the files in the submodule ${name} are not read`,
        }));
        if (paths.some((name) => name.endsWith('.jsonnet')))
          unread.push({ reason: 'jsonnet', message: `the Jsonnet in "${path}" is not evaluated` });
        const files: TreeFile[] = [];
        for (const file of await Promise.all(
          paths.filter((name) => !name.endsWith('.jsonnet')).map((name) => tree.read(name)),
        )) {
          if ('reason' in file) unread.push(file);
          else if (!textOfFile(file).text.includes(SKIP_MARKER) || !this.assumptions.may('skipFileRendering'))
            files.push(file);
        }
        return { files: files.map(readManifestFile), unread };
      },
    );
  }

  /** The settings that Argo CD writes into the kustomization before it builds it. */
  private async settingsOf(kustomization: Kustomization, settings: Node): Promise<Kustomization | undefined> {
    const { tree, directory } = kustomization;
    const { may } = this.assumptions;
    const parts = Object.fromEntries(
      ['namePrefix', 'nameSuffix', 'namespace', 'commonLabels', 'patches'].map((key) => [key, get(settings, key)]),
    );
    const listed = getTexts(settings, 'components').filter(() => may('kustomizeComponents'));
    const dropsMissing = isTrue(settings, 'ignoreMissingComponents') && may('ignoreMissingComponents');
    const components = listed.filter(
      ({ value }) => !dropsMissing || /^(file|directory)$/.test(tree.lookup(joinPath(directory, value)).kind),
    );
    const node = compose(settings, {
      ...parts,
      components: components.length > 0 ? newSequence(settings, components) : undefined,
    });
    return node.fields.size > 0 ? this.graph.loadSettings(kustomization, node) : undefined;
  }
}
