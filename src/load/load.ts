// From one side's tree to the frozen model that the rules read.

import type { App, Source, Unverified } from '../argocd/application.ts';
import { isProviderConfig } from '../argocd/declaration.ts';
import { pluginUse } from '../argocd/install/plugin-use.ts';
import { clustersIn, repositoriesIn } from '../argocd/registered.ts';
import { unique } from '../common/collections.ts';
import { cached, lazy, memoize } from '../common/memo.ts';
import { get } from '../yaml/node.ts';
import { versionsIn } from './assumptions.ts';
import { concernedApps } from './environment.ts';
import { appsInBases, ignoredPathsOf, inflatedChartsOf, privateBasesOf, unlistedFilesOf } from './extras.ts';
import { installsByApp } from './installs.ts';
import type { Model, Reached } from './model.ts';
import { type LoadOptions, runPasses } from './passes.ts';
import type { Producer } from './producer.ts';
import { rootsOf } from './roots.ts';
import { usesOf } from './uses.ts';

export async function loadModel(options: LoadOptions): Promise<Model> {
  const { inventories, producers, builder, loader, facts } = await runPasses(options);
  const [inventory] = inventories;
  const { side, defaultBranch, isOffline } = options;
  const { tree: checkout, workspace } = side;
  const ownUrls = new Map<string, boolean>();
  const isSelf = (url: string): boolean => cached(ownUrls, url, () => workspace.isSelf(url.trim()));
  const own = producers.filter(({ home }) => home === checkout);
  const appsOf = defaultBranch ? concernedApps(producers, checkout) : ({ apps }: Producer): readonly App[] => apps;
  const roots = lazy(() => rootsOf(producers));
  const reached = <T>(list: (producer: Producer) => readonly T[], from: readonly Producer[] = own): Reached<T>[] =>
    from.flatMap((producer) => list(producer).map((item) => ({ referencedFrom: producer.referencedFrom, ...item })));

  const apps = producers.flatMap(appsOf);
  const sources = apps.flatMap((app) => app.sources);
  const manifests = producers.flatMap((producer) => producer.manifests);
  const kustomizations = usesOf(inventory, sources, isSelf);
  for (const { kustomization } of kustomizations) if (kustomization.paths.length > 0) builder.build(kustomization);
  const { installs } = facts;
  const installsOf = installsByApp(installs, options);
  const pluginUses = memoize((source: Source) =>
    installsOf(source.app).map((install) => ({ install, ...pluginUse(source, install) })),
  );
  const children = own.flatMap((producer) => [...producer.children]);
  const applied = unique([...own.filter(({ kind }) => kind !== 'file'), ...children.flatMap(([, loaded]) => loaded)]);
  const unread = inventory.unread.map(({ path, why }): Unverified => {
    return { kind: 'unverified', at: { file: { path, origin: checkout.origin, text: '' }, start: 0, end: 0 }, why };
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
    declarations: reached(({ declarations }) => declarations, producers),
    sets: reached(({ sets }) => sets, producers),
    setsOfForeignFiles: new Set(producers.flatMap((producer) => producer.setsOfForeignFiles)),
    siblingApps: [
      ...own.map(appsOf),
      ...children.filter(([, loaded]) => loaded.length > 1).map(([, loaded]) => loaded.flatMap(appsOf)),
    ],
    rootOf: (declaration) => roots().get(declaration),
    patchedByIgnored: inventory.ignored?.patched ?? new Map(),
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
    providerConfigs: manifests.filter(({ id }) => isProviderConfig(id)).map(({ id }) => id.name),
    appliedPlugins: applied.flatMap((producer) =>
      producer.manifests
        .filter(({ id }) => id.kind === 'ConfigManagementPlugin')
        .map(({ body, at }) => get(body(), 'kind') ?? at),
    ),
    installsOf,
    pluginUses,
    ignoredPaths,
    privateBases,
    unverified: [...reached(({ unverified }) => unverified), ...unread, ...appsInBases(apps, kustomizations)],
    unrendered: reached(({ unrendered }) => unrendered),
    facts,
    isSelf,
    commitOf: (tree) => (tree === checkout ? side.commit : tree.origin.commit),
  };
}
