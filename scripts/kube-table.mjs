// The table of built-in kinds, from OpenAPI v2 documents. src/kube/schema/built-in.ts describes and reads its notation.

/** Types that Go decodes in a way of their own, or that are not looked into. */
const SPECIAL_TYPES = {
  Quantity: 'quantity',
  IntOrString: 'int-or-string',
  Time: 'time',
  MicroTime: 'time',
  RawExtension: 'any',
  FieldsV1: 'any',
  JSONSchemaProps: 'any',
};

const minorOf = ({ info }) => Number(/^v?1\.(\d+)/.exec(info.version)[1]);

/** `io.k8s.api.core.v1.Pod` becomes `Pod`, and `io.k8s.api.apps.v1.Deployment` becomes `apps.v1.Deployment`. */
const shortName = (name) => name.replace(/^io\.k8s\.(api\.|[\w-]+\.pkg\.apis\.)/, '').replace(/^(core|meta)\.v1\./, '');

const definitionOf = (property) =>
  (property.items ?? property.additionalProperties ?? property).$ref?.split('/').at(-1);

function typeOf(property) {
  if (property.$ref) return SPECIAL_TYPES[property.$ref.split('.').at(-1)] ?? shortName(definitionOf(property));
  if (property.items) return `[]${typeOf(property.items)}`;
  if (property.additionalProperties) return `{}${typeOf(property.additionalProperties)}`;
  if (property.format === 'byte') return 'bytes';
  if (property.format === 'int32') return 'int32';
  return property.type === 'object' ? 'any' : property.type;
}

/** What server-side apply tells a list's items apart by: `=` for the items themselves. Empty for an atomic list. */
function keysOf(property) {
  const listType = property['x-kubernetes-list-type'];
  if (listType === 'map') return property['x-kubernetes-list-map-keys'].join(',');
  if (listType === 'set') return '=';
  const isMerged = !listType && property['x-kubernetes-patch-strategy']?.includes('merge');
  return isMerged ? (property['x-kubernetes-patch-merge-key'] ?? '=') : '';
}

/** Each kind that can be created and then read back, with its definition's name. */
function kindsIn({ paths }) {
  const kinds = new Map();
  for (const [path, { post, get }] of Object.entries(paths)) {
    if (!post || !get || path.includes('{name}')) continue;
    const { group, version, kind } = post['x-kubernetes-group-version-kind'];
    const body = post.parameters.find((parameter) => parameter.in === 'body');
    kinds.set(`${group ? `${group}/` : ''}${version} ${kind}`, definitionOf(body.schema));
  }
  return kinds;
}

/** `history` has the field's property, or undefined, for each release that has its type. */
function describeField(name, history) {
  const present = history.filter(({ property }) => property);
  const latest = present.at(-1);
  const lastWithout = history.findLast(({ minor }) => minor < present[0].minor);
  const firstWithout = history.find(({ minor }) => minor > latest.minor);
  const keys = keysOf(latest.property);
  const isKeyedAlike = present.every(({ property }) => keysOf(property) === keys);
  return [
    `${name}:${typeOf(latest.property)}`,
    keys && `(${isKeyedAlike ? keys : ''})`,
    lastWithout && `>${lastWithout.minor}`,
    firstWithout && `<${firstWithout.minor}`,
  ].join('');
}

const sorted = (entries) => Object.fromEntries([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));

export function kubeTableOf(documents) {
  const releases = documents.toSorted((a, b) => minorOf(a) - minorOf(b));
  const kinds = kindsIn(releases.at(-1));
  const types = new Map();
  const pending = new Set(kinds.values());
  for (const type of pending) {
    const versions = releases
      .filter(({ definitions }) => definitions[type])
      .map((release) => ({ minor: minorOf(release), properties: release.definitions[type].properties ?? {} }));
    const names = new Set(versions.flatMap(({ properties }) => Object.keys(properties)));
    const fields = [...names].sort().map((name) => {
      const history = versions.map(({ minor, properties }) => ({ minor, property: properties[name] }));
      const { property } = history.findLast((entry) => entry.property);
      // The server discards the status that an object is sent with.
      if (name === 'status' && property.$ref)
        return describeField(
          name,
          history.map((entry) => ({ ...entry, property: entry.property && { type: 'object' } })),
        );
      const nested = definitionOf(property);
      if (nested && !SPECIAL_TYPES[nested.split('.').at(-1)]) pending.add(nested);
      return describeField(name, history);
    });
    types.set(shortName(type), fields.join(' '));
  }
  return {
    releases: releases.map(minorOf),
    kinds: sorted([...kinds].map(([kind, type]) => [kind, shortName(type)])),
    types: sorted(types),
  };
}
