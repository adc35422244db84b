// The ConfigMaps, Secrets, claims and ServiceAccounts without which an object's pods do not start.

import { memoize } from '../common/memo.ts';
import { get, getItems, getText, type Node, type Text } from '../yaml/node.ts';
import type { KubeObject } from './object.ts';
import { groupKindOf } from './scope.ts';

export interface PodReference {
  readonly kind: 'ConfigMap' | 'Secret' | 'PersistentVolumeClaim' | 'ServiceAccount';
  readonly name: Text;
  /** The keys that it must have. */
  readonly keys: readonly Text[];
}

const IN_TEMPLATE: readonly string[] = ['spec', 'template', 'spec'];

const POD_SPEC_PATHS: ReadonlyMap<string, readonly string[]> = new Map([
  ['Pod', ['spec']],
  ['Deployment.apps', IN_TEMPLATE],
  ['StatefulSet.apps', IN_TEMPLATE],
  ['DaemonSet.apps', IN_TEMPLATE],
  ['ReplicaSet.apps', IN_TEMPLATE],
  ['Job.batch', IN_TEMPLATE],
  ['CronJob.batch', ['spec', 'jobTemplate', ...IN_TEMPLATE]],
]);

function required(kind: PodReference['kind'], holder: Node | undefined, nameKey = 'name'): PodReference[] {
  const name = getText(holder, nameKey);
  const optional = get(holder, 'optional');
  const isRequired = !optional || (optional.kind === 'scalar' && optional.value === false);
  if (!name || !isRequired) return [];
  const keys = [holder, ...getItems(holder, 'items')].flatMap((node) => getText(node, 'key') ?? []);
  return [{ kind, name, keys }];
}

const inContainer = (container: Node): PodReference[] => [
  ...getItems(container, 'env').flatMap((variable) => [
    ...required('ConfigMap', get(variable, 'valueFrom', 'configMapKeyRef')),
    ...required('Secret', get(variable, 'valueFrom', 'secretKeyRef')),
  ]),
  ...getItems(container, 'envFrom').flatMap((from) => [
    ...required('ConfigMap', get(from, 'configMapRef')),
    ...required('Secret', get(from, 'secretRef')),
  ]),
];

const inVolume = (volume: Node): PodReference[] => [
  ...required('ConfigMap', get(volume, 'configMap')),
  ...required('Secret', get(volume, 'secret'), 'secretName'),
  ...required('PersistentVolumeClaim', get(volume, 'persistentVolumeClaim'), 'claimName'),
  ...getItems(volume, 'projected', 'sources').flatMap((source) => [
    ...required('ConfigMap', get(source, 'configMap')),
    ...required('Secret', get(source, 'secret')),
  ]),
];

const inPodSpec = memoize((pod: Node): PodReference[] => {
  const containers = [...getItems(pod, 'initContainers'), ...getItems(pod, 'containers')];
  // The kubelet does not set up a volume that no container uses.
  const mounts = containers.flatMap((one) => [...getItems(one, 'volumeMounts'), ...getItems(one, 'volumeDevices')]);
  const used = new Set(mounts.map((mount) => getText(mount, 'name')?.value));
  const volumes = getItems(pod, 'volumes').filter((volume) => used.has(getText(volume, 'name')?.value));
  return [
    ...required('ServiceAccount', pod, 'serviceAccountName'),
    ...containers.flatMap(inContainer),
    ...volumes.flatMap(inVolume),
  ];
});

export function podReferencesOf({ id, body }: KubeObject): readonly PodReference[] {
  const path = POD_SPEC_PATHS.get(groupKindOf(id));
  const pod = path && get(body(), ...path);
  return pod ? inPodSpec(pod) : [];
}
