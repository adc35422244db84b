import { expect, test } from 'vitest';
import { immutableEdits } from '../../src/kube/immutable.ts';
import { objectOf } from '../../src/kube/object.ts';
import { firstNode } from '../../src/yaml/read.ts';

const nodeOf = (kind, text) =>
  firstNode({
    path: 'a.yaml',
    origin: { kind: 'checkout' },
    bytes: Buffer.from(`{ apiVersion: ${kind.split(' ')[0]}, kind: ${kind.split(' ')[1]}, ${text} }`),
  });

const size = (storage) => `resources: { requests: { storage: ${storage} } }`;
const labelled = (labels) => `spec: { selector: { matchLabels: { ${labels} } } }`;
const CLASS = 'storage.k8s.io/v1 StorageClass';
const [SET, CLAIM, SERVICE] = ['apps/v1 StatefulSet', 'v1 PersistentVolumeClaim', 'v1 Service'];

test.each([
  [
    'apps/v1 Deployment',
    'spec: { selector: { matchLabels: { a: b } } }',
    'spec: { selector: { matchLabels: { a: b, c: d } } }',
    ['spec.selector'],
  ],
  ['apps/v1 Deployment', 'spec: { replicas: 1 }', 'spec: { replicas: 2 }', []],
  [SET, 'spec: {}', 'spec: { podManagementPolicy: OrderedReady }', []],
  [
    SET,
    'spec: {}',
    'spec: { podManagementPolicy: Parallel, serviceName: a }',
    ['spec.serviceName', 'spec.podManagementPolicy'],
  ],
  [
    SET,
    `spec: { volumeClaimTemplates: [{ spec: { ${size('1Gi')} } }] }`,
    `spec: { volumeClaimTemplates: [{ apiVersion: v1, spec: { ${size('1024Mi')} } }] }`,
    [],
  ],
  [CLAIM, `spec: { ${size('2Gi')} }`, `spec: { ${size('1Gi')} }`, ['spec.resources.requests.storage']],
  [CLAIM, `spec: { ${size('1Gi')} }`, `spec: { ${size('2Gi')}, storageClassName: fast }`, []],
  [CLAIM, 'spec: { storageClassName: fast }', 'spec: {}', ['spec.storageClassName']],
  [SERVICE, 'spec: {}', 'spec: { clusterIP: None }', ['spec.clusterIP']],
  [SERVICE, 'spec: { clusterIP: 10.0.0.1 }', 'spec: {}', []],
  ['v1 Secret', 'data: {}', 'type: Opaque', []],
  ['v1 Secret', 'data: {}', 'type: kubernetes.io/tls', ['type']],
  ['v1 Secret', 'immutable: true, stringData: { a: b }', 'immutable: true, data: { a: Yg== }', []],
  ['v1 Secret', 'immutable: true, stringData: { a: b }', 'immutable: true, stringData: { a: c }', ['data']],
  ['v1 PersistentVolume', 'spec: { nfs: { path: /a } }', 'spec: { nfs: { path: /a, readOnly: false } }', []],
  ['v1 ConfigMap', 'immutable: true, data: { a: b }', 'immutable: true, data: { a: c }', ['data']],
  // Keys that the user chooses are not API fields, whatever they are called.
  [SET, labelled('status: a'), labelled('status: b'), ['spec.selector']],
  [SET, labelled('a: b'), labelled('a: b, protocol: TCP'), ['spec.selector']],
  [SET, labelled('a: b'), labelled('a: b, c: ""'), ['spec.selector']],
  [SET, labelled('a: b, c: d'), labelled('c: d, a: "b"'), []],
  [CLASS, 'parameters: { a: b }', 'parameters: { a: b, readOnly: "false" }', ['parameters']],
  [CLASS, 'parameters: { storage: 1Gi }', 'parameters: { storage: 1024Mi }', ['parameters']],
  [CLASS, 'parameters: {}', 'metadata: {}', []],
  ['v1 ConfigMap', 'immutable: true, data: { volumeName: a }', 'immutable: true, data: {}', ['data']],
  ['v1 ConfigMap', 'data: { a: b }', 'immutable: true, data: { a: c }', []],
  [
    'batch/v1 Job',
    'spec: { template: { spec: { containers: [{ image: a }] } } }',
    'spec: { template: { spec: { containers: [{ image: b }] } } }',
    ['spec.template'],
  ],
])('%s from {%s} to {%s}', (kind, before, after, fields) => {
  const [old, next] = [nodeOf(kind, before), nodeOf(kind, after)];
  expect(immutableEdits(objectOf(next).id, old, next).map(({ field }) => field)).toEqual(fields);
});
