// Ways to break a tree. Each has the rule that must report it, and the words with which kustomize must fail.
import { ARGO, builtin, configMap, yaml } from './kustomize-trees.ts';

const NO_FILE = /no such file or directory/;
const addLabel = yaml([{ op: 'add', path: '/metadata/labels/x', value: 'z' }]);
const select = { select: { kind: 'Application' }, fieldPaths: ['spec.project'] };
const inline = (field, kind, fields) => (layer, path) => layer.add(field, yaml(builtin(kind, 'broken', fields(path))));

/** Every field that names a file. */
const FIELDS = {
  resources: (layer, path) => layer.add('resources', path),
  bases: (layer, path) => layer.add('bases', path),
  generators: (layer, path) => layer.add('generators', path),
  transformers: (layer, path) => layer.add('transformers', path),
  validators: (layer, path) => layer.add('validators', path),
  configurations: (layer, path) => layer.add('configurations', path),
  crds: (layer, path) => layer.add('crds', path),
  openapi: (layer, path) => Object.assign(layer.fields, { openapi: { path } }),
  patches: (layer, path) => layer.add('patches', { path }),
  patchesStrategicMerge: (layer, path) => layer.add('patchesStrategicMerge', path),
  patchesJson6902: (layer, path) => layer.add('patchesJson6902', { path, target: { name: 'web' } }),
  replacements: (layer, path) => layer.add('replacements', { path }),
  files: (layer, path) => layer.add('configMapGenerator', { name: 'broken', files: [`key=${path}`] }),
  envs: (layer, path) => layer.add('secretGenerator', { name: 'broken', envs: [path] }),
  env: (layer, path) => layer.add('configMapGenerator', { name: 'broken', env: path }),
  PatchTransformer: inline('transformers', 'PatchTransformer', (path) => ({ path })),
  PatchStrategicMergeTransformer: inline('transformers', 'PatchStrategicMergeTransformer', (path) => ({
    paths: [path],
  })),
  ReplacementTransformer: inline('transformers', 'ReplacementTransformer', (path) => ({ replacements: [{ path }] })),
  SecretGenerator: inline('generators', 'SecretGenerator', (path) => ({ files: [path] })),
};

const anyField = ({ any, random }, path) => random.pick(Object.values(FIELDS))(any, path);
const set =
  (fields) =>
  ({ any }) =>
    Object.assign(any.fields, fields);
const add =
  (field, ...items) =>
  ({ any }) =>
    any.add(field, ...items);
const listing =
  (field, text, entry = (path) => path) =>
  ({ any }) =>
    any.add(field, entry(any.file(text)));
const twice = (overlay, fields) => {
  for (const name of ['one', 'two']) {
    overlay.file(yaml({ resources: ['../../base'], ...fields(name) }), `${name}/kustomization.yaml`);
  }
  overlay.fields = { resources: ['one', 'two'] };
};

const object = (kind, fields, apiVersion = 'v1') => ({ apiVersion, kind, metadata: { name: 'odd' }, ...fields });
/** Adds an object, and the fields that stumble on it. */
const beside =
  (odd, fields = {}) =>
  ({ overlay }) => {
    overlay.add('resources', overlay.file(yaml(odd)));
    for (const [field, value] of Object.entries(fields)) {
      if (Array.isArray(value)) overlay.add(field, ...value);
      else overlay.fields[field] = value;
    }
  };
const plugin = (kind, fields, field = 'transformers') => add(field, yaml(builtin(kind, 'broken', fields)));
const ODD_MAP = object('ConfigMap', { data: { text: 'a', number: 1, json: '{"a": 1}' } });
const patching = (patch) => beside(ODD_MAP, { patches: [{ target: { name: 'odd' }, patch: yaml(patch) }] });
const replacing = (source, target) =>
  beside(ODD_MAP, {
    replacements: [{ source: { name: 'odd', ...source }, targets: [{ select: { name: 'odd' }, ...target }] }],
  });
const VAR = { name: 'A', objref: { apiVersion: 'v1', kind: 'ConfigMap', name: 'odd' } };
const binding = (kind, subjects) => object(kind, { subjects }, 'rbac.authorization.k8s.io/v1');
const account = (namespace) => object('ServiceAccount', { metadata: { name: 'odd', namespace } });

/** What fails only once a transformer meets the objects. */
const IN_TRANSFORMERS = {
  'a JSON patch of an absent key': [/nonexistent key/, patching([{ op: 'remove', path: '/data/gone' }])],
  'a patch that removes the name': [/missing metadata.name/, patching([{ op: 'remove', path: '/metadata/name' }])],
  'a merge patch of another shape': [/wrong node kind/, patching(object('ConfigMap', { data: ['a'] }))],
  'an unknown directive': [/unknown patch strategy/, patching(object('ConfigMap', { data: { $patch: 'drop' } }))],
  'an invalid label selector': [
    /unable to parse requirement/,
    add('patches', { target: { labelSelector: 'a b' }, patch: addLabel }),
  ],
  'an absent source field': [/is missing for replacement source/, replacing({ fieldPath: 'data.gone' }, {})],
  'a part out of bounds': [/out of bounds/, replacing({ options: { delimiter: '/', index: 3 } }, {})],
  'an absent target field': [/unable to find field/, replacing({}, { fieldPaths: ['data.gone'] })],
  'an absent field in a string': [/unable to find field/, replacing({}, { fieldPaths: ['data.json.b'] })],
  'a delimiter on a mapping': [
    /only be used with scalar/,
    replacing({}, { fieldPaths: ['data'], options: { delimiter: '/' } }),
  ],
  'a word in the place of a number': [/cannot decode/, replacing({}, { fieldPaths: ['data.number'] })],
  'a glob in a replacement': [/error parsing regexp/, replacing({}, { select: { name: '*' } })],
  'replicas of nothing': [/does not match a config/, add('replicas', { name: 'gone', count: 1 })],
  'a var of nothing': [/cannot be mapped/, add('vars', VAR)],
  'a var of an absent field': [
    /not found in corresponding/,
    beside(ODD_MAP, { vars: [{ ...VAR, fieldref: { fieldPath: 'a' } }] }),
  ],
  'a var declared twice': [/already encountered/, beside(ODD_MAP, { vars: [VAR, VAR] })],
  'labels on a selector that is a string': [
    /wrong node kind/,
    beside(object('Service', { spec: { selector: 'a' } }), { commonLabels: { a: 'b' } }),
  ],
  'images beside a list of volume names': [
    /expected sequence or mapping/,
    beside(object('Policy', { spec: { volumes: ['secret'] } }), { images: [{ name: 'a', newTag: 'b' }] }),
  ],
  'an image that is a mapping': [
    /wrong node kind/,
    beside(object('Thing', { containers: [{ image: { tag: 'a' } }] }), { images: [{ name: 'a', newTag: 'b' }] }),
  ],
  'a reference below a string': [
    /expected sequence or mapping/,
    beside(object('Pod', { spec: { imagePullSecrets: ['a'] } })),
  ],
  'a subject with no name': [/no 'name' field/, beside(binding('ClusterRoleBinding', [{ kind: 'Group' }]))],
  'a blank namespace': [
    /namespace is blank/,
    beside(binding('RoleBinding', [{ kind: 'ServiceAccount', name: 'a', namespace: null }])),
  ],
  'an ambiguous subject': [
    /multiple possible referrals/,
    (layers) => {
      for (const odd of [account('a'), account('b')]) beside(odd)(layers);
      beside(binding('ClusterRoleBinding', [{ name: 'odd' }]), { namePrefix: 'p-' })(layers);
    },
  ],
  'an unknown section of a configuration': [/unknown field/, listing('configurations', yaml({ names: [] }))],
  'field specs that conflict': [
    /conflicting fieldspecs/,
    listing('configurations', yaml({ commonLabels: [{ path: 'metadata/labels' }] })),
  ],
  'a key twice in an env file': [
    /illegally repeats/,
    listing('configMapGenerator', 'a=1\na=2\n', (path) => ({ name: 'env', envs: [path] })),
  ],
  'an env file that is not UTF-8': [
    /invalid utf8/,
    listing('configMapGenerator', Buffer.from([0x61, 0x3d, 0xff]), (path) => ({ name: 'env', envs: [path] })),
  ],
  'an unknown order': [
    /must be one of/,
    ({ overlay }) => Object.assign(overlay.fields, { sortOptions: { order: 'name' } }),
  ],
  'an unknown schema version': [/not built in/, set({ openapi: { version: 'v1.31.0' } })],
  'a prefix with no field specs': [/not expected to be nil/, plugin('PrefixTransformer', { prefix: 'a' })],
  'a config of the wrong shape': [/cannot unmarshal/, plugin('LabelTransformer', { labels: ['a'] })],
  'a patch transformer with no patch': [/must specify one of/, plugin('PatchTransformer', {})],
  'a validator that edits': [
    /shouldn't modify/,
    plugin('LabelTransformer', { labels: { a: 'b' }, fieldSpecs: [{ path: 'metadata/labels' }] }, 'validators'),
  ],
};

const BY_RULE = {
  'kustomize/file-missing': {
    ...Object.fromEntries(
      Object.entries(FIELDS).map(([field, name]) => [
        `no file under ${field}`,
        [NO_FILE, ({ any }) => name(any, 'gone.yaml')],
      ]),
    ),
    'no component': [NO_FILE, add('components', '../gone')],
    'a glob': [NO_FILE, add('resources', '*.yaml')],
    'a dangling link': [NO_FILE, (tree) => anyField(tree, tree.any.file({ link: 'gone.yaml' }))],
    'a loop of links': [/too many links/, (tree) => anyField(tree, tree.any.file({ link: 'loop' }, 'loop'))],
    'a bare folder': [
      /unable to find one of|must resolve to a file/,
      (tree) => anyField(tree, tree.any.file('', 'bare/a.yaml').split('/')[0]),
    ],
    'a file as a component': [/must build at directory/, listing('components', yaml(configMap('a')))],
  },
  'kustomize/load-restriction': {
    'a file outside': [/is not in or below/, (tree) => anyField(tree, tree.any.file('{}', '../outside.yaml'))],
    'a link to outside': [
      /is not in or below/,
      (tree) => anyField(tree, tree.any.file({ link: tree.any.file('{}', '../outside.yaml') })),
    ],
  },
  'kustomize/invalid': {
    ...IN_TRANSFORMERS,
    'an unknown field': [
      /unknown field/,
      ({ any, random }) => set(random.pick([{ resource: [] }, { images: [{ name: 'a', tag: 'b' }] }]))({ any }),
    ],
    'a wrong type': [
      /cannot unmarshal/,
      ({ any, random }) => set(random.pick([{ namespace: 12 }, { crds: 'a' }, { commonLabels: { a: true } }]))({ any }),
    ],
    'a bare name under patches': [/cannot unmarshal string/, listing('patches', yaml(configMap('settings')))],
    'a wrong kind': [/kind should be/, set({ kind: 'Kustomize' })],
    'a wrong apiVersion': [/apiVersion for/, set({ apiVersion: 'v1' })],
    'an empty kustomization': [/is empty/, ({ base }) => Object.assign(base, { fields: { kind: 'Kustomization' } })],
    'an empty entry': [
      /./,
      ({ any, random }) => any.add(random.pick(['resources', 'components', 'patches', 'crds', 'configurations']), null),
    ],
    'two kustomization files': [
      /multiple kustomization files/,
      ({ any }) => any.file('resources: []', any.name === 'Kustomization' ? 'kustomization.yml' : 'Kustomization'),
    ],
    'a component as a base': [
      /expected kind != 'Component'/,
      ({ overlay }) => overlay.add('resources', '../component'),
    ],
    'a base as a component': [/expected kind 'Component'/, ({ overlay }) => overlay.add('components', '../base')],
    'an unknown builtin': [/unable to load builtin/, add('transformers', yaml(builtin('LabelsTransformer', 'a', {})))],
    'a literal with no value': [/invalid literal source/, add('configMapGenerator', { name: 'a', literals: ['b'] })],
    'a repeated key': [/illegally repeats the key/, add('configMapGenerator', { name: 'a', literals: ['b=1', 'b=2'] })],
    'a manifest under crds': [/unable to parse open API definition/, listing('crds', yaml(configMap('a')))],
    'path and patch': [
      /can't be set at the same time/,
      listing('patches', addLabel, (path) => ({ path, patch: addLabel })),
    ],
    'an unknown patch option': [
      /unknown field/,
      add('patches', { patch: addLabel, target: {}, options: { rename: true } }),
    ],
    'a JSON patch with no target': [/must specify a target/, add('patches', { patch: addLabel })],
    'a patch that is no YAML': [/unable to parse SM or JSON patch/, add('patches', { patch: 'a: b: c', target: {} })],
    'a patch that is no JSON': [
      /unable to parse SM or JSON patch/,
      add('patches', { patch: '[{op: remove, path: /a}]', target: {} }),
    ],
    'a patch with no name': [
      /unable to parse SM or JSON patch/,
      add('patches', { patch: 'kind: Application', target: {} }),
    ],
    'several patches with a target': [
      /Multiple Strategic-Merge/,
      add('patches', { patch: yaml(configMap('a'), configMap('b')), target: {} }),
    ],
    'a merge patch as a JSON patch': [
      /cannot unmarshal object/,
      add('patchesJson6902', { patch: yaml(configMap('a')), target: { name: 'a' } }),
    ],
    'an empty JSON patch': [/empty/, listing('patchesJson6902', '', (path) => ({ path, target: { name: 'a' } }))],
    'an empty merge patch': [
      /patch appears to be empty/,
      ({ any }) => Object.assign(any.fields, { patchesStrategicMerge: [any.file('')] }),
    ],
    'a glob as a target': [/error parsing regexp/, add('patches', { patch: addLabel, target: { name: '*' } })],
    'an unmatched patch': [
      /failed to find unique target/,
      add('patches', { patch: yaml({ apiVersion: ARGO, kind: 'Application', metadata: { name: 'gone' } }) }),
    ],
    'an ambiguous patch': [
      /multiple matches for Id/,
      ({ overlay }) => {
        twice(overlay, (name) => ({ namePrefix: name }));
        overlay.add('patches', { patch: yaml(configMap('settings')) });
      },
    ],
    'a failing operation': [
      /does not apply/,
      add('patches', {
        target: { kind: 'ApplicationSet' },
        patch: yaml([{ op: 'add', path: '/spec/gone/a', value: 'b' }]),
      }),
    ],
    'a failing test': [
      /test failed/,
      add('patches', { target: { kind: 'ApplicationSet' }, patch: yaml([{ op: 'test', path: '/kind', value: 'b' }]) }),
    ],
    'an unknown operation': [
      /Unexpected kind/,
      add('patches', { target: { kind: 'ApplicationSet' }, patch: yaml([{ op: 'set', path: '/a', value: 'b' }]) }),
    ],
    'nothing to merge into': [
      /cannot merge or replace/,
      add('configMapGenerator', { name: 'gone', behavior: 'merge' }),
    ],
    'no source of a replacement': [
      /nothing selected by/,
      add('replacements', { source: { name: 'gone' }, targets: [select] }),
    ],
    'several sources of a replacement': [
      /multiple matches for selector/,
      add('replacements', { source: { group: 'argoproj.io' }, targets: [select] }),
    ],
    'a replacement with no targets': [/at least one target/, add('replacements', { source: { name: 'settings' } })],
    'a replacement with no select': [
      /resources to select/,
      add('replacements', { source: { name: 'settings' }, targets: [{}] }),
    ],
    'an empty file of replacements': [/./, listing('replacements', '', (path) => ({ path }))],
  },
  'kustomize/resource-invalid': {
    'no name': [/missing metadata.name/, listing('resources', yaml({ kind: 'Job', metadata: { generateName: 'a' } }))],
    'no kind': [/missing kind|missing Resource metadata/, listing('resources', yaml({ replicas: 2 }))],
    'a repeated YAML key': [/already defined/, listing('resources', `${yaml(configMap('a'))}data: {}\n`)],
    'a number as a key': [/unsupported type/, listing('resources', `${yaml(configMap('a'))}  80: b\n`)],
  },
  'yaml/syntax': {
    'a resource that is no YAML': [/MalformedYAMLError/, listing('resources', 'a: b: c\n')],
    'a kustomization that is no YAML': [
      /invalid Kustomization/,
      ({ any }) => any.file('resources:\n\t- a\n', any.name),
    ],
  },
  'kustomize/duplicate-resource': {
    'an object listed twice': [
      /already registered id/,
      ({ any }) => any.add('resources', any.file(yaml(configMap('a'))), any.file(yaml(configMap('a')))),
    ],
    'a base reached twice': [/already registered id/, ({ overlay }) => twice(overlay, () => ({}))],
    'a patch that gives two objects one name': [
      /already registered id/,
      (layers) => {
        beside(configMap('even'))(layers);
        patching([{ op: 'replace', path: '/metadata/name', value: 'even' }])(layers);
      },
    ],
    'a generated duplicate': [/behavior must be merge or replace/, add('configMapGenerator', { name: 'settings' })],
    'a config listed twice': [
      /already registered id/,
      ({ any }) => any.add('generators', ...Array(2).fill(yaml(builtin('SecretGenerator', 'a', {})))),
    ],
    'a clash of namespaces': [
      /ID conflict/,
      ({ overlay }) => {
        twice(overlay, (namespace) => ({ namespace }));
        overlay.fields.namespace = 'shared';
      },
    ],
  },
  'kustomize/cycle': {
    'a base that lists its overlay': [/cycle detected/, ({ base }) => base.add('resources', '../overlay')],
    'a component that lists itself': [/cycle detected/, ({ component }) => component.add('components', '../component')],
    'the folder above': [/cycle detected/, add('resources', '..')],
  },
  'kustomize/helm-not-enabled': {
    'a chart': [/must specify --enable-helm/, add('helmCharts', { name: 'web', repo: 'https://charts.example.com' })],
  },
  'kustomize/plugin-not-enabled': {
    'an external plugin': [
      /external plugins disabled/,
      add('generators', yaml({ apiVersion: 'example.com/v1', kind: 'Maker', metadata: { name: 'a' } })),
    ],
  },
};

export const FAULTS = Object.entries(BY_RULE).flatMap(([rule, faults]) =>
  Object.entries(faults).map(([name, [words, inject]]) => ({ rule, name, words, inject })),
);
