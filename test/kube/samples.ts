// Objects that the API server refuses, each beside one that looks like it and is accepted.
// validate.test.ts holds us to these verdicts, and test/upstream/kube-apiserver.test.ts holds the real server to them.

const object = (apiVersion, kind, rest, name = 'web') => ({ apiVersion, kind, metadata: { name }, ...rest });
const MAIN = { name: 'main', image: 'web:1' };

function workload(pod, spec = {}, kind = 'Deployment') {
  const template = { metadata: { labels: { app: 'web' } }, spec: { containers: [MAIN], ...pod } };
  return object('apps/v1', kind, { spec: { selector: { matchLabels: { app: 'web' } }, template, ...spec } });
}

const container = (fields, pod) => workload({ containers: [{ ...MAIN, ...fields }], ...pod });
const env = (fields) => container({ env: [{ name: 'A', ...fields }] });
const memory = (request, limit) =>
  container({ resources: { requests: { memory: request }, limits: { memory: limit } } });
const volume = (fields) => workload({ volumes: [{ name: 'data', ...fields }] });
const mounts = (...volumeMounts) => container({ volumeMounts }, { volumes: [{ name: 'data' }] });
const probe = (fields) => container({ livenessProbe: fields });
const jobSpec = (restartPolicy) => ({ template: { spec: { restartPolicy, containers: [MAIN] } } });
const job = (name, restartPolicy) => object('batch/v1', 'Job', { spec: jobSpec(restartPolicy) }, name);
const cron = (schedule, name) =>
  object('batch/v1', 'CronJob', { spec: { schedule, jobTemplate: { spec: jobSpec('Never') } } }, name);
const service = (spec, name) =>
  object('v1', 'Service', { spec: { selector: { app: 'web' }, ports: [{ port: 80 }], ...spec } }, name);
const ports = (...list) => service({ ports: list });
const rbac = (kind, rest, name) => object('rbac.authorization.k8s.io/v1', kind, rest, name);
const role = (rule) => rbac('Role', { rules: [rule] });
const binding = (kind, roleKind, subject) =>
  rbac(kind, {
    roleRef: { kind: roleKind, name: 'view' },
    subjects: [{ kind: 'ServiceAccount', name: 'web', ...subject }],
  });
const configMap = (rest, name) => object('v1', 'ConfigMap', rest, name);
const labelled = (value) => configMap({ metadata: { name: 'web', labels: { version: value } } });
const secret = (value) => object('v1', 'Secret', { data: { key: value } });
const budget = (spec) => object('policy/v1', 'PodDisruptionBudget', { spec });

function ingress(host, path) {
  const backend = { service: { name: 'web', port: { number: 80 } } };
  return object('networking.k8s.io/v1', 'Ingress', {
    spec: { rules: [{ host, http: { paths: [{ backend, ...path }] } }] },
  });
}

const PREFIX = { path: '/', pathType: 'Prefix' };
const TCP = { tcpSocket: { port: 'absent' } };
const POD_NAME = { fieldRef: { fieldPath: 'metadata.name' } };
const IN_DATA = { name: 'data', mountPath: '/data' };

/** A part of our message, the object that is refused, and the one that is accepted. */
export const SAMPLES = [
  ['must be a string', env({ value: 8080 }), env({ value: '8080' })],
  ['must be an integer', workload({}, { replicas: '2' }), workload({}, { replicas: null })],
  ['must be a list', container({ args: {} }), container({ args: [null] })],
  ['must be a quantity', memory('512MB'), memory('512m')],
  ['must be a quantity', memory('512K'), memory('1e3')],
  ['must be a quantity', memory(''), memory('.5Gi')],
  ['is above its limit', memory('1025Mi', '1Gi'), memory('1024Mi', '1Gi')],
  ['is above its limit', memory('1Gi', '1G'), memory('0.1', '100m')],
  ['must be base64', secret('aGVsbG8'), secret('aGVs\nbG8=\n')],
  ['not a valid name', configMap({}, 'Web'), rbac('Role', {}, 'Web:a_b')],
  ['not a valid name', service({}, 'web.api'), job('web.api', 'Never')],
  ['not a valid name of a Service', service({}, '1web'), configMap({}, '1web')],
  ['short enough', job('x'.repeat(64), 'Never'), job('x'.repeat(63), 'Never')],
  ['short enough', cron('@daily', 'x'.repeat(53)), cron('@daily', 'x'.repeat(52))],
  ['not a valid label value', labelled('1.0+b4'), labelled(null)],
  ['not a valid key', configMap({ data: { 'a/b': '' } }), configMap({ data: { '.a_B': '' } })],
  [
    'more than 1 MiB',
    configMap({ data: { a: 'x'.repeat(2 ** 20 + 1) } }),
    configMap({ data: { a: 'x'.repeat(2 ** 20) } }),
  ],
  ['lack the label', workload({}, { selector: { matchLabels: { tier: 'a' } } }), workload({}, {}, 'StatefulSet')],
  ['image is missing', workload({ containers: [MAIN, { name: 'b' }] }), container({ image: 'Any Text' })],
  ['"main" twice', workload({ initContainers: [MAIN] }), workload({ initContainers: [{ ...MAIN, name: 'b' }] })],
  ['cannot be "Never"', workload({ restartPolicy: 'Never' }), workload({ restartPolicy: '' })],
  ['restartPolicy is missing', job('web'), job('web', 'OnFailure')],
  [
    'rollingUpdate is not allowed',
    workload({}, { strategy: { type: 'Recreate', rollingUpdate: {} } }),
    workload({}, { strategy: { type: 'Recreate', rollingUpdate: null } }),
  ],
  [
    'not a valid port name',
    container({ ports: [{ name: 'x'.repeat(16), containerPort: 80 }] }),
    ports({ name: 'x'.repeat(16), port: 80 }),
  ],
  [
    'is not a resource',
    container({ resources: { limits: { mem: 1 } } }),
    container({ resources: { limits: { 'a.io/b': 1 } } }),
  ],
  ['both value and valueFrom', env({ value: 'a', valueFrom: POD_NAME }), env({ value: '', valueFrom: POD_NAME })],
  ['needs one of', env({ valueFrom: {} }), env({})],
  ['name is missing', env({ valueFrom: { secretKeyRef: { key: 'a' } } }), env({ name: '1 odd' })],
  [
    'not a field that a pod can read',
    env({ valueFrom: { fieldRef: { fieldPath: 'metadata.labels' } } }),
    env({ valueFrom: { fieldRef: { fieldPath: "metadata.labels['app']" } } }),
  ],
  ['no volume "date"', mounts({ ...IN_DATA, name: 'date' }), mounts(IN_DATA)],
  ['"/data" twice', mounts(IN_DATA, IN_DATA), mounts(IN_DATA, { ...IN_DATA, mountPath: '/data/' })],
  ['not a relative path', mounts({ ...IN_DATA, subPath: '/a' }), mounts({ ...IN_DATA, subPath: '..a' })],
  ['both emptyDir and secret', volume({ emptyDir: {}, secret: { secretName: 'a' } }), volume({})],
  [
    'not a file mode',
    volume({ secret: { secretName: 'a', defaultMode: 644 } }),
    volume({ secret: { secretName: 'a', defaultMode: 0o644 } }),
  ],
  ['needs one of', probe({ periodSeconds: 5 }), probe(TCP)],
  ['must be 1', probe({ ...TCP, successThreshold: 2 }), container({ readinessProbe: { ...TCP, successThreshold: 2 } })],
  [
    'value is not allowed',
    workload({ tolerations: [{ key: 'a', operator: 'Exists', value: 'b' }] }),
    workload({ tolerations: [{ key: 'a', operator: 'Exists', value: '' }] }),
  ],
  ['name is missing', ports({ port: 80 }, { port: 81 }), service({ ports: [], clusterIP: 'None' })],
  [
    '"53" twice',
    ports({ name: 'a', port: 53 }, { name: 'b', port: 53, protocol: 'TCP' }),
    ports({ name: 'a', port: 53 }, { name: 'b', port: 53, protocol: 'UDP' }),
  ],
  ['not a valid port name', ports({ port: 80, targetPort: '8080' }), ports({ port: 80, targetPort: 0 })],
  ['nodePort is not allowed', ports({ port: 80, nodePort: 30080 }), ports({ port: 80, nodePort: 0 })],
  [
    'externalTrafficPolicy is not allowed',
    service({ externalTrafficPolicy: 'Local' }),
    service({ externalTrafficPolicy: 'Local', externalIPs: ['192.0.2.1'] }),
  ],
  ['not a valid schedule', cron('0 0 4 * * *'), cron('@every 1h30m')],
  ['not a valid schedule', cron('0 4 * * 7'), cron('0 4 ? * sUn')],
  ['not a valid schedule', cron('0 4 L * *'), cron('5/10  4,,5 * * MON-fri')],
  ['not a valid schedule', cron('*/0 4 * * *'), cron('*/90 4 * * *')],
  ['time zone', cron('CRON_TZ=UTC 0 4 * * *'), cron('0 4 * * *')],
  [
    'apiGroups is missing',
    role({ resources: ['pods'], verbs: ['get'] }),
    role({ apiGroups: [''], resources: ['a'], verbs: ['b'] }),
  ],
  [
    'cannot be "Role"',
    binding('ClusterRoleBinding', 'Role', { namespace: 'a' }),
    binding('RoleBinding', 'ClusterRole'),
  ],
  ['namespace is missing', binding('ClusterRoleBinding', 'ClusterRole'), binding('RoleBinding', 'Role')],
  [
    'apiGroup is not allowed',
    binding('RoleBinding', 'Role', { apiGroup: 'v1' }),
    binding('RoleBinding', 'Role', { apiGroup: '' }),
  ],
  ['pathType is missing', ingress('a.example.com', { path: '/' }), ingress('', { pathType: 'ImplementationSpecific' })],
  ['not a host name', ingress('a.*.example.com', PREFIX), ingress('*.example.com', PREFIX)],
  ['not a percentage', budget({ minAvailable: '1' }), budget({ minAvailable: '1%' })],
  ['has both', budget({ minAvailable: 1, maxUnavailable: 0 }), budget({ minAvailable: 1, maxUnavailable: null })],
];
