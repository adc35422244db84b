// The fields of a kustomization file, of `configurations` and of the builtin plugins, with their Go types.

export type Type = 'string' | 'boolean' | 'number' | 'any' | { list: Type } | { map: Type } | Struct;

export interface Struct {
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
const HELM_GLOBALS = struct('chartHome configHome');
const HELM_CHART = struct('name version repo releaseName namespace valuesFile valuesMerge kubeVersion nameTemplate', {
  ...each('additionalValuesFiles apiVersions', STRINGS),
  ...each('includeCRDs skipHooks skipTests debug devel', 'boolean'),
  valuesInline: { map: 'any' },
});
/** The config of the builtin HelmChartInflationGenerator. */
export const CHART_GENERATOR: Struct = { fields: new Map([...HELM_GLOBALS.fields, ...HELM_CHART.fields]) };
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
  helmGlobals: HELM_GLOBALS,
  helmCharts: { list: HELM_CHART },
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
export const ADDED_IN: ReadonlyMap<string, string> = new Map(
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
