// The only loop: producers yield apps, apps reveal trees, and trees hold more producers.

import type { App, Source } from '../argocd/application.ts';
import { expand } from '../argocd/appset/expand.ts';
import { type Declaration, declarationOf, type Manifest, unwrap } from '../argocd/declaration.ts';
import { type Cluster, clustersIn } from '../argocd/registered.ts';
import type { TreeFile } from '../common/file.ts';
import { LIMITS } from '../common/limits.ts';
import { cached } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import type { Helm } from '../helm/run.ts';
import type { Release } from '../helm/values.ts';
import { objectsIn } from '../kube/object.ts';
import type { KustomizeBuilder } from '../kustomize/build.ts';
import { basesOf, type Kustomization } from '../kustomize/kustomization.ts';
import { type ChartOutput, chartOutput, registryOutput, yieldsArgoObjects } from '../render/chart.ts';
import { isKnownChart } from '../render/known-charts.ts';
import { guessedReleases, releaseOfInflated, releaseOfSource } from '../render/releases.ts';
import { isWithin } from '../tree/paths.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw, toData } from '../yaml/edit.ts';
import { get } from '../yaml/node.ts';
import { readYaml } from '../yaml/read.ts';
import type { Assumptions } from './assumptions.ts';
import { type Inventory, isFragment, isOfInterest } from './inventory.ts';
import type { Locator } from './locator.ts';
import { liveProducers, type Producer, readsForeignFiles } from './producer.ts';
import type { SourceLoader } from './sources.ts';

export interface Tools {
  readonly checkout: Tree;
  readonly locator: Locator;
  readonly sources: SourceLoader;
  readonly builder: KustomizeBuilder;
  readonly helm: Helm;
  readonly assumptions: Assumptions;
  /** From the config file, which makes the list complete. */
  readonly clusters: readonly Cluster[] | undefined;
}

type Context0 = Pick<Producer, 'home' | 'depth' | 'referencedFrom'>;

export class Worklist {
  private readonly producers = new Map<object, Map<unknown, Producer>>();
  private readonly all: Producer[] = [];
  private readonly pending: Promise<void>[] = [];
  private renders = 0;

  constructor(private readonly tools: Tools) {}

  async run(inventories: readonly Inventory[]): Promise<Producer[]> {
    const standalone = inventories.flatMap(({ tree, looseFiles, outermost }) => {
      const origin = { home: tree, depth: 0, referencedFrom: undefined };
      return [
        ...looseFiles.map((file) => this.file(file, origin)),
        ...outermost.map((root) => this.build(root, undefined, origin)),
      ];
    });
    await this.drain();
    for (const inventory of inventories) standalone.push(...(await this.unloadedCharts(inventory)));
    await this.drain();
    return liveProducers(standalone, this.all);
  }

  private async drain(): Promise<void> {
    while (this.pending.length > 0) await Promise.all(this.pending.splice(0));
  }

  private async unloadedCharts({ tree, chartFolders, kustomizations }: Inventory): Promise<Producer[]> {
    const { sources } = this.tools;
    const origin = { home: tree, depth: 0, referencedFrom: undefined };
    const charts = await Promise.all(chartFolders.map((path) => sources.chartAt(tree, path)));
    const subcharts = charts.flatMap(({ path, dependencies }) => [
      path ? `${path}/charts` : '\0',
      ...dependencies.flatMap(({ local }) => local?.path ?? []),
    ]);
    const inflated = kustomizations.flatMap((owner) => owner.charts.map((use) => ({ use, owner })));
    const producers: Producer[] = [];
    for (const chart of charts) {
      if (this.producers.has(chart) || !(await yieldsArgoObjects(chart))) continue;
      if (subcharts.some((folder) => isWithin(chart.path, folder))) continue;
      const stated = inflated
        .filter(({ use }) => use.path === chart.path)
        .map(({ use, owner }) => releaseOfInflated(use, owner));
      for (const release of stated.length > 0 ? stated : await guessedReleases(chart))
        producers.push(this.chart(chart, release, true, origin));
    }
    return producers;
  }

  private produce(
    kind: Producer['kind'],
    subject: object,
    variant: unknown,
    origin: Context0,
    make: () => Promise<ChartOutput>,
    components: readonly Kustomization[] = [],
  ): Producer {
    return cached(
      cached(this.producers, subject, () => new Map()),
      variant,
      () => {
        const { home, depth, referencedFrom } = origin;
        const lists = { manifests: [], declarations: [], sets: [], apps: [], unverified: [], unrendered: [] };
        const maps = { children: new Map(), generatorTrees: new Map() };
        const producer: Producer = {
          kind,
          subject,
          components,
          home,
          depth,
          referencedFrom,
          ...lists,
          ...maps,
          setsOfForeignFiles: [],
        };
        const filled = make().then((output) => this.fill(producer, output));
        // The failure is raised where the list is drained, not as an unhandled one before that.
        filled.catch(() => {});
        this.all.push(producer);
        this.pending.push(filled);
        return producer;
      },
    );
  }

  private file(file: TreeFile, origin: Context0): Producer {
    return this.produce('file', file, origin.depth > 0, origin, async () => {
      const manifests = readYaml(file).documents.flatMap(objectsIn).filter(isOfInterest);
      const mark = (manifest: Manifest): Manifest => ({
        ...manifest,
        isPartial: origin.depth === 0 && isFragment(manifest, origin.home, file.path),
      });
      return { manifests: manifests.map(mark), unrendered: [] };
    });
  }

  private build(kustomization: Kustomization, settings: Kustomization | undefined, origin: Context0): Producer {
    const { builder } = this.tools;
    const make = async (): Promise<ChartOutput> => {
      const { resources } = settings ? builder.buildWith(kustomization, settings) : builder.build(kustomization);
      return { manifests: resources, unrendered: [] };
    };
    const components = settings && basesOf(settings).map(({ base }) => base);
    return this.produce('build', kustomization, settings, origin, make, components);
  }

  private chart(chart: Chart, release: Release | UnverifiedReason, isGuess: boolean, origin: Context0): Producer {
    return this.produce('chart', chart, `${isGuess} ${signatureOf(release)}`, origin, () => {
      const isBeyond = origin.depth > LIMITS.appDepth || ++this.renders > LIMITS.helmRenders;
      const message = `charts are nested more than ${LIMITS.appDepth} deep, or rendered more than ${LIMITS.helmRenders} times`;
      return chartOutput(this.tools.helm, chart, isBeyond ? { reason: 'limit', message } : release, isGuess);
    });
  }

  private async fill(producer: Producer, { manifests, unrendered, failure }: ChartOutput): Promise<void> {
    Object.assign(producer, { manifests: manifests.filter(isOfInterest).flatMap(unwrap), unrendered, failure });
    for (const manifest of producer.manifests) {
      const declaration = declarationOf(manifest);
      if (declaration) producer.declarations.push(declaration);
    }
    const declared = await Promise.all(producer.declarations.map((declaration) => this.appsOf(declaration, producer)));
    producer.apps = await Promise.all(declared.flat().map((declaration) => this.loadApp(declaration, producer)));
  }

  private async appsOf(declaration: Declaration, producer: Producer): Promise<readonly Declaration[]> {
    const { kind, spec } = declaration;
    // A set of which nothing is known still counts, as one app that could not be checked.
    if (kind === 'Application' || (kind === 'ApplicationSet' && spec?.kind === 'unknown')) return [declaration];
    if (kind !== 'ApplicationSet') return [];
    const { locator, assumptions, clusters } = this.tools;
    const expansion = await expand(declaration, {
      locate: async (repoURL, targetRevision) => {
        const revision = await locator.locate(repoURL, targetRevision);
        if (revision.kind === 'found') cached(producer.generatorTrees, declaration, () => new Set()).add(revision.tree);
        return revision;
      },
      may: assumptions.may,
      isSwitchedOn: assumptions.isSwitchedOn,
      clusters: () => ({
        known: clusters ?? this.clustersOf(declaration, producer),
        isComplete: clusters !== undefined,
      }),
      unverified: (at, why) => producer.unverified.push({ kind: 'unverified', at, why }),
    });
    producer.sets.push(expansion);
    if (readsForeignFiles(producer, declaration)) producer.setsOfForeignFiles.push(declaration);
    return expansion.apps;
  }

  /** A set sees the Secrets of its own build, else those that belong to no build's sets, and only in its namespace. */
  private clustersOf({ namespace }: Declaration, { kind, manifests }: Producer): readonly Cluster[] {
    const own = kind === 'file' ? [] : clustersIn(manifests);
    const isInReach = (cluster: Cluster): boolean =>
      !cluster.namespace || [cluster.namespace, ''].includes(getRaw(namespace));
    return (own.length > 0 ? own : this.tools.assumptions.clusters()).filter(isInReach);
  }

  private async loadApp(declaration: Declaration & Pick<App, 'set' | 'assumption'>, producer: Producer): Promise<App> {
    const sources: Source[] = [];
    const { name, set, node } = declaration;
    const isWithheld = set && producer.setsOfForeignFiles.includes(set);
    const label = (!isWithheld && getRaw(name)) || getRaw(set?.node ?? node, 'metadata', 'name') || '(unnamed)';
    // The spread comes last, so that V8 gives all apps one shape. That makes every rule faster.
    const app: App = { label, referencedFrom: producer.referencedFrom, sources, ...declaration };
    sources.push(...(await this.tools.sources.sourcesOf(app)));
    for (const source of sources) producer.children.set(source, await this.childrenOf(source, producer));
    return app;
  }

  /** Apps are collected from what is written here. Those of another repository or revision are its own affair. */
  private async childrenOf(source: Source, parent: Producer): Promise<Producer[]> {
    const { folder, contents, valueFiles, tooling } = source;
    const door =
      [source.path, source.repoURL].find((node) => node?.file.origin === parent.home.origin) ?? parent.referencedFrom;
    // An app on the default branch may load the apps of the environment branch that is under review.
    const home = folder?.kind === 'found' && folder.tree === this.tools.checkout ? folder.tree : parent.home;
    const origin = { home, depth: parent.depth + 1, referencedFrom: door };
    const isHome = folder?.kind === 'found' && folder.tree === home;
    if (isHome && contents.directory) {
      const files = contents.directory.files.filter(({ objects }) => objects.some(isOfInterest));
      return files.map(({ file }) => this.file(file, origin));
    }
    if (contents.kustomization) {
      if (isHome) return [this.build(contents.kustomization, contents.settings, origin)];
      if (contents.settings) this.tools.builder.buildWith(contents.kustomization, contents.settings);
    }
    if (source.revision.kind === 'registry' && isKnownChart(getRaw(source.chart))) {
      return [
        this.produce('chart', source, undefined, origin, async () =>
          registryOutput(source, await releaseOfSource(source)),
        ),
      ];
    }
    const hasValuesHere = valueFiles.some(({ outcome }) => outcome.kind === 'found' && outcome.tree === home);
    const hasInlineValues = ['values', 'valuesObject'].some((key) => get(tooling.settings, 'helm', key));
    if (
      !contents.chart ||
      !(isHome || hasValuesHere || hasInlineValues) ||
      !(await yieldsArgoObjects(contents.chart, contents.yamlFiles))
    )
      return [];
    return [this.chart(contents.chart, await releaseOfSource(source), source.app.assumption !== undefined, origin)];
  }
}

function signatureOf(release: Release | UnverifiedReason): string {
  if ('reason' in release) return release.message;
  const { name, namespace, files, inline, parameters } = release;
  const paths = files.map(({ path, origin: place }) => [path, place.commit]);
  return JSON.stringify([
    name,
    namespace,
    paths,
    toData(inline),
    parameters.map((parameter) => [parameter.name, parameter.value.text]),
  ]);
}
