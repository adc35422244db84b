// What a strategic-merge patch needs of an OpenAPI v2 document: the lists that merge, and the way to them.

import { cached } from '../common/memo.ts';

export interface FieldRule {
  /** The type of the field, or of its items. Absent if no list below it merges. */
  readonly type?: string;
  /** Set for a list that merges. Empty if its items are scalars. */
  readonly keys?: readonly string[];
}

export interface MergeTable {
  /** The type of each `APIVERSION KIND` that has a list that merges. */
  readonly kinds: Readonly<Record<string, string>>;
  /** The field `*` stands for any other. */
  readonly types: Readonly<Record<string, Readonly<Record<string, FieldRule>>>>;
  /** Each `APIVERSION KIND` that has no namespace. */
  readonly clusterScoped: readonly string[];
}

type Json = Readonly<Record<string, unknown>>;

const GVK = 'x-kubernetes-group-version-kind';

const objectIn = (value: unknown): Json => (typeof value === 'object' && value !== null ? (value as Json) : {});
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function typeKeyOf(gvk: unknown): string {
  const { group, version, kind } = objectIn(gvk);
  return `${group ? `${group}/` : ''}${version} ${kind}`;
}

function mergeKeysOf(schema: Json): string[] | undefined {
  if (!String(schema['x-kubernetes-patch-strategy']).split(',').includes('merge')) return undefined;
  const key = schema['x-kubernetes-patch-merge-key'];
  return listIn(schema['x-kubernetes-list-map-keys'] ?? (key ? [key] : [])).map(String);
}

export function mergeTableOf(document: unknown): MergeTable {
  const definitions = objectIn(objectIn(document).definitions);
  const types = new Map<string, Map<string, FieldRule>>();
  const referenceIn = (schema: Json): string | undefined =>
    typeof schema.$ref === 'string' ? schema.$ref.replace('#/definitions/', '') : undefined;

  const addType = (name: string, schema: Json): string => {
    const fields = new Map<string, FieldRule>();
    types.set(name, fields);
    const properties = { '*': schema.additionalProperties, ...objectIn(schema.properties) };
    for (const [field, written] of Object.entries(properties)) {
      if (typeof written !== 'object') continue;
      const reference = referenceIn(objectIn(written));
      const property = objectIn(reference ? definitions[reference] : written);
      const keys = mergeKeysOf(property);
      // A list that does not merge is replaced whole, so its items do not matter.
      if (property.type === 'array' && !keys) continue;
      const inner = objectIn(keys ? property.items : written);
      fields.set(field, { type: referenceIn(inner) ?? addType(`${name}.${field}`, inner), keys });
    }
    return name;
  };
  for (const [name, schema] of Object.entries(definitions)) addType(name, objectIn(schema));

  const needed = typesWithMergedLists(types);
  const kinds = Object.entries(definitions)
    .filter(([name]) => needed.has(name))
    .flatMap(([name, schema]) => listIn(objectIn(schema)[GVK]).map((gvk) => [typeKeyOf(gvk), name]));
  const neededFields = (fields: ReadonlyMap<string, FieldRule>): [string, FieldRule][] =>
    [...fields]
      .map(([field, { type = '', keys }]): [string, FieldRule] => [
        field,
        { type: needed.has(type) ? type : undefined, keys },
      ])
      .filter(([, { type, keys }]) => type ?? keys);
  const kept = [...types].filter(([name]) => needed.has(name));
  return {
    kinds: Object.fromEntries(kinds),
    types: Object.fromEntries(kept.map(([name, fields]) => [name, Object.fromEntries(neededFields(fields))])),
    clusterScoped: clusterScopedIn(objectIn(objectIn(document).paths)),
  };
}

function typesWithMergedLists(types: ReadonlyMap<string, ReadonlyMap<string, FieldRule>>): Set<string> {
  const needed = new Set<string>();
  const users = new Map<string | undefined, string[]>();
  for (const [name, fields] of types) {
    for (const { type, keys } of fields.values()) {
      if (keys) needed.add(name);
      cached(users, type, () => []).push(name);
    }
  }
  // A Set's iterator also visits what is added meanwhile, so this reaches the users of users.
  for (const name of needed) for (const user of users.get(name) ?? []) needed.add(user);
  return needed;
}

function clusterScopedIn(paths: Json): string[] {
  const isNamespaced = new Map<string, boolean>();
  for (const [path, operations] of Object.entries(paths)) {
    const gvk = objectIn(objectIn(operations).get)[GVK];
    if (!gvk) continue;
    const key = typeKeyOf(gvk);
    isNamespaced.set(key, isNamespaced.get(key) === true || path.includes('namespaces/{namespace}'));
  }
  return [...isNamespaced.keys()].filter((key) => !isNamespaced.get(key));
}
