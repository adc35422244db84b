// Seeded kustomize trees of ordinary workloads, with a step for each transformer.
// Most steps are valid. Some name a field or a value at random, and so fail or not by chance.
import { builtin, configMap, Layer, yaml } from './kustomize-trees.ts';

const RBAC = 'rbac.authorization.k8s.io';
const DIGEST = `sha256:${'a'.repeat(64)}`;
const object = (apiVersion, kind, name, fields = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...fields,
});

const podSpec = ({ pick }) => ({
  serviceAccountName: 'runner',
  priorityClassName: 'high',
  imagePullSecrets: [{ name: 'token' }],
  initContainers: pick([undefined, null, [{ name: 'init', image: 'busybox' }]]),
  containers: [
    {
      name: 'main',
      image: pick(['shop', 'shop:1', `shop:1@${DIGEST}`, 'registry.example.com:5000/shop:1']),
      args: ['--host=$(HOST)', '$$(HOST)', '$(OTHER)'],
      env: [
        { name: 'A', value: pick(['1', 'one', '$(PORT)']) },
        { name: 'B', valueFrom: { configMapKeyRef: { name: 'settings', key: 'branch' } } },
        ...pick([[], [], [{ name: 'A', value: 'again' }]]),
      ],
      envFrom: [{ secretRef: { name: 'token' } }, { configMapRef: { name: 'plain' } }],
      ports: [
        { containerPort: 80, protocol: pick([undefined, 'TCP']) },
        ...pick([[], [{ containerPort: 53, protocol: 'UDP' }]]),
      ],
      volumeMounts: [{ name: 'settings', mountPath: '/etc/a' }],
    },
    { name: 'side', image: 'proxy:2' },
  ],
  volumes: [
    { name: 'settings', configMap: { name: 'settings' } },
    { name: 'data', persistentVolumeClaim: { claimName: 'data' } },
    { name: 'all', projected: { sources: [{ secret: { name: 'token' } }] } },
    ...pick([[], [{ name: 'files', image: { reference: 'shop:1' } }]]),
  ],
  tolerations: [{ key: 'a' }],
  topologySpreadConstraints: [{ topologyKey: 'zone', labelSelector: { matchLabels: { app: 'shop' } } }],
});

const WORKLOADS = {
  Deployment: ['apps/v1', 'spec.template.spec'],
  StatefulSet: ['apps/v1', 'spec.template.spec'],
  DaemonSet: ['apps/v1', 'spec.template.spec'],
  ReplicaSet: ['apps/v1', 'spec.template.spec'],
  ReplicationController: ['v1', 'spec.template.spec'],
  Job: ['batch/v1', 'spec.template.spec'],
  CronJob: ['batch/v1', 'spec.jobTemplate.spec.template.spec'],
  Pod: ['v1', 'spec'],
  PodTemplate: ['v1', 'template.spec'],
  Rollout: ['example.com/v1', 'spec.template.spec'],
};

const nested = (path, value) => path.split('.').reduceRight((inner, key) => ({ [key]: inner }), value);

/** Spelt out, for the values whose spelling matters. */
const WIDGET = `apiVersion: example.com/v1
kind: Widget
metadata:
  name: widget
  annotations: {count: 1.50, flag: true, config.kubernetes.io/path: a.yaml}
spec:
  name: inner
  secret: token
  text: '{"b": {"c": 1}, "a": "<x>"}'
  day: 2024-01-02
  big: 12345678
  quoted: "3"
  number: 3
  switch: true
  word: yes
  empty:
  nothing: null
  parts: [{name: a, size: 1}, {name: b, size: 2}]
`;

function objectsOf(random, kind, namespace) {
  const { pick } = random;
  const [apiVersion, path] = WORKLOADS[kind];
  const here = { namespace };
  const service = { name: 'shop', namespace: pick([namespace, 'default', 'other']) };
  const subjects = [
    { kind: 'ServiceAccount', name: 'runner', namespace: pick([namespace, undefined, 'other']) },
    { kind: 'ServiceAccount', name: 'default', namespace: 'other' },
    { kind: 'Group', name: 'admins' },
  ];
  const binding = (role) => ({ roleRef: { apiGroup: RBAC, kind: role, name: 'reader' }, subjects });
  const rules = [{ resources: ['secrets'], resourceNames: ['token', 'settings'] }];
  const ingress = {
    tls: [{ secretName: 'token' }],
    rules: [{ host: '$(HOST)', http: { paths: [{ backend: { service } }] } }],
  };
  const optional = [
    object('v1', 'Namespace', 'team'),
    object('v1', 'PersistentVolumeClaim', 'data', { spec: { storageClassName: 'fast' } }, here),
    object('storage.k8s.io/v1', 'StorageClass', 'fast'),
    object('scheduling.k8s.io/v1', 'PriorityClass', 'high'),
    object(`${RBAC}/v1`, 'Role', 'reader', { rules }, here),
    object(`${RBAC}/v1`, 'ClusterRole', 'reader', { rules }),
    object(`${RBAC}/v1`, 'RoleBinding', 'read', binding(pick(['Role', 'ClusterRole'])), here),
    object(`${RBAC}/v1`, 'ClusterRoleBinding', 'read', binding('ClusterRole')),
    object('networking.k8s.io/v1', 'Ingress', 'shop', { spec: ingress }, here),
    object(
      'networking.k8s.io/v1',
      'NetworkPolicy',
      'shop',
      { spec: { podSelector: pick([{}, { matchLabels: {} }]) } },
      here,
    ),
    object('policy/v1', 'PodDisruptionBudget', 'shop', { spec: { selector: { matchLabels: { app: 'shop' } } } }, here),
    object(
      'autoscaling/v2',
      'HorizontalPodAutoscaler',
      'shop',
      { spec: { scaleTargetRef: { kind, name: 'shop' } } },
      here,
    ),
    object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'check', {
      webhooks: [{ name: 'a', clientConfig: { service } }],
    }),
    object('apiregistration.k8s.io/v1', 'APIService', 'v1.example.com', { spec: { service } }),
    object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.example.com', {
      spec: { conversion: { webhook: { clientConfig: { service } } } },
    }),
  ];
  return [
    object(apiVersion, kind, 'shop', nested(path, podSpec(random)), {
      ...here,
      labels: { app: 'shop' },
      finalizers: ['a', 'b'],
    }),
    object(
      'v1',
      'Service',
      'shop',
      {
        spec: {
          ports: [
            { port: 80, targetPort: '$(PORT)' },
            { port: 53, protocol: 'UDP' },
          ],
        },
      },
      here,
    ),
    object('v1', 'ServiceAccount', 'runner', { secrets: [{ name: 'token' }] }, here),
    object('v1', 'ConfigMap', 'plain', { data: { key: 'value', count: '3' } }, here),
    ...optional.filter(() => pick([true, false])),
  ];
}

function stepsOf(random, kind, namespace) {
  const { pick, below, some } = random;
  const [apiVersion, podPath] = WORKLOADS[kind];
  const word = () => pick(['red', 'green', 'a/b', '5', 'true', 'yes', '1.0']);
  const value = () => pick(['red', '5', 5, 1.5, true, null]);
  const pairs = () => ({ [pick(['app', 'tier', 'example.com/team'])]: word() });
  const spec = (path, more = {}) => ({ kind: 'Widget', path, ...more });
  const plugin = (layer, name, fields, field = 'transformers') =>
    layer.add(field, layer.file(yaml(builtin(name, layer.unique('plugin'), fields))));
  const main = (fields) => ({ containers: [{ name: 'main', ...fields }] });
  const podChange = () =>
    pick([
      main({ image: 'shop:patched', args: ['one'] }),
      main({ env: [{ name: pick(['A', 'C']), value: value() }] }),
      main({ env: [{ name: 'B', $patch: pick(['delete', 'replace']) }] }),
      main({ env: [{ name: 'C', value: 'c' }, { $patch: pick(['replace', 'delete', 'merge']) }] }),
      main({ ports: [{ containerPort: pick([80, 53, 90]), protocol: pick([undefined, 'TCP', 'UDP']), name: 'p' }] }),
      main({ ports: [{ containerPort: 80, protocol: pick([undefined, 'TCP']), $patch: 'delete' }] }),
      main({ volumeMounts: [{ name: 'other', mountPath: pick(['/etc/a', '/etc/b', undefined]) }] }),
      main({ env: pick([null, [], { A: 'b' }]), resources: { limits: { cpu: value() } } }),
      {
        containers: [
          { name: 'new', image: 'shop', env: [{ name: 'A', value: null }] },
          { name: 'side', $patch: 'delete' },
        ],
      },
      {
        containers: [
          { name: 'side', command: ['x'] },
          { name: 'main', tty: true },
        ],
      },
      { volumes: [{ name: 'settings', configMap: null, secret: { secretName: 'token' } }] },
      { hostAliases: [{ ip: '10.0.0.1' }, ...pick([[], [{ $patch: 'replace' }]])] },
      { tolerations: [{ key: 'b' }], initContainers: [{ name: 'first', image: 'shop' }] },
      {
        topologySpreadConstraints: [{ topologyKey: 'zone', whenUnsatisfiable: pick([undefined, 'Never']), maxSkew: 1 }],
      },
      { securityContext: { $patch: pick(['replace', 'delete', 'merge']), runAsUser: 1 } },
    ]);
  const addPatch = (layer, patch) => {
    const text = yaml(patch);
    const form = pick(['named', 'target', 'old']);
    if (form === 'old') return layer.add('patchesStrategicMerge', layer.file(text));
    layer.add('patches', { path: layer.file(text), target: form === 'target' ? { kind: patch.kind } : undefined });
  };
  const widgetField = () =>
    pick(['name', 'day', 'big', 'quoted', 'number', 'switch', 'word', 'empty', 'nothing', 'fresh']);
  const image = () => ({
    name: pick(['shop', 'shop', 'proxy', 'registry.example.com:5000/shop', 'sh.*', 'other']),
    ...pick([
      { newTag: '2' },
      { newName: 'other' },
      { newName: 'example.com/a', digest: DIGEST },
      { newTag: 'v3', digest: DIGEST },
      { tagSuffix: '-x' },
    ]),
  });
  const sources = (layer) =>
    pick([
      () => ({ literals: [`branch=${word()}`, `html=<a href="x">&\u00e9`] }),
      () => ({
        files: [layer.file('line\n'.repeat(below(30))), `raw=${layer.file(Buffer.from([0xff, 0, below(9)]))}`],
      }),
      () => ({ files: [`marked=${layer.file('\ufefftext\r\n')}`] }),
      () => ({ envs: [layer.file(`\ufeff  a=${word()} \r\n# note\nb="x=y"\nbare\n=skipped\n`)] }),
      () => ({}),
    ])();
  const options = () =>
    pick([undefined, { labels: pairs() }, { annotations: pairs(), immutable: true }, { disableNameSuffixHash: true }]);
  const source = () =>
    pick([
      {
        kind: 'Widget',
        fieldPath: `spec.${pick(['name', 'big', 'quoted', 'number', 'switch', 'parts', 'parts.[name=b].size'])}`,
      },
      { kind: 'Service', name: 'shop' },
      { kind: 'ConfigMap', name: 'plain', fieldPath: pick(['data', 'data.count', 'data.key']) },
      { kind, fieldPath: `${podPath}.containers.[name=side].image`, options: { delimiter: ':', index: below(2) } },
    ]);
  const widgetPath = () =>
    pick([widgetField(), 'parts', 'parts.*.name', 'parts.2.name', 'parts.[name=c].size', 'text.b.c', 'text.a']);

  return {
    podPatch: (layer) => addPatch(layer, object(apiVersion, kind, 'shop', nested(podPath, podChange()), { namespace })),
    secondPodPatch: (layer) =>
      addPatch(layer, object(apiVersion, kind, 'shop', nested(podPath, podChange()), { namespace })),
    metadataPatch: (layer) => {
      const change = pick([
        { labels: { app: value() } },
        { annotations: pick([{ tier: value() }, null, { $patch: 'replace', a: 'b' }]) },
        { finalizers: ['c', 'b'] },
      ]);
      addPatch(layer, object(apiVersion, kind, 'shop', {}, { namespace, ...change }));
    },
    servicePatch: (layer) => {
      const port = { port: pick([80, 53, 443]), protocol: pick([undefined, 'TCP', 'UDP']), name: 'named' };
      addPatch(layer, object('v1', 'Service', 'shop', { spec: { ports: [port] } }, { namespace }));
    },
    widgetPatch: (layer) => {
      const change = pick([{ [widgetField()]: value() }, { parts: [{ name: 'b', size: 3 }] }]);
      addPatch(
        layer,
        object('example.com/v1', 'Widget', 'widget', { spec: change, $patch: pick([undefined, undefined, 'replace']) }),
      );
    },
    generatedPatch: (layer) =>
      addPatch(layer, object('v1', 'ConfigMap', 'settings', { data: { branch: value() } }, { namespace })),
    jsonPatch: (layer) => {
      const pod = `/${podPath.replaceAll('.', '/')}`;
      const [target, operation] = pick([
        [
          { kind, name: 'shop' },
          { op: 'add', path: `${pod}/containers/0/args/-`, value: word() },
        ],
        [
          { kind, name: 'shop' },
          { op: 'remove', path: `${pod}/volumes/${below(4)}` },
        ],
        [
          { kind, name: 'shop' },
          { op: 'add', path: '/metadata/annotations/note', value: value() },
        ],
        [
          { kind: 'Widget', name: 'widget' },
          { op: pick(['add', 'replace', 'remove']), path: `/spec/${widgetField()}`, value: value() },
        ],
        [
          { kind: 'ConfigMap', name: 'plain' },
          { op: 'replace', path: '/metadata/name', value: pick(['renamed', 'settings']) },
        ],
        [
          { kind: 'ServiceAccount', name: 'runner' },
          { op: 'add', path: '/metadata/namespace', value: 'other' },
        ],
      ]);
      layer.add(pick(['patches', 'patchesJson6902']), { target, patch: yaml([operation]) });
    },
    localConfig: (layer) => {
      const annotations = { 'config.kubernetes.io/local-config': 'true' };
      layer.add('resources', layer.file(yaml(object('v1', 'Secret', layer.unique('local'), {}, { annotations }))));
    },
    list: (layer) => {
      const items = [configMap(layer.unique('item'))];
      layer.add(
        'resources',
        layer.file(yaml({ apiVersion: 'v1', kind: 'List', items }, configMap(layer.unique('after')))),
      );
    },
    namespace: (layer) => Object.assign(layer.fields, { namespace: pick(['moved', 'other']) }),
    prefix: (layer) => Object.assign(layer.fields, { namePrefix: pick(['p-', 'q-']) }),
    suffix: (layer) => Object.assign(layer.fields, { nameSuffix: '-s' }),
    commonLabels: (layer) => Object.assign(layer.fields, { commonLabels: pairs() }),
    labels: (layer) =>
      layer.add('labels', {
        pairs: pairs(),
        ...pick([
          {},
          { includeSelectors: true },
          { includeTemplates: true },
          { fields: [spec('spec/labels', { create: true })] },
        ]),
      }),
    annotations: (layer) => Object.assign(layer.fields, { commonAnnotations: pairs() }),
    images: (layer) => layer.add('images', image(), ...some(1, image)),
    replicas: (layer) => layer.add('replicas', { name: 'shop', count: below(3) }),
    generator: (layer) => {
      const field = pick(['configMapGenerator', 'secretGenerator']);
      const type = field === 'secretGenerator' ? pick([undefined, 'example.com/type']) : undefined;
      layer.add(field, { name: layer.unique('made'), type, options: options(), ...sources(layer) });
    },
    mergingGenerator: (layer) => {
      const [field, name] = pick([
        ['configMapGenerator', 'settings'],
        ['configMapGenerator', 'plain'],
        ['secretGenerator', 'token'],
      ]);
      layer.add(field, {
        name,
        namespace,
        behavior: pick(['merge', 'replace']),
        options: options(),
        ...sources(layer),
      });
    },
    generatorOptions: (layer) => Object.assign(layer.fields, { generatorOptions: options() }),
    replacement: (layer) =>
      layer.add('replacements', {
        ...pick([{ source: source() }, { source: source() }, { sourceValue: word() }]),
        targets: [
          pick([
            { select: { kind: 'Widget' }, fieldPaths: [`spec.${widgetPath()}`], options: { create: below(3) > 0 } },
            { select: { kind }, fieldPaths: [`${podPath}.containers.[name=main].env.[name=A].value`] },
            { select: { kind }, fieldPaths: ['metadata.labels.app'] },
            {
              select: { name: 'sh.*' },
              reject: [{ kind: 'Service' }],
              fieldPaths: ['metadata.annotations.[a.b/c]'],
              options: { create: true },
            },
            {
              select: { kind: 'ConfigMap', namespace: pick([undefined, 'default']) },
              fieldPaths: ['data.branch'],
              options: { create: true },
            },
          ]),
        ],
      }),
    vars: (layer) => {
      const widget = { apiVersion: 'example.com/v1', kind: 'Widget', name: 'widget' };
      layer.add(
        'vars',
        {
          name: 'HOST',
          objref: {
            apiVersion: 'v1',
            ...pick([
              { kind: 'Service', name: 'shop' },
              { kind: 'ConfigMap', name: 'settings' },
            ]),
          },
        },
        {
          name: 'PORT',
          objref: widget,
          fieldref: { fieldPath: pick(['spec.number', 'spec.quoted', 'spec.parts[1].size', 'spec.parts']) },
        },
      );
    },
    configurations: (layer) => {
      const config = pick([
        { nameReference: [{ kind: 'Secret', version: pick([undefined, 'v1']), fieldSpecs: [spec('spec/secret')] }] },
        { namePrefix: [spec('spec/name')], nameSuffix: [spec('spec/parts/name')] },
        { namespace: [spec('spec/home', { create: true })], commonLabels: [spec('spec/selector', { create: true })] },
        { images: [spec('spec/name')], replicas: [{ kind, path: 'spec/replicas', create: true }] },
        { varReference: [{ path: 'data' }], commonAnnotations: [spec('spec/parts/notes', { create: true })] },
      ]);
      layer.add('configurations', layer.file(yaml(config)));
    },
    crds: (layer) => {
      const properties = {
        name: { 'x-kubernetes-identity': 'true' },
        parts: { 'x-kubernetes-object-ref-api-version': 'v1', 'x-kubernetes-object-ref-kind': 'Service' },
      };
      const root = { kind: {}, apiVersion: {}, metadata: {}, spec: { $ref: 'example.com/v1.Spec' } };
      const definitions = {
        'example.com/v1.Widget': { Schema: { properties: root } },
        'example.com/v1.Spec': { Schema: { properties } },
      };
      layer.add('crds', layer.file(JSON.stringify(definitions)));
    },
    openapi: (_, { overlay }) => {
      const parts = {
        type: 'array',
        items: {},
        'x-kubernetes-patch-merge-key': 'name',
        'x-kubernetes-patch-strategy': 'merge',
      };
      const gvk = [{ group: 'example.com', version: 'v1', kind: 'Widget' }];
      const Widget = { properties: { spec: { properties: { parts } } }, 'x-kubernetes-group-version-kind': gvk };
      overlay.fields.openapi = { path: overlay.file(JSON.stringify({ definitions: { Widget } })) };
    },
    sortOptions: (layer) => {
      const custom = {
        order: 'legacy',
        legacySortOptions: { orderFirst: ['Widget', 'Service'], orderLast: ['ConfigMap'] },
      };
      layer.fields.sortOptions = pick([{ order: 'fifo' }, custom]);
    },
    buildMetadata: (layer) => Object.assign(layer.fields, { buildMetadata: ['originAnnotations'] }),
    secondCopy: (_, { overlay }) => {
      const folder = overlay.unique('copy');
      const rename = pick([{ namePrefix: `${folder}-` }, { nameSuffix: `-${folder}`, namespace: 'second' }]);
      overlay.file(yaml({ resources: ['../../small'], ...rename }), `${folder}/kustomization.yaml`);
      overlay.add('resources', folder);
    },
    builtinNamespace: (layer) =>
      plugin(layer, 'NamespaceTransformer', {
        metadata: { name: layer.unique('plugin'), namespace: 'moved' },
        unsetOnly: below(2) === 0,
        setRoleBindingSubjects: pick([undefined, 'none', 'allServiceAccounts']),
        fieldSpecs: pick([undefined, [spec('spec/name')], [{ kind: 'Namespace', path: 'metadata/name' }]]),
      }),
    builtinImage: (layer) =>
      plugin(layer, 'ImageTagTransformer', { imageTag: pick([image(), { name: 'proxy', newTag: 7 }]) }),
    builtinReplicas: (layer) =>
      plugin(layer, 'ReplicaCountTransformer', {
        replica: { name: 'widget', count: 4 },
        fieldSpecs: [spec(`spec/${pick(['number', 'quoted', 'fresh'])}`, { create: true })],
      }),
    builtinAnnotations: (layer) =>
      plugin(layer, 'AnnotationsTransformer', {
        annotations: pairs(),
        fieldSpecs: [spec(pick(['spec/empty', 'spec/parts[]/notes']), { create: below(2) === 0 })],
      }),
    builtinAffix: (layer) =>
      plugin(layer, pick(['PrefixTransformer', 'SuffixTransformer']), {
        prefix: 'b-',
        suffix: '-b',
        fieldSpecs: [{ kind: 'ConfigMap', path: 'metadata/name' }, spec('spec/name')],
      }),
    builtinHash: (layer) => plugin(layer, 'HashTransformer', {}),
    builtinSecret: (layer) => plugin(layer, 'SecretGenerator', sources(layer), 'generators'),
  };
}

/** The files of one tree, whose root is `overlay`. */
export function workloadTree(random) {
  const { pick, below } = random;
  const files = {};
  const [base, component, overlay, small] = ['base', 'component', 'overlay', 'small'].map(
    (name) => new Layer(name, files),
  );
  const kind = pick(['Deployment', 'StatefulSet', ...Object.keys(WORKLOADS)]);
  const namespace = pick([undefined, 'team']);
  // Both spellings of null, which a patch treats differently.
  const text = yaml(...objectsOf(random, kind, namespace)).replace(
    'initContainers: null',
    pick(['$&', 'initContainers:']),
  );
  base.add('resources', base.file(text), base.file(WIDGET));
  base.add('configMapGenerator', { name: 'settings', namespace, literals: ['branch=stable'] });
  base.add('secretGenerator', { name: 'token', namespace, literals: ['key=secret'] });
  const user = object('v1', 'Pod', 'user', { spec: { volumes: [{ name: 'a', configMap: { name: 'settings' } }] } });
  small.fields = { resources: [small.file(yaml(user))], configMapGenerator: [{ name: 'settings', literals: ['a=b'] }] };
  component.fields = { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component', resources: [] };
  overlay.add('resources', '../base');
  overlay.add('components', '../component');

  const steps = stepsOf(random, kind, namespace);
  const used = Array.from({ length: 3 + below(7) }, () => pick(Object.keys(steps)));
  for (const name of used) {
    const layer = pick([base, component, overlay, overlay]);
    // The origin of what a plugin's config generates is not computed.
    const wouldBeUnknown = name === 'builtinSecret' && used.includes('buildMetadata');
    if (!wouldBeUnknown) steps[name](layer, { overlay });
  }
  for (const layer of [base, component, overlay, small]) layer.write();
  return { files, used, steps: Object.keys(steps) };
}
