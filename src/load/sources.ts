// Turns a declared app into a loaded one: finds each source's tree, folder and tool, and reads that tool's files.

import type { App, Contents, Revision, Source, SourceFolder, SourceSpec } from '../argocd/application.ts';
import type { GeneratedApp } from '../argocd/appset/apps.ts';
import type { Declaration } from '../argocd/declaration.ts';
import { type DirectoryContents, readDirectory } from '../argocd/source/directory.ts';
import { isDrySource, withoutTools } from '../argocd/source/dry-source.ts';
import { isInRegistry, isPulledByHelm } from '../argocd/source/registry.ts';
import { sourceKeysOf, sourceSpecsOf } from '../argocd/source/spec.ts';
import { detectTool, overridePaths, toolingOf } from '../argocd/source/tool.ts';
import { type LocatedSource, readValueFile, type ValueFile, valueFilesOf } from '../argocd/source/value-files.ts';
import { isPresent } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import { cached } from '../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import { isChart } from '../helm/chart.ts';
import { kustomizationFilesIn } from '../kustomize/file.ts';
import type { KustomizeGraph } from '../kustomize/graph.ts';
import type { Kustomization } from '../kustomize/kustomization.ts';
import { joinPath } from '../tree/paths.ts';
import { readFilesAt } from '../tree/read.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw, toData } from '../yaml/edit.ts';
import { get, getString, isText, type Node } from '../yaml/node.ts';
import { buildEnvironmentOf, readAppSettings, usesEnvironment } from './app-overlay.ts';
import type { AssumedFacts } from './facts.ts';
import type { Locator } from './locator.ts';

const PARTIAL: UnverifiedReason = {
  reason: 'transformer',
  message: 'it is only a part of an Application, and the rest was not loaded',
};

interface LoadedSource extends Pick<Source, 'valueFiles' | 'contents'> {
  readonly source: LocatedSource;
}

/** An app and its sources point at each other, so they are made together. */
function newApp(
  declaration: Declaration | GeneratedApp,
  label: string,
  kubeVersion: string | undefined,
  loaded: readonly LoadedSource[],
): App {
  const sources: Source[] = [];
  // New keys come before each spread, so that V8 gives all apps, and all sources, one shape. That makes every rule faster.
  const app: App = { label, kubeVersion, sources, ...declaration };
  for (const { source, valueFiles, contents } of loaded) sources.push({ valueFiles, contents, ...source, app });
  return app;
}

/** The `.argocd-source` files of an app, in the order that they apply. */
function readOverrideFiles(tree: Tree, folder: string, { name, namespace }: Declaration): Promise<TreeFile[]> {
  const paths = overridePaths(tree, folder, getRaw(name), getRaw(namespace));
  return readFilesAt(tree, paths);
}

export class SourceLoader {
  private readonly directories = new Map<Tree, Map<string, Promise<DirectoryContents>>>();
  private readonly appOverlays = new Map<Kustomization, Map<Node, Promise<Kustomization | undefined>>>();

  constructor(
    private readonly locator: Locator,
    private readonly graph: KustomizeGraph,
    private readonly assumedFacts: AssumedFacts,
    private readonly kubeVersionOf: (app: Declaration) => string | undefined,
  ) {}

  async loadApp(declaration: Declaration | GeneratedApp, label: string): Promise<App> {
    const specs = sourceSpecsOf(declaration.spec, this.sourceKeyOf(declaration));
    // All are located first, since one source's value files may lie in another's repository.
    const located = await Promise.all(specs.map((spec) => this.locate(spec, declaration)));
    const siblings = located.map(({ source }) => source);
    const loaded = await Promise.all(
      located.map(async ({ source, overrideFiles }): Promise<LoadedSource> => {
        const named = valueFilesOf(source, siblings, this.assumedFacts.may);
        const valueFiles = await Promise.all(named.map((valueFile) => this.withDownload(valueFile)));
        const read = await this.contentsOf(source, valueFiles);
        // Every key is spelt out, so that all contents have one shape.
        const { directory, kustomization, appOverlay, chart } = read;
        const yamlFiles = [...overrideFiles, ...(read.yamlFiles ?? [])];
        return { source, valueFiles, contents: { directory, kustomization, appOverlay, chart, yamlFiles } };
      }),
    );
    return newApp(declaration, label, this.kubeVersionOf(declaration), loaded);
  }

  /** Of `sourceHydrator`, `sources` and `source`, the first that is set and that this Argo CD may know. */
  private sourceKeyOf({ spec }: Declaration): string | undefined {
    const keys = sourceKeysOf(spec);
    if (keys.length === 1) return keys[0];
    return keys.find(
      (key) => key === 'source' || this.assumedFacts.may(key === 'sources' ? 'multipleSources' : 'sourceHydrator'),
    );
  }

  private async withDownload(valueFile: ValueFile): Promise<ValueFile> {
    const { outcome } = valueFile;
    if (outcome.kind !== 'url' || !/^https?$/.test(outcome.scheme)) return valueFile;
    return { ...valueFile, outcome: { ...outcome, downloaded: await this.locator.download(outcome.url) } };
  }

  private async locate(
    spec: SourceSpec,
    app: Declaration,
  ): Promise<{ source: LocatedSource; overrideFiles: TreeFile[] }> {
    const revision = await this.revisionOf(spec, app);
    const folder = revision.kind === 'found' ? await this.folderOf(revision.tree, spec) : undefined;
    const found = folder?.kind === 'found' ? folder : undefined;
    const overrideFiles = found ? await readOverrideFiles(found.tree, found.path, app) : [];
    const detected = found && detectTool(found.tree, found.path);
    // Through the API, and in a list of sources, a tool's key counts even when it is empty.
    const keepsZeroKeys =
      app.isCrossplane || (spec.isInList && !this.assumedFacts.may('emptyToolKeysDroppedInSources'));
    const node = isDrySource(spec, app) && this.assumedFacts.prunesDryTools() ? withoutTools(spec.node) : spec.node;
    const tooling = toolingOf(node, overrideFiles, detected, keepsZeroKeys, this.assumedFacts.isToolDisabled);
    return { source: { app, revision, folder, tooling, ...spec }, overrideFiles };
  }

  private async revisionOf(spec: SourceSpec, app: Declaration): Promise<Revision> {
    const { node, repoURL, targetRevision, chart } = spec;
    if (!repoURL && app.isPartial) return { kind: 'unverified', at: node, why: PARTIAL };
    if (chart?.kind === 'unknown') return { kind: 'unverified', at: chart, why: chart.why };
    if (isInRegistry(spec)) return this.locator.charts.locate(spec);
    return this.locator.locate(repoURL, targetRevision, getString(node, 'tagPrefix'));
  }

  private async folderOf(start: Tree, spec: SourceSpec): Promise<SourceFolder | undefined> {
    const { path } = spec;
    if (isPulledByHelm(spec) || (isInRegistry(spec) && !path)) return { kind: 'found', tree: start, path: '' };
    if (path?.kind === 'unknown') return { kind: 'unverified', at: path, why: path.why };
    if (!isText(path)) return undefined;
    const clean = joinPath('', path.value.replace(/^\/+/, ''));
    if (path.value.startsWith('/')) return { kind: 'absolute', tree: start, path: clean };
    const entered = await this.locator.enter(start, clean);
    if (isUnverified(entered)) return { kind: 'unverified', at: path, why: entered };
    const found = entered.tree.lookup(entered.path);
    if (found.kind === 'directory') return { kind: 'found', tree: entered.tree, path: found.path };
    return { kind: found.kind === 'missing' || found.kind === 'submodule' ? 'absent' : found.kind, ...entered };
  }

  private async contentsOf(source: LocatedSource, valueFiles: readonly ValueFile[]): Promise<Contents> {
    const { folder } = source;
    const { tool, settings } = source.tooling;
    const values = await Promise.all(
      valueFiles
        .filter(({ parameter }) => parameter === undefined)
        .map((valueFile) => readValueFile(valueFile.candidates ?? valueFile)),
    );
    const yamlFiles = values.flat().filter(isPresent);
    if (folder?.kind !== 'found') return { yamlFiles };
    const { tree, path } = folder;
    if (tool === 'directory') return { directory: await this.directoryAt(tree, path, get(settings, 'directory')) };
    if (tool === 'helm' && isChart(tree, path)) {
      const chart = await this.locator.charts.chartAt(tree, path);
      return { chart, yamlFiles: [...chart.files, ...yamlFiles] };
    }
    // A plugin whose folder has a kustomization most likely builds it.
    if ((tool !== 'kustomize' && tool !== 'plugin') || kustomizationFilesIn(tree, path).length === 0) return {};
    const kustomization = await this.graph.load(tree, path);
    const written = tool === 'kustomize' ? get(settings, 'kustomize') : undefined;
    return { kustomization, appOverlay: written && (await this.appOverlayAt(kustomization, written, source)) };
  }

  private appOverlayAt(
    kustomization: Kustomization,
    written: Node,
    source: LocatedSource,
  ): Promise<Kustomization | undefined> {
    const load = async (): Promise<Kustomization | undefined> => {
      const settings = readAppSettings(kustomization, written, buildEnvironmentOf(source), this.assumedFacts);
      const isEmpty = settings.node.fields.size + settings.faults.length === 0;
      return isEmpty ? undefined : this.graph.loadAppOverlay(kustomization, settings.node, settings.faults);
    };
    // The apps of a set share their settings, unless those use each app's own environment.
    if (usesEnvironment(written)) return load();
    const ofKustomization = cached(this.appOverlays, kustomization, () => new Map());
    return cached(ofKustomization, written, load);
  }

  private directoryAt(tree: Tree, path: string, settings: Node | undefined): Promise<DirectoryContents> {
    const inTree = cached(this.directories, tree, () => new Map());
    const key = JSON.stringify([path, toData(settings)]);
    return cached(inTree, key, () => readDirectory(tree, path, settings, this.assumedFacts.may));
  }
}
