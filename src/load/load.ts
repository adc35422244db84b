// From one side's tree to the frozen model that the rules read.
import { type App, type Source, tracksBranch, type Undecided } from '../argocd/application.ts';
import { isProviderConfig } from '../argocd/declaration.ts';
import { pluginUse } from '../argocd/install/plugin-use.ts';
import { clustersIn, configuredCluster, repositoriesIn } from '../argocd/registered.ts';
import { isIgnored } from '../config/config.ts';
import type { Helm } from '../helm/run.ts';
import { Builder } from '../kustomize/build.ts';
import { KustomizeGraph } from '../kustomize/graph.ts';
import { memoize, unique } from '../memo.ts';
import { get } from '../yaml/node.ts';
import { Assumptions, type Facts, versionsIn } from './assumptions.ts';
import { STAND_INS } from './charts.ts';
import { ignoredPathsOf, inflatedChartsOf, privateBasesOf, unlistedFilesOf } from './extras.ts';
import { findInstalls, installsByApp, type Overrides } from './installs.ts';
import { type Inventory, takeInventory } from './inventory.ts';
import { Locator, type Side } from './locator.ts';
import type { Model, Reached } from './model.ts';
import type { Producer } from './producer.ts';
import { SourceLoader } from './sources.ts';
import { usesOf } from './uses.ts';
import { Worklist } from './worklist.ts';

export interface LoadOptions extends Overrides {
  readonly side: Side;
  readonly helm: Helm;
  readonly isOffline: boolean;
  readonly defaultBranch: Model['defaultBranch'];
  /** A good first guess, such as the other side's. */
  readonly facts?: Facts;
}

interface Pass {
  readonly inventory: Inventory;
  readonly producers: readonly Producer[];
  readonly builder: Builder;
  readonly loader: SourceLoader;
  readonly facts: Facts;
}

const MOST_PASSES = 3;

export async function loadModel(options: LoadOptions): Promise<Model> {
  let facts = options.facts ?? { installs: findInstalls([], options), clusters: [], isBranchTracked: false };
  for (let count = 1; ; count++) {
    const assumptions = new Assumptions(facts);
    const pass = await runPass(options, assumptions);
    if (count === MOST_PASSES || assumptions.holdUnder(pass.facts)) return finish(pass, options);
    facts = pass.facts;
  }
}

async function runPass(options: LoadOptions, assumptions: Assumptions): Promise<Pass> {
  const { side, config, helm, defaultBranch } = options;
  const locator = new Locator(side, assumptions);
  const graph = new KustomizeGraph(locator);
  const builder = new Builder(STAND_INS);
  const loader = new SourceLoader(locator, graph, assumptions);
  const survey = (tree: Inventory['tree']): Promise<Inventory> =>
    takeInventory(tree, graph, (path) => isIgnored(config, path));
  const [inventory, other] = await Promise.all([survey(side.tree), defaultBranch && survey(defaultBranch.tree)]);
  const configured = config.clusters?.map(configuredCluster);
  const worklist = new Worklist({ locator, sources: loader, builder, helm, assumptions, clusters: configured });
  const producers = await worklist.run(other ? [inventory, other] : [inventory]);
  const tracks = ({ sources }: App): boolean =>
    sources.some((source) => tracksBranch(source, side.branch, side.workspace.isSelf));
  const facts = {
    installs: findInstalls(producers, options),
    clusters:
      configured ??
      clustersIn(
        producers
          .filter(({ kind, sets }) => kind === 'file' || sets.length === 0)
          .flatMap(({ manifests }) => manifests),
      ),
    isBranchTracked: producers.some(({ apps }) => apps.some(tracks)),
  };
  return { inventory, producers, builder, loader, facts };
}

async function finish({ inventory, producers, builder, loader, facts }: Pass, options: LoadOptions): Promise<Model> {
  const { side, defaultBranch, isOffline } = options;
  const { tree: checkout, workspace } = side;
  const isSelf = (url: string): boolean => workspace.isSelf(url.trim());
  const own = producers.filter(({ home }) => home === checkout);
  // Of the default branch's apps, a change to another branch concerns only those that track it.
  const tracksCheckout = ({ sources }: App): boolean =>
    sources.some(({ revision }) => revision.kind === 'found' && revision.tree === checkout);
  const appsOf = ({ home, apps }: Producer): readonly App[] => (home === checkout ? apps : apps.filter(tracksCheckout));
  const reached = <T>(list: (producer: Producer) => readonly T[], from = own): Reached<T>[] =>
    from.flatMap((producer) => list(producer).map((item) => ({ ...item, via: producer.via })));

  const apps = producers.flatMap(appsOf);
  const sources = apps.flatMap((app) => app.sources);
  const manifests = producers.flatMap((producer) => producer.manifests);
  const kustomizations = usesOf(checkout, inventory.kustomizations, sources, isSelf);
  for (const { kustomization } of kustomizations) if (kustomization.paths.length > 0) builder.build(kustomization);
  const { installs } = facts;
  const installsOf = installsByApp(installs, options);
  const pluginUses = memoize((source: Source) =>
    installsOf(source.app).map((install) => ({ ...pluginUse(source, install), install })),
  );
  const children = own.flatMap((producer) => [...producer.children]);
  const applied = unique([...own.filter(({ kind }) => kind !== 'file'), ...children.flatMap(([, loaded]) => loaded)]);
  const unread = inventory.unread.map(({ path, doubt }): Undecided => {
    return { kind: 'unverified', at: { file: { path, place: checkout.place, text: '' }, start: 0, end: 0 }, doubt };
  });
  const [ignoredPaths, privateBases, inflatedCharts, unlistedFiles] = await Promise.all([
    ignoredPathsOf(workspace, checkout, kustomizations, sources),
    privateBasesOf(workspace, { kustomizations, pluginUses }, isOffline),
    inflatedChartsOf(kustomizations, loader),
    unlistedFilesOf(inventory, sources),
  ]);

  return {
    checkout,
    defaultBranch,
    apps,
    sources,
    declarations: reached(({ declarations }) => declarations, [...producers]),
    sets: reached(({ sets }) => sets, [...producers]),
    families: [
      ...own.map(appsOf),
      ...children.filter(([, loaded]) => loaded.length > 1).map(([, loaded]) => loaded.flatMap(appsOf)),
    ],
    kustomizations,
    builds: builder.builds,
    inflatedCharts,
    unlistedFiles,
    looseFiles: inventory.looseFiles,
    renderFailures: children.flatMap(([source, loaded]) =>
      loaded.flatMap(({ failure }) => (failure ? [{ source, failure }] : [])),
    ),
    installs,
    versions: versionsIn(facts),
    clusters: [...facts.clusters, ...clustersIn(manifests)],
    repositories: repositoriesIn(manifests),
    providerConfigs: manifests.filter(({ head }) => isProviderConfig(head)).map(({ head }) => head.name),
    appliedPlugins: applied.flatMap((producer) =>
      producer.manifests
        .filter(({ head }) => head.kind === 'ConfigManagementPlugin')
        .map(({ body, at }) => get(body(), 'kind') ?? at),
    ),
    installsOf,
    pluginUses,
    ignoredPaths,
    privateBases,
    unverified: [...reached(({ unverified }) => unverified), ...unread],
    unrendered: reached(({ unrendered }) => unrendered),
    facts,
    isSelf,
    commitOf: (tree) => (tree === checkout ? side.commit : tree.place.commit),
  };
}
