// Flattens the CRDs of several Argo CD releases into the table that src/argocd/crd.ts reads.

/** Fields whose schema repeats another one, which the table names instead of spelling it out again. */
const REPEATS = [
  [/^spec\.sources\[\]$/, 'spec.source'],
  [/^spec\.sourceHydrator\.drySource\.(directory|helm|kustomize|plugin)$/, 'spec.source.$1'],
  [/^spec\.generators\[\]\.\w+\.template$/, 'spec.template'],
  [/^spec\.generators\[\]\.(matrix|merge)\.generators\[\]$/, 'spec.generators[]'],
  [/^spec\.template\.spec$/, 'Application spec'],
];

function typeOf(schema) {
  if (schema['x-kubernetes-int-or-string']) return 'int-or-string';
  if (schema['x-kubernetes-preserve-unknown-fields']) return schema.type === 'object' ? 'map of any' : 'any';
  return schema.additionalProperties ? `map of ${typeOf(schema.additionalProperties)}` : schema.type;
}

/** What a string must keep to. */
function limitOf(schema) {
  if (schema.enum) return `one of ${schema.enum.join(' ')}`;
  return schema.maxLength ? `at most ${schema.maxLength}` : '';
}

/** Yields the path, the type and the limit of a field, then of each field below it. */
function* fieldsOf(schema, path, isRequired) {
  const mark = isRequired ? '!' : '';
  const [pattern, original] = REPEATS.find(([one]) => one.test(path)) ?? [];
  if (pattern) {
    yield [path, `same as ${path.replace(pattern, original)}${mark}`];
    return;
  }
  yield [path, typeOf(schema) + mark, limitOf(schema)];
  if (schema.items) yield* fieldsOf(schema.items, `${path}[]`, false);
  for (const [name, inner] of Object.entries(schema.properties ?? {}))
    yield* fieldsOf(inner, `${path}.${name}`, schema.required?.includes(name));
}

/** `releases` are those that ship this kind's CRD, oldest first. The newest that has a field decides its type. */
function tableOfKind(releases) {
  const fields = new Map();
  for (const { name, crd } of releases) {
    const root = crd.spec.versions.find((version) => version.name === 'v1alpha1').schema.openAPIV3Schema;
    for (const [path, type, limit = ''] of fieldsOf(root.properties.spec, 'spec', root.required?.includes('spec'))) {
      const earlier = fields.get(path);
      const limitSince = earlier?.limit === limit ? earlier.limitSince : name;
      fields.set(path, { type, since: earlier?.since ?? name, until: name, limit, limitSince });
    }
  }
  const rows = [...fields.keys()].sort().map((path) => {
    const { type, since, until, limit, limitSince } = fields.get(path);
    const span = [since === releases[0].name ? '' : since, until === releases.at(-1).name ? '' : until];
    return [path, [type, ...span, ...(limit ? [limit, limitSince] : [])].join('|').replace(/\|+$/, '')];
  });
  return Object.fromEntries(rows);
}

/** `releases` are `{ name, crds }`, oldest first, with each CRD parsed. */
export function crdTable(releases) {
  const all = releases.flatMap(({ name, crds }) => crds.map((crd) => ({ name, crd, kind: crd.spec.names.kind })));
  const kinds = [...new Set(all.map(({ kind }) => kind))].sort();
  return Object.fromEntries(kinds.map((kind) => [kind, tableOfKind(all.filter((one) => one.kind === kind))]));
}
