// The fields of a kustomization file, as Go decodes them: in any letter case, with no coercion and no unknown ones.

import type { Fault } from '../common/fault.ts';
import { didYouMean, nearest } from '../common/suggest.ts';
import { describeType, newMapping, newSequence, withText } from '../yaml/edit.ts';
import { isNull, keyOf, type Node } from '../yaml/node.ts';
import { hasPlaceholder, unlessPlaceholder } from '../yaml/placeholder.ts';

type Type = 'string' | 'boolean' | 'number' | 'any' | { list: Type } | { map: Type } | Struct;

interface Struct {
  /** By lower-case name. */
  readonly fields: ReadonlyMap<string, { name: string; type: Type }>;
}

function struct(strings: string, others: Readonly<Record<string, Type>> = {}): Struct {
  const all = [
    ...strings
      .split(' ')
      .filter(Boolean)
      .map((name) => [name, 'string'] as const),
    ...Object.entries(others),
  ];
  return { fields: new Map(all.map(([name, type]) => [name.toLowerCase(), { name, type }])) };
}

const each = (names: string, type: Type): Record<string, Type> =>
  Object.fromEntries(names.split(' ').map((name) => [name, type]));

const STRINGS: Type = { list: 'string' };
const PAIRS: Type = { map: 'string' };
const ID = 'group version kind name namespace';
const SELECTOR = struct(`${ID} labelSelector annotationSelector`);
const PATCH = struct('path patch', { target: SELECTOR, options: { map: 'boolean' } });
const IMAGE = struct('name newName newTag tagSuffix digest');
const IMAGES: Type = { list: IMAGE };
const REPLICA = struct('name', { count: 'number' });
const FIELD_SPECS: Type = { list: struct('group version kind path', { create: 'boolean' }) };
const FIELD_OPTIONS = struct('delimiter encoding', { index: 'number', create: 'boolean' });
const GENERATOR_OPTIONS = struct('', {
  ...each('labels annotations', PAIRS),
  ...each('disableNameSuffixHash immutable', 'boolean'),
});
const GENERATOR = { ...each('literals files envs', STRINGS), options: GENERATOR_OPTIONS };

export const REPLACEMENT = struct('path sourceValue', {
  source: struct(`${ID} fieldPath`, { options: FIELD_OPTIONS }),
  targets: {
    list: struct('', { select: SELECTOR, reject: { list: SELECTOR }, fieldPaths: STRINGS, options: FIELD_OPTIONS }),
  },
});

export const KUSTOMIZATION = struct('apiVersion kind namePrefix nameSuffix namespace', {
  ...each('resources components crds bases configurations generators transformers validators', STRINGS),
  ...each('patchesStrategicMerge buildMetadata', STRINGS),
  ...each('openapi commonLabels commonAnnotations', PAIRS),
  ...each('patches patchesJson6902', { list: PATCH }),
  ...each('images imageTags', IMAGES),
  metadata: struct('name namespace', each('labels annotations', PAIRS)),
  labels: {
    list: struct('', {
      pairs: PAIRS,
      ...each('includeSelectors includeTemplates', 'boolean'),
      fields: FIELD_SPECS,
    }),
  },
  replacements: { list: REPLACEMENT },
  replicas: { list: REPLICA },
  vars: { list: struct('name', { objref: struct(`apiVersion ${ID}`), fieldref: struct('fieldPath') }) },
  sortOptions: struct('order', { legacySortOptions: struct('', each('orderFirst orderLast', STRINGS)) }),
  configMapGenerator: { list: struct('name namespace behavior env', GENERATOR) },
  secretGenerator: { list: struct('name namespace behavior env type', GENERATOR) },
  generatorOptions: GENERATOR_OPTIONS,
  helmGlobals: struct('chartHome configHome'),
  helmCharts: {
    list: struct('name version repo releaseName namespace valuesFile valuesMerge kubeVersion nameTemplate', {
      ...each('additionalValuesFiles apiVersions', STRINGS),
      ...each('includeCRDs skipHooks skipTests debug devel', 'boolean'),
      valuesInline: { map: 'any' },
    }),
  },
  helmChartInflationGenerator: {
    list: struct(
      'chartName chartVersion chartRepoUrl chartHome chartRepoName helmBin helmHome values valuesMerge releaseName releaseNamespace',
      { valuesLocal: { map: 'any' }, extraArgs: STRINGS },
    ),
  },
  inventory: 'any',
});

/** A file of `configurations`. */
export const CONFIGURATION = struct('', {
  ...each('namePrefix nameSuffix namespace commonLabels labels templateLabels commonAnnotations', FIELD_SPECS),
  ...each('varReference images replicas', FIELD_SPECS),
  nameReference: { list: struct('group version kind', { fieldSpecs: FIELD_SPECS }) },
});

const METADATA = struct('name namespace');
const withSpecs = (strings: string, others: Readonly<Record<string, Type>> = {}): Struct =>
  struct(strings, { fieldSpecs: FIELD_SPECS, ...others });

/** The config of each builtin plugin that is modelled. */
export const BUILTIN_CONFIGS: ReadonlyMap<string, Struct> = new Map(
  Object.entries({
    AnnotationsTransformer: withSpecs('', { annotations: PAIRS }),
    ConfigMapGenerator: struct('name namespace behavior', { ...GENERATOR, metadata: METADATA }),
    HashTransformer: struct(''),
    ImageTagTransformer: withSpecs('', { imageTag: IMAGE }),
    LabelTransformer: withSpecs('', { labels: PAIRS }),
    NamespaceTransformer: withSpecs('setRoleBindingSubjects', { metadata: METADATA, unsetOnly: 'boolean' }),
    PatchJson6902Transformer: struct('path jsonOp', { target: SELECTOR }),
    PatchStrategicMergeTransformer: struct('patches', { paths: STRINGS }),
    PatchTransformer: PATCH,
    PrefixSuffixTransformer: withSpecs('prefix suffix'),
    PrefixTransformer: withSpecs('prefix'),
    ReplacementTransformer: struct('', { replacements: { list: REPLACEMENT } }),
    ReplicaCountTransformer: withSpecs('', { replica: REPLICA }),
    SecretGenerator: struct('name namespace behavior type', { ...GENERATOR, metadata: METADATA }),
    SuffixTransformer: withSpecs('suffix'),
  }),
);

/** The first kustomize that knows each newer field. */
const ADDED: ReadonlyMap<string, string> = new Map(
  Object.entries({
    '4.5.0': 'buildMetadata',
    '4.5.5': 'labels.includeTemplates',
    '5.0.0':
      'sortOptions helmCharts.additionalValuesFiles helmCharts.apiVersions helmCharts.nameTemplate helmCharts.skipHooks helmCharts.skipTests',
    '5.3.0': 'helmCharts.kubeVersion',
    '5.5.0': 'helmCharts.debug',
    '5.7.0': 'helmCharts.devel',
  }).flatMap(([version, paths]) => paths.split(' ').map((path) => [path, version] as const)),
);

/** Returns the value with every field under its proper name and all that is ill-typed left out. */
export function decodeStrictly(node: Node, type: Type, path: string, reject: (fault: Fault) => void): Node | undefined {
  if (type === 'any' || isNull(node) || node.kind === 'unknown') return node;
  const wrongType = (wanted: string): Node | undefined => {
    if (node.kind === 'scalar' && type !== 'string' && hasPlaceholder(node.text)) return unlessPlaceholder(node);
    const quote = node.kind === 'scalar' && type === 'string' ? `Quote it: "${node.text}". ` : '';
    const message = `${path || 'a kustomization'} must be ${wanted}, but is ${describeType(node)}`;
    reject({
      kind: 'invalid',
      at: node,
      message,
      help: `${quote}Kustomize would report: invalid Kustomization: json: cannot unmarshal`,
    });
    return undefined;
  };
  if (typeof type === 'string')
    return node.kind === 'scalar' && typeof node.value === type ? node : wrongType(`a ${type}`);
  if ('list' in type) {
    if (node.kind !== 'list') return wrongType('a list');
    const items = node.items.flatMap((item) => {
      if (path !== 'patches' || item.kind !== 'scalar' || isNull(item))
        return decodeStrictly(item, type.list, path, reject) ?? [];
      const [what, form] = item.text.includes('\n')
        ? ['this is a bare patch', 'patch: |-']
        : [`"${item.text}" is a bare name`, `path: ${item.text}`];
      const help = `Write "- ${form}". Kustomize would report: cannot unmarshal string into Go struct field Kustomization.patches`;
      reject({
        kind: 'invalid',
        at: item,
        message: `${what} under patches, which kustomize 5 rejects`,
        help,
        since: '5.0.0',
      });
      return newMapping(item, new Map([['path', item]]));
    });
    return newSequence(node, items);
  }
  if (node.kind !== 'map') return wrongType('a mapping');
  if ('fields' in type) return decodeStruct(node.fields, node, type, path, reject);
  for (const [key, value] of node.fields) decodeStrictly(value, type.map, `${path}.${key}`, reject);
  return node;
}

function decodeStruct(
  written: ReadonlyMap<string, Node>,
  at: Node,
  type: Struct,
  path: string,
  reject: (fault: Fault) => void,
): Node {
  const fields = new Map<string, Node>();
  const spellings = new Map<string, string>();
  for (const [key, value] of written) {
    const field = type.fields.get(key.toLowerCase());
    const quoted = `Kustomize would report: invalid Kustomization: json: unknown field "${key}"`;
    if (!field) {
      const guess = nearestField(key, type);
      reject({
        kind: 'invalid',
        at: keyOf(value),
        message: `"${key}" is not a field of ${path || 'a kustomization'}`,
        help: didYouMean(guess) + quoted,
      });
      continue;
    }
    const fieldPath = path ? `${path}.${field.name}` : field.name;
    const until = ADDED.get(fieldPath);
    if (until)
      reject({
        kind: 'invalid',
        at: keyOf(value),
        message: `"${key}" needs kustomize ${until} or newer`,
        help: `Upgrade Argo CD. ${quoted}`,
        until,
      });
    if (fieldPath === 'inventory')
      reject({
        kind: 'invalid',
        at: keyOf(value),
        message: '"inventory" was removed in kustomize 5',
        help: quoted,
        since: '5.0.0',
      });
    const decoded = decodeStrictly(value, field.type, fieldPath, reject);
    // Go reads the keys in sorted order, so of two spellings the one that sorts last wins.
    if (!decoded || key < (spellings.get(field.name) ?? '')) continue;
    fields.set(field.name, decoded);
    spellings.set(field.name, key);
  }
  return newMapping(at, fields);
}

/** As sigs.k8s.io/yaml fills a struct, which turns any scalar into a string where one is wanted. */
export function decodeLoosely(
  written: Node,
  root: Type,
  name: string,
  reject: (fault: Fault) => void,
  rejectsUnknownFields = false,
): Node | undefined {
  const decode = (node: Node, type: Type, path: string): Node | undefined => {
    if (type === 'any' || isNull(node) || node.kind === 'unknown') return node;
    if (node.kind === 'scalar' && typeof node.value === type) return node;
    if (node.kind === 'scalar' && type === 'string') return withText(node, String(node.value));
    if (node.kind === 'list' && typeof type === 'object' && 'list' in type)
      return newSequence(
        node,
        node.items.flatMap((item) => decode(item, type.list, path) ?? []),
      );
    if (node.kind !== 'map' || typeof type === 'string' || 'list' in type) {
      if (node.kind === 'scalar' && hasPlaceholder(node.text)) return unlessPlaceholder(node);
      const wanted = typeof type === 'string' ? `a ${type}` : `a ${'list' in type ? 'list' : 'mapping'}`;
      const message = `${path} must be ${wanted}, but is ${describeType(node)}`;
      reject({ kind: 'invalid', at: node, message, help: 'Kustomize would report: json: cannot unmarshal' });
      return undefined;
    }
    const fields = new Map<string, Node>();
    for (const [key, value] of node.fields) {
      const field = 'map' in type ? { name: key, type: type.map } : type.fields.get(key.toLowerCase());
      const decoded = field && decode(value, field.type, field.name);
      if (field && decoded) fields.set(field.name, decoded);
      if (field || !rejectsUnknownFields || 'map' in type) continue;
      const help = `${didYouMean(nearestField(key, type))}Kustomize would report: json: unknown field "${key}"`;
      reject({ kind: 'invalid', at: keyOf(value), message: `"${key}" is not a field of ${path}`, help });
    }
    return newMapping(node, fields);
  };
  return decode(written, root, name);
}

function nearestField(key: string, type: Struct): string | undefined {
  const names = [...type.fields.values()].map(({ name }) => name);
  return nearest(key, names) ?? names.find((name) => name.toLowerCase().endsWith(key.toLowerCase()));
}
