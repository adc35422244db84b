// The objects whose deletion loses data.

import { getString } from '../yaml/node.ts';
import type { KubeObject } from './object.ts';
import { groupKindOf } from './scope.ts';

const LOSSES: ReadonlyMap<string, string> = new Map([
  ['PersistentVolumeClaim', "Its volume goes with it, unless the volume's reclaim policy is Retain."],
  ['Namespace', 'Everything in it goes with it.'],
  ['CustomResourceDefinition.apiextensions.k8s.io', 'Every object of that kind goes with it.'],
  ['VolumeSnapshot.snapshot.storage.k8s.io', "The snapshot goes with it, unless its class's policy is Retain."],
  ['ObjectBucketClaim.objectbucket.io', "The bucket goes with it, unless its class's policy is Retain."],
  ...[
    'Cluster.postgresql.cnpg.io',
    'postgresql.acid.zalan.do',
    'PostgresCluster.postgres-operator.crunchydata.com',
    'Elasticsearch.elasticsearch.k8s.elastic.co',
  ].map((kind): [string, string] => [kind, 'Its operator deletes its volumes by default.']),
]);

/** What is lost with it, as a sentence. Undefined for an object that holds no data. */
export function lossWith({ id, body }: KubeObject): string | undefined {
  const kind = groupKindOf(id);
  if (kind === 'StatefulSet.apps') {
    const policy = getString(body(), 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted');
    return policy === 'Delete' ? 'Its claims go with it, since whenDeleted is Delete.' : undefined;
  }
  if (kind !== 'PersistentVolume') return LOSSES.get(kind);
  const policy = getString(body(), 'spec', 'persistentVolumeReclaimPolicy');
  return policy === 'Delete' ? 'Its storage goes with it, since its reclaim policy is Delete.' : undefined;
}
