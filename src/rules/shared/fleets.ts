// Which apps are known to deploy to one cluster at the same time.
//
// Equal destinations do not tell. A repository often holds the apps of several Argo CDs, each of which calls its own
// cluster https://kubernetes.default.svc, and apps that are alternatives of each other.

import type { App } from '../../argocd/application.ts';
import { IN_CLUSTER } from '../../argocd/registered.ts';
import { groupBy } from '../../common/collections.ts';
import { cached } from '../../common/memo.ts';
import { clusterOf } from '../../load/destinations.ts';
import type { Model } from '../../load/model.ts';
import { type Producer, sourcesOfProducer } from '../../load/producer.ts';
import { dirName } from '../../tree/paths.ts';

export interface Fleet {
  readonly apps: readonly App[];
  /** Nothing here applies them together. They are only files of one folder. */
  readonly isOnlyFolder: boolean;
}

/** One fleet for each root and cluster. A root is a file, build or chart that no app loads, with the apps below it. */
export function fleetsOf(model: Model): Fleet[] {
  const modelApps = new Set(model.apps);
  const isParent = (root: Producer): boolean =>
    sourcesOfProducer(root).some((source) => hasApps(model.childrenOf(source)));
  const roots = model.producers.filter(({ parent, apps }) => !parent && apps.length > 0);
  const entryPoints = groupBy(roots, (root) =>
    root.input.kind === 'file' && !isParent(root) ? dirName(root.input.file.path) : root,
  );
  return [...entryPoints.values()].flatMap((producers) =>
    appsByCluster(producers, model).map((apps) => ({
      apps: [...apps].filter((app) => modelApps.has(app)),
      isOnlyFolder: producers.length > 1,
    })),
  );
}

const hasApps = (producers: readonly Producer[]): boolean => producers.some(({ apps }) => apps.length > 0);

function appsByCluster(roots: readonly Producer[], model: Model): Set<App>[] {
  const clusters = new Map<string, Set<App>>();
  // Child apps belong to the Argo CD on the cluster that their parent deploys them to.
  const pending = [{ producers: roots, host: IN_CLUSTER.server }];
  const hostsSeen = new Map<readonly Producer[], Set<string>>();
  for (const { producers, host } of pending) {
    for (const app of producers.flatMap(({ apps }) => apps)) {
      const written = clusterOf(app, model);
      if (written === undefined) continue;
      const cluster = written === IN_CLUSTER.server ? host : written;
      cached(clusters, cluster, () => new Set()).add(app);
      for (const children of app.sources.map(model.childrenOf)) {
        const hosts = cached(hostsSeen, children, () => new Set());
        if (!hosts.has(cluster)) pending.push({ producers: children, host: cluster });
        hosts.add(cluster);
      }
    }
  }
  return [...clusters.values()];
}
