// What a project's destinations say of a cluster and a namespace.

import type { Declaration } from '../../argocd/declaration.ts';
import { type Destination, Destinations, isPermitted, type Permission } from '../../argocd/project.ts';
import { IN_CLUSTER } from '../../argocd/registered.ts';
import { hasFeature, type Version } from '../../argocd/version.ts';
import { groupBy } from '../../common/collections.ts';
import { lazy, memoize } from '../../common/memo.ts';
import type { Model } from '../../load/model.ts';
import { getRaw } from '../../yaml/edit.ts';
import { getItems, getString, type Node } from '../../yaml/node.ts';
import { keepsDefaultList } from './projects.ts';

export const readDestination = (node: Node | undefined): Destination => ({
  server: getString(node, 'server'),
  name: getString(node, 'name'),
  namespace: getString(node, 'namespace'),
});

/** Each project's list, and the same with any namespace allowed, which tells whether the cluster is at fault. */
export const destinationListsIn = memoize((model: Model) =>
  memoize((project: Declaration) => {
    // A cluster whose Secret names the project is added to its list.
    const scoped = model.clusters.filter((cluster) => cluster.project === getRaw(project.name));
    const entries = [
      ...(keepsDefaultList(project, 'destinations') ? [{ server: '*', name: '', namespace: '*' }] : []),
      ...getItems(project.spec, 'destinations').map(readDestination),
      ...scoped.map(({ server }) => ({ server, name: '', namespace: '*' })),
    ];
    return {
      whole: new Destinations(entries),
      anyNamespace: lazy(() => new Destinations(entries.map((entry) => ({ ...entry, namespace: '*' })))),
    };
  }),
);

const knownClusters = memoize(({ clusters }: Model) => ({
  server: groupBy([...clusters, IN_CLUSTER], ({ server }) => server),
  name: groupBy([...clusters, IN_CLUSTER], ({ name }) => name),
}));

export interface Answers {
  readonly permissions: readonly Permission[];
  /** The app names its cluster in one way, the project in the other, and only the cluster list could tell. */
  readonly dependsOnCluster: boolean;
}

export function destinationAnswersOf(
  list: Destinations,
  written: Destination,
  version: Version,
  model: Model,
): Answers {
  const [given, other] = written.server ? (['server', 'name'] as const) : (['name', 'server'] as const);
  if (other === 'name' && !hasFeature(version, 'serverResolvesToName'))
    return { permissions: [list.permits(written, version)], dependsOnCluster: false };
  const known = knownClusters(model)[given].get(written[given]);
  if (known) {
    const permissions = known.map((cluster) => list.permits({ ...written, [other]: cluster[other] }, version));
    return { permissions, dependsOnCluster: false };
  }
  const permissions = list.permitsEach(other, written, version);
  if (!permissions) return { permissions: [], dependsOnCluster: true };
  return { permissions, dependsOnCluster: permissions.some(isPermitted) && !permissions.every(isPermitted) };
}
