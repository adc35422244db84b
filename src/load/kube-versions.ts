// The Kubernetes version of each app's destination, as far as the user states it.

import type { Declaration } from '../argocd/declaration.ts';
import { configuredCluster } from '../argocd/registered.ts';
import { clusterKeyOf, serversByName } from '../argocd/sync/destination.ts';
import { getString } from '../yaml/node.ts';
import type { LoadOptions } from './options.ts';

/** The option wins over the config file, and there a cluster's own version over the one at the top. */
export function kubeVersionsIn({ kubeVersion, config }: LoadOptions): (app: Declaration) => string | undefined {
  const { clusters = [] } = config;
  const stating = clusters.filter((cluster) => getString(cluster, 'kube-version') !== '');
  if (kubeVersion || stating.length === 0) return () => kubeVersion ?? config.kubeVersion;

  const servers = serversByName(clusters.map(configuredCluster));
  const byServer = new Map(
    stating.map((cluster) => [getString(cluster, 'server').replace(/\/+$/, ''), getString(cluster, 'kube-version')]),
  );
  return (app) => {
    const cluster = clusterKeyOf(app, servers);
    // A destination that is not known may be any of them.
    return cluster === undefined ? undefined : (byServer.get(cluster) ?? config.kubeVersion);
  };
}
