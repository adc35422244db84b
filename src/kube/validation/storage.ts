// Claims, persistent volumes and storage classes.

import { isSubdomain } from '../labels.ts';
import { quantityOf } from '../quantity.ts';
import { schemaOfType } from '../schema/built-in.ts';
import { all, each, exactlyOne, fields, matches, missing, oneOf, required } from './checks.ts';
import type { Check } from './field.ts';
import { DNS_SUBDOMAIN, dnsSubdomain, noBackstep, startsWithSlash } from './formats.ts';
import type { Family } from './kind.ts';
import { labelSelector } from './meta.ts';
import { nodeSelector } from './placement.ts';

const accessModes = [
  required,
  each(required, oneOf('ReadWriteOnce', 'ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOncePod')),
];
const volumeMode = oneOf('Filesystem', 'Block');

const size: Check = (field) => {
  if ((quantityOf(field.node) ?? 1) <= 0) field.report({ message: `${field.name} must be above 0` });
};

const storage = all([required, fields({ storage: [required, size] })]);

export const claimSpec: Check = fields({
  accessModes,
  volumeMode,
  resources: [required, fields({ requests: storage })],
  storageClassName: dnsSubdomain,
  selector: labelSelector,
});

export const hostPath: Check = fields({
  path: [required, noBackstep],
  type: oneOf('DirectoryOrCreate', 'Directory', 'FileOrCreate', 'File', 'Socket', 'CharDevice', 'BlockDevice'),
});

export const nfs: Check = fields({ server: required, path: [required, startsWithSlash] });

export const csiDriver: Check = all([
  required,
  matches({ ...DNS_SUBDOMAIN, noun: 'the name of a driver', test: (text) => isSubdomain(text.toLowerCase()) }),
]);

/** The fields of a type that each say where a volume comes from: those that are mappings, apart from `others`. */
export function sourcesOf(type: string, others: readonly string[]): string[] {
  const schema = schemaOfType(type);
  const entries = schema.type === 'object' ? [...schema.fields()] : [];
  return entries
    .filter(([name, field]) => field.schema.type === 'object' && !others.includes(name))
    .map(([name]) => name);
}

const oneSource: Check = (spec) =>
  exactlyOne(...sourcesOf('PersistentVolumeSpec', ['capacity', 'claimRef', 'nodeAffinity']))(spec);

const localHasNode: Check = (spec) => {
  if (spec.at('local').node?.kind === 'map' && spec.at('nodeAffinity').isEmpty)
    missing(spec.at('nodeAffinity'), { advice: 'A local volume must say which node has it.' });
};

const volumeSpec = fields(
  {
    accessModes,
    volumeMode,
    capacity: storage,
    persistentVolumeReclaimPolicy: oneOf('Retain', 'Delete', 'Recycle'),
    storageClassName: dnsSubdomain,
    nodeAffinity: fields({ required: [required, nodeSelector] }),
    csi: fields({ driver: csiDriver, volumeHandle: required }),
    local: fields({ path: [required, noBackstep] }),
    hostPath,
    nfs,
  },
  oneSource,
  localHasNode,
);

export const STORAGE: Family = {
  'v1 PersistentVolumeClaim': { check: fields({ spec: [required, claimSpec] }) },
  'v1 PersistentVolume': { check: fields({ spec: [required, volumeSpec] }) },
  'storage.k8s.io/v1 StorageClass': {
    check: fields({
      provisioner: required,
      reclaimPolicy: oneOf('Delete', 'Retain'),
      volumeBindingMode: oneOf('Immediate', 'WaitForFirstConsumer'),
    }),
  },
};
