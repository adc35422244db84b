// The fields that the API server refuses to update, compared as it does: with defaults filled in and quantities parsed.

import { isPresent } from '../common/collections.ts';
import { getRaw, newMapping, unknownIn, withText } from '../yaml/edit.ts';
import { get, getFields, getItems, getString, isNull, isTrue, type Node } from '../yaml/node.ts';
import type { ObjectId } from '../yaml/object-id.ts';
import { quantityOf } from './quantity.ts';
import { groupKindOf } from './scope.ts';

const CLAIM = [
  'accessModes',
  'storageClassName',
  'volumeMode',
  'volumeName',
  'selector',
  'dataSource',
  'dataSourceRef',
];
const VOLUME_SOURCES =
  'csi nfs hostPath local iscsi fc cephfs rbd awsElasticBlockStore gcePersistentDisk azureDisk azureFile';
const inSpec = (keys: readonly string[]): string[] => keys.map((key) => `spec.${key}`);

/** A binding's roleRef is absent, since Argo CD makes the binding anew. */
const IMMUTABLE: ReadonlyMap<string, readonly string[]> = new Map([
  ['Deployment.apps', ['spec.selector']],
  ['DaemonSet.apps', ['spec.selector']],
  ['ReplicaSet.apps', ['spec.selector']],
  ['StatefulSet.apps', inSpec(['selector', 'serviceName', 'podManagementPolicy', 'volumeClaimTemplates'])],
  ['Job.batch', inSpec(['template', 'completionMode'])],
  ['Secret', ['type']],
  ['Service', ['spec.clusterIP']],
  ['PersistentVolumeClaim', inSpec(CLAIM)],
  ['PersistentVolume', inSpec([...VOLUME_SOURCES.split(' '), 'volumeMode'])],
  ['StorageClass.storage.k8s.io', ['parameters', 'reclaimPolicy', 'provisioner', 'volumeBindingMode']],
  ['PriorityClass.scheduling.k8s.io', ['value', 'preemptionPolicy']],
  ['IngressClass.networking.k8s.io', ['spec.controller']],
  ['CustomResourceDefinition.apiextensions.k8s.io', ['spec.scope']],
]);

/** By key. Writing one of these out, or leaving it out, changes nothing. */
const DEFAULTS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    type: 'Opaque',
    podManagementPolicy: 'OrderedReady',
    volumeMode: 'Filesystem',
    reclaimPolicy: 'Delete',
    volumeBindingMode: 'Immediate',
    preemptionPolicy: 'PreemptLowerPriority',
    completionMode: 'NonIndexed',
    dnsPolicy: 'ClusterFirst',
    schedulerName: 'default-scheduler',
    terminationGracePeriodSeconds: '30',
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
    protocol: 'TCP',
    readOnly: 'false',
    hostNetwork: 'false',
    hostPID: 'false',
    hostIPC: 'false',
    stdin: 'false',
    tty: 'false',
  }),
);

/** The cluster fills these in where they are left out, so what it holds is known only where both sides state them. */
const FILLED_IN = ['clusterIP', 'volumeName', 'imagePullPolicy'];

/** Maps whose keys the user chooses, so that no default or other rule about an API field applies to them. */
const STRING_MAPS = /^(labels|matchLabels|annotations|nodeSelector|data|binaryData|parameters|volumeAttributes)$/;

export interface ImmutableEdit {
  /** Such as `spec.selector`. */
  readonly field: string;
  /** The first value that differs in it, or what is nearest to one that is removed. */
  readonly at: Node;
}

export function immutableEdits(id: ObjectId, before: Node, after: Node): ImmutableEdit[] {
  const kind = groupKindOf(id);
  const isSealed = (kind === 'ConfigMap' || kind === 'Secret') && isTrue(before, 'immutable');
  const fields = [...(IMMUTABLE.get(kind) ?? []), ...(isSealed ? ['immutable', 'data', 'binaryData'] : [])];
  const edits = fields.flatMap((field) => {
    const keys = field.split('.');
    const [old, next] = [before, after].map((one) =>
      kind === 'Secret' && field === 'data' ? dataOfSecret(one) : get(one, ...keys),
    );
    if (unknownIn(old) || unknownIn(next) || isAllowed(field, before, after)) return [];
    const at = firstDifference(old, next, keys.at(-1) ?? '', get(after, ...keys.slice(0, -1)) ?? after);
    return at ? [{ field, at }] : [];
  });
  const [oldSize, size] = [before, after].map((claim) => get(claim, 'spec', 'resources', 'requests', 'storage'));
  const shrinks = kind === 'PersistentVolumeClaim' && (quantityOf(size) ?? Infinity) < (quantityOf(oldSize) ?? 0);
  return shrinks && size ? [...edits, { field: 'spec.resources.requests.storage', at: size }] : edits;
}

/** As it is stored: `stringData` is only another way to write `data`. */
function dataOfSecret(secret: Node): Node {
  const encoded = [...getFields(secret, 'stringData')].map(([key, value]): [string, Node] => [
    key,
    value.kind === 'scalar' ? withText(value, Buffer.from(value.text).toString('base64')) : value,
  ]);
  const written = [get(secret, 'stringData'), get(secret, 'data')];
  const at = written.find(isPresent) ?? secret;
  return (
    written.find((node) => node?.kind === 'unknown') ??
    newMapping(at, new Map([...getFields(secret, 'data'), ...encoded]))
  );
}

function isAllowed(field: string, before: Node, after: Node): boolean {
  // A claim with no class may be given one.
  if (field === 'spec.storageClassName') return !get(before, 'spec', 'storageClassName');
  return field === 'spec.clusterIP' && [before, after].some((one) => getString(one, 'spec', 'type') === 'ExternalName');
}

/** `parent` is where a value that is removed was. */
function firstDifference(old: Node | undefined, next: Node | undefined, key: string, parent: Node): Node | undefined {
  if (key === 'status' || key === 'creationTimestamp') return undefined;
  const here = next ?? parent;
  if (old?.kind === 'map' || next?.kind === 'map') {
    const keys = new Set([...getFields(next).keys(), ...getFields(old).keys()]);
    if (STRING_MAPS.test(key)) {
      const edited = [...keys].find((one) => entryDiffers(old, next, one));
      return edited === undefined ? undefined : (get(next, edited) ?? here);
    }
    return firstOf([...keys], (one) => firstDifference(get(old, one), get(next, one), one, here));
  }
  if (old?.kind === 'list' || next?.kind === 'list') {
    const [olds, nexts] = [getItems(old), getItems(next)];
    const longer = olds.length > nexts.length ? olds : nexts;
    return firstOf([...longer.keys()], (index) => firstDifference(olds[index], nexts[index], '', here));
  }
  const [from, to] = [old, next].map((node) => (DEFAULTS.get(key) === getRaw(node) ? '' : getRaw(node)));
  // Whichever address a Service was given, it cannot give it up.
  const isHeadless = to === 'None';
  if (FILLED_IN.includes(key) && (!from || !to) && !isHeadless) return undefined;
  const isQuantity = /^(storage|cpu|memory)$/.test(key) && quantityOf(old) !== undefined;
  const isSameQuantity = isQuantity && quantityOf(old) === quantityOf(next);
  return from === to || isSameQuantity || isRandom(old) || isRandom(next) ? undefined : here;
}

const isRandom = (node: Node | undefined): boolean => node?.kind === 'scalar' && node.secondText !== undefined;

/** A null may be dropped or stored as the empty string, so it equals both. */
function entryDiffers(oldMap: Node | undefined, nextMap: Node | undefined, key: string): boolean {
  const [old, next] = [getFields(oldMap).get(key), getFields(nextMap).get(key)];
  if (isRandom(old) || isRandom(next)) return false;
  if (!old || !next) return !isNull(old ?? next);
  return getRaw(old) !== getRaw(next);
}

function firstOf<T>(items: readonly T[], find: (item: T) => Node | undefined): Node | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}
