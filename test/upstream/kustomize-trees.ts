// Seeded kustomize trees: an overlay with a component on a base, which holds Applications and an ApplicationSet.
// Most steps are valid. Some name an object or a path at random, and so fail or not by chance.
import { stringify } from 'yaml';

export const ARGO = 'argoproj.io/v1alpha1';
export const yaml = (...documents) =>
  documents.map((one) => stringify(one, { aliasDuplicateObjects: false, version: '1.1' })).join('---\n');
export const configMap = (name, data = { key: 'value' }) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data,
});
export const builtin = (kind, name, fields) => ({ apiVersion: 'builtin', kind, metadata: { name }, ...fields });

/** One folder's kustomization, and the files beside it. */
export class Layer {
  fields: Record<string, unknown> = {};
  name = 'kustomization.yaml';
  private count = 0;

  constructor(
    readonly folder,
    readonly files,
  ) {}

  unique(stem) {
    return `${this.folder}-${stem}${this.count++}`;
  }

  /** Writes a file, and returns the entry that names it. */
  file(content, name = `${this.unique('file')}.yaml`) {
    this.files[`${this.folder}/${name}`] = content;
    return name;
  }

  add(field, ...items) {
    this.fields[field] = [...(this.fields[field] ?? []), ...items];
  }

  write() {
    this.files[`${this.folder}/${this.name}`] ??= yaml(this.fields);
  }
}

const source = (path) => ({ repoURL: 'https://git.example.com/acme/apps', targetRevision: 'v1', path });

const spec = (name) => ({
  project: 'default',
  destination: { server: 'https://kubernetes.default.svc', namespace: name },
  source: {
    ...source(`apps/${name}`),
    helm: {
      valueFiles: ['a.yaml', 'b.yaml'],
      parameters: [
        { name: 'tag', value: 'one' },
        { name: 'size', value: 'small' },
      ],
    },
  },
});

const application = (name, namespace, tier) => ({
  apiVersion: ARGO,
  kind: 'Application',
  metadata: { name, namespace, labels: { tier }, annotations: { team: name } },
  spec: spec(name),
});

const applicationSet = (namespace) => ({
  apiVersion: ARGO,
  kind: 'ApplicationSet',
  metadata: { name: 'fleet', namespace, labels: { tier: 'back' }, annotations: { team: 'fleet' } },
  spec: {
    generators: [{ list: { elements: [{ env: 'dev' }, { env: 'prod' }] } }],
    template: { metadata: { name: 'fleet-{{env}}' }, spec: spec('fleet') },
  },
});

/** Each of these adds one feature to a layer. */
function stepsOf(random, namespace) {
  const { pick, below, some } = random;
  const word = () => pick(['red', 'green', 'blue', 'a/b', 'v2']);
  const label = () => pick(['front', 'back', 'edge']);
  const kindOf = () => pick(['Application', 'Application', 'ApplicationSet']);
  const specOf = (kind) => (kind === 'Application' ? ['spec'] : ['spec', 'template', 'spec']);
  const nameOf = (kind) => (kind === 'Application' ? pick(['web', 'api']) : 'fleet');

  const target = (kind) => ({
    kind,
    ...pick([
      {},
      { name: nameOf(kind) },
      { name: pick(['w.*', 'web|api', 'we', 'p-.*', '.*-s', 'renamed']) },
      { group: 'argoproj.io', version: pick(['v1alpha1', 'v1']) },
      { namespace: pick(['argocd', 'default', 'moved']) },
      { labelSelector: pick(['tier=front', 'tier!=front', 'tier in (back,edge)', 'env', '!env']) },
      { annotationSelector: pick(['team=web', 'note']) },
    ]),
  });

  const mergePatch = (kind = kindOf(), metadata = {}) => {
    const change = pick([
      { source: { path: word() } },
      { source: { targetRevision: word(), helm: { valueFiles: [word()] } } },
      { source: { helm: { parameters: [{ name: 'tag', value: word() }] } } },
      { source: { helm: { valueFiles: [], releaseName: word() } } },
      { source: { plugin: null }, syncPolicy: { automated: {} } },
      { syncPolicy: null },
      { syncPolicy: { $patch: 'delete' } },
      { syncPolicy: { automated: { prune: true, selfHeal: null }, syncOptions: ['CreateNamespace=true'] } },
      { destination: { $patch: 'replace', name: word(), namespace: 'other' } },
      { info: [{ name: word(), value: word() }] },
      { info: [{ name: word(), value: word() }, { $patch: 'replace' }] },
    ]);
    return {
      apiVersion: ARGO,
      kind,
      metadata: { name: nameOf(kind), namespace, ...pick([{}, {}, { labels: { tier: label() } }]), ...metadata },
      ...specOf(kind).reduceRight((inner, key) => ({ [key]: inner }), change),
    };
  };

  const operations = (kind) => {
    const at = (path) => `/${specOf(kind).join('/')}/${path}`;
    const operation = () =>
      pick([
        { op: 'replace', path: at('source/path'), value: word() },
        { op: 'replace', path: at('source/chart'), value: word() },
        { op: 'add', path: at(`source/helm/valueFiles/${pick(['-', '-', '0', '2', '-1'])}`), value: word() },
        { op: 'add', path: at('syncPolicy'), value: { automated: { prune: false } } },
        { op: 'add', path: '/metadata/annotations/example.com~1note', value: word() },
        { op: 'add', path: '/metadata/labels/env', value: label() },
        { op: 'remove', path: at(pick(['source/helm/valueFiles/0', 'source/targetRevision'])) },
        { op: 'copy', from: at('source/path'), path: at('destination/namespace') },
        { op: 'copy', from: at('source'), path: at('previous') },
        { op: 'move', from: at('source/helm/parameters/0'), path: at('source/helm/parameters/-') },
        { op: 'test', path: at('project'), value: 'default' },
      ]);
    return [operation(), ...some(1, operation)];
  };

  const patchText = (layer, text) => (below(2) ? { patch: text } : { path: layer.file(text) });
  const json = (list) => (below(3) ? yaml(list) : JSON.stringify(list));
  const plugin = (layer, field, config) => {
    const form = pick(['file', 'inline', 'folder']);
    if (form !== 'folder') return layer.add(field, form === 'file' ? layer.file(yaml(config)) : yaml(config));
    const folder = layer.unique('configs');
    layer.file(yaml(config), `${folder}/config.yaml`);
    layer.file(yaml({ resources: ['config.yaml'] }), `${folder}/kustomization.yaml`);
    layer.add(field, folder);
  };
  const transformer = (layer, kind, fields) =>
    plugin(layer, 'transformers', builtin(kind, layer.unique('plugin'), fields));

  const replacement = () => {
    const kind = kindOf();
    const at = (path) => [...specOf(kind), path].join('.');
    const select = pick([{ kind }, { kind, name: nameOf(kind) }, { kind, labelSelector: 'tier=back' }]);
    const write = pick([
      { fieldPaths: [at('source.path')] },
      { fieldPaths: [at('source.path'), at('project')], options: { delimiter: '/', index: pick([-1, 0, 1, 5]) } },
      { fieldPaths: [at('source.kustomize.namePrefix')], options: { create: true } },
      { fieldPaths: [at('source.helm.parameters.[name=tag].value')] },
      { fieldPaths: [at('source.helm.parameters.[name=extra].value')], options: { create: true } },
      { fieldPaths: [at('source.helm.parameters.*.value')] },
      { fieldPaths: ['metadata.annotations.[example.com/from]'], options: { create: true } },
    ]);
    const from = pick([
      { fieldPath: 'data.branch' },
      { fieldPath: 'data.folder', options: { delimiter: '/', index: 1 } },
      {},
    ]);
    const reject = pick([undefined, undefined, [{ name: 'api' }], [{ labelSelector: 'tier=front' }]]);
    return { source: { kind: 'ConfigMap', name: 'settings', ...from }, targets: [{ select, reject, ...write }] };
  };

  const generatorSources = (layer) =>
    pick([
      () => ({ literals: [`branch=${word()}`, 'quoted="text"'] }),
      () => ({ files: [layer.file('text'), `branch=${layer.file(word())}`] }),
      () => ({ envs: [layer.file(`# note\nbranch=${word()}\n\nbare\n`)] }),
    ])();
  const NAMES = { fieldSpecs: [{ path: 'metadata/name' }] };

  return {
    mergePatch: (layer) => layer.add('patches', patchText(layer, yaml(mergePatch()))),
    severalPatches: (layer) => layer.add('patches', patchText(layer, yaml(mergePatch(), mergePatch()))),
    targetedPatch: (layer, kind = kindOf()) =>
      layer.add('patches', { target: target(kind), ...patchText(layer, yaml(mergePatch(kind, { name: 'any' }))) }),
    jsonPatch: (layer, kind = kindOf()) =>
      layer.add('patches', { target: target(kind), ...patchText(layer, json(operations(kind))) }),
    oldMergePatch: (layer, text = yaml(mergePatch())) =>
      layer.add('patchesStrategicMerge', below(2) ? text : layer.file(text)),
    oldJsonPatch: (layer, kind = kindOf()) =>
      layer.add('patchesJson6902', {
        target: { kind, name: nameOf(kind) },
        ...patchText(layer, json(operations(kind))),
      }),
    renamingPatch: (layer) => {
      const renaming = yaml([{ op: 'replace', path: '/metadata/name', value: layer.unique('renamed') }]);
      layer.add(pick(['patches', 'patchesJson6902']), {
        target: { kind: 'Application', name: 'api' },
        patch: renaming,
      });
    },
    allowedRename: (layer) =>
      layer.add('patches', {
        target: { kind: 'Application', name: 'web' },
        options: { allowNameChange: true },
        patch: yaml(mergePatch('Application', { name: 'renamed' })),
      }),
    deletion: (layer) =>
      layer.add('patches', {
        patch: yaml({ $patch: 'delete', apiVersion: ARGO, kind: 'Application', metadata: { name: 'api', namespace } }),
      }),
    localConfig: (layer) => {
      const annotations = { 'config.kubernetes.io/local-config': pick(['true', 'false']) };
      layer.add('patches', {
        target: { name: 'api' },
        patch: yaml({ kind: 'Application', metadata: { name: 'any', annotations } }),
      });
    },
    replacement: (layer) =>
      layer.add(
        'replacements',
        pick([replacement, () => ({ path: layer.file(yaml(below(2) ? replacement() : [replacement()])) })])(),
      ),
    prefix: (layer) => Object.assign(layer.fields, { namePrefix: 'p-' }),
    suffix: (layer) => Object.assign(layer.fields, { nameSuffix: '-s' }),
    namespace: (layer) => Object.assign(layer.fields, { namespace: pick(['moved', 'argocd']) }),
    labels: (layer) => layer.add('labels', { pairs: { env: label() }, includeSelectors: below(2) === 0 }),
    commonLabels: (layer) => Object.assign(layer.fields, { commonLabels: { tier: label() } }),
    annotations: (layer) => Object.assign(layer.fields, { commonAnnotations: { note: word() } }),
    generator: (layer) =>
      layer.add(pick(['configMapGenerator', 'secretGenerator']), {
        name: layer.unique('made'),
        ...generatorSources(layer),
      }),
    mergingGenerator: (layer) =>
      layer.add('configMapGenerator', { name: 'settings', behavior: 'merge', ...generatorSources(layer) }),
    builtinGenerator: (layer) =>
      plugin(layer, 'generators', builtin('ConfigMapGenerator', layer.unique('made'), generatorSources(layer))),
    builtinPatch: (layer, kind = kindOf()) =>
      transformer(layer, 'PatchTransformer', { target: target(kind), ...patchText(layer, json(operations(kind))) }),
    builtinJsonPatch: (layer) =>
      transformer(layer, 'PatchJson6902Transformer', {
        target: { name: 'web' },
        path: layer.file(json(operations('Application'))),
      }),
    builtinMergePatch: (layer) =>
      transformer(layer, 'PatchStrategicMergeTransformer', { paths: [layer.file(yaml(mergePatch()))] }),
    builtinReplacement: (layer) =>
      transformer(layer, 'ReplacementTransformer', { replacements: [{ path: layer.file(yaml(replacement())) }] }),
    builtinAffix: (layer) => transformer(layer, 'PrefixSuffixTransformer', { prefix: 'b-', suffix: '-t', ...NAMES }),
    builtinLabels: (layer) =>
      transformer(layer, 'LabelTransformer', {
        labels: { env: label() },
        fieldSpecs: [{ kind: kindOf(), path: 'metadata/labels', create: true }],
      }),
    builtinNamespace: (layer) =>
      transformer(layer, 'NamespaceTransformer', {
        metadata: { name: layer.unique('plugin'), namespace: 'moved' },
        unsetOnly: below(2) === 0,
      }),
    validator: (layer) =>
      plugin(
        layer,
        'validators',
        builtin('PatchTransformer', layer.unique('check'), {
          target: { kind: 'None' },
          path: layer.file(json(operations('Application'))),
        }),
      ),
    configurations: (layer) =>
      layer.add('configurations', layer.file(yaml({ namePrefix: [{ kind: 'Widget', path: 'spec/name' }] }))),
    crds: (layer) => layer.add('crds', layer.file('{"example.com/v1.Widget": {"Schema": {}}}')),
    oddPath: (layer) =>
      layer.add(
        'resources',
        pick(['./', 'gone/../', `../${layer.folder}/`]) + layer.file(yaml(configMap(layer.unique('odd')))),
      ),
    linkedFile: (layer) =>
      layer.add('resources', layer.file({ link: layer.file(yaml(configMap(layer.unique('linked')))) })),
    list: (layer) =>
      layer.add(
        'resources',
        layer.file(yaml({ apiVersion: 'v1', kind: 'List', items: [configMap(layer.unique('item'))] })),
      ),
    comments: (layer) => layer.add('resources', layer.file('# nothing\n---\n')),
    clusterScoped: (layer) =>
      layer.add(
        'resources',
        layer.file(
          yaml({
            apiVersion: 'rbac.authorization.k8s.io/v1',
            kind: 'ClusterRole',
            metadata: { name: layer.unique('role') },
          }),
        ),
      ),
    otherFileName: (layer) => Object.assign(layer, { name: pick(['kustomization.yml', 'Kustomization']) }),
  };
}

/** The files of one tree, whose root is `overlay`. `inject` may spoil its layers before they are written. */
export function randomTree(random, inject, stepCount = 3 + random.below(6)) {
  const { pick } = random;
  const files = {};
  const [base, component, overlay] = ['base', 'component', 'overlay'].map((folder) => new Layer(folder, files));
  const namespace = pick(['argocd', 'argocd', undefined]);
  const apps = [application('web', namespace, 'front'), application('api', namespace, 'back')];
  const settings = configMap('settings', { branch: 'stable', folder: 'envs/prod' });
  base.add('resources', base.file(yaml(...apps)), base.file(yaml(applicationSet(namespace), settings)));
  component.fields = { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component', resources: [] };
  files['base-link'] = { link: 'base' };
  overlay.add(pick(['resources', 'resources', 'bases']), pick(['../base', '../base/', '../base-link']));
  overlay.add('components', '../component');

  const steps = stepsOf(random, namespace);
  const used = Array.from({ length: stepCount }, () => pick(Object.keys(steps)));
  for (const name of used) steps[name](pick([base, component, overlay, overlay]));
  inject?.({ base, component, overlay, any: pick([base, component, overlay]), random });
  for (const layer of [base, component, overlay]) layer.write();
  return { files, used, steps: Object.keys(steps) };
}
