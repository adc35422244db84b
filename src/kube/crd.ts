// What a CustomResourceDefinition says of its objects.

import { lazy, memoize } from '../common/memo.ts';
import { walk } from '../yaml/edit.ts';
import { get, getFields, getItems, getString, getTexts, isTrue, type Node } from '../yaml/node.ts';
import type { ObjectId } from '../yaml/object-id.ts';
import { schemaOfType } from './schema/built-in.ts';
import { ANY, type FieldSchema, type ObjectSchema, type ValueSchema } from './schema/schema.ts';

/** A CRD is named PLURAL.GROUP, so its group is known without reading it. */
export const groupDefinedBy = ({ name }: ObjectId): string => name.slice(name.indexOf('.') + 1);

/** The project behind an API group: `cert-manager` for `acme.cert-manager.io`, `cluster` for `cluster.x-k8s.io`. */
export const projectOf = (group: string): string | undefined =>
  group
    .replace(/\.(x-)?k8s(?=\.io$)/, '')
    .split('.')
    .at(-2);

export const kindDefinedBy = (crd: Node | undefined): string => getString(crd, 'spec', 'names', 'kind');

/** The OpenAPI schema of each version that is served. */
export function servedVersionsOf(crd: Node | undefined): ReadonlyMap<string, Node | undefined> {
  const served = getItems(crd, 'spec', 'versions').filter((version) => isTrue(version, 'served'));
  return new Map(served.map((version) => [getString(version, 'name'), get(version, 'schema', 'openAPIV3Schema')]));
}

/** The schema of a whole custom resource. As a rule the server discards the status that one is sent with. */
export const schemaOfResource = memoize((openApi: Node): ValueSchema => {
  const schema = objectSchema(openApi, keepsUnknown(openApi), true);
  return { ...schema, fields: lazy(() => new Map([...schema.fields(), ['status', { schema: ANY }]])) };
});

const keepsUnknown = (openApi: Node): boolean => isTrue(openApi, 'x-kubernetes-preserve-unknown-fields');

/** Server-side apply accepts unknown fields at any depth below a value that keeps them, which `isBelowOpen` says. */
function schemaOf(openApi: Node | undefined, isBelowOpen: boolean): ValueSchema {
  if (openApi?.kind !== 'map') return ANY;
  if (isTrue(openApi, 'x-kubernetes-int-or-string')) return { type: 'int-or-string' };
  const type = getString(openApi, 'type');
  const isOpen = isBelowOpen || keepsUnknown(openApi);
  if (type === 'object') return objectSchema(openApi, isOpen, isTrue(openApi, 'x-kubernetes-embedded-resource'));
  if (type === 'array') return listSchema(openApi, isOpen);
  return type === 'string' || type === 'integer' || type === 'number' || type === 'boolean' ? { type } : ANY;
}

function listSchema(openApi: Node, isOpen: boolean): ValueSchema {
  const items = schemaOf(get(openApi, 'items'), isOpen);
  const listType = getString(openApi, 'x-kubernetes-list-type');
  if (listType !== 'map' && listType !== 'set') return { type: 'list', items, isMerged: false };
  const keys = getTexts(openApi, 'x-kubernetes-list-map-keys').map(({ value }) => value);
  return { type: 'list', items, isMerged: true, keys };
}

function objectSchema(openApi: Node, isOpen: boolean, isResource: boolean): ObjectSchema {
  const properties = getFields(openApi, 'properties');
  const fields = lazy(() => {
    const declared = [...properties].map(([name, one]) => [name, { schema: schemaOf(one, isOpen) }] as const);
    return new Map<string, FieldSchema>([...declared, ...(isResource ? resourceFields() : [])]);
  });
  const additional = get(openApi, 'additionalProperties');
  // Even server-side apply accepts any field in an object that declares none.
  const isClosed = properties.size > 0 && !additional && !isOpen;
  return { type: 'object', fields, others: isClosed ? undefined : schemaOf(additional, isOpen) };
}

const resourceFields = lazy(
  () =>
    new Map<string, FieldSchema>([
      ['apiVersion', { schema: schemaOfType('string') }],
      ['kind', { schema: schemaOfType('string') }],
      ['metadata', { schema: schemaOfType('ObjectMeta') }],
    ]),
);

export const ANY_RESOURCE: ValueSchema = { type: 'object', fields: resourceFields, others: ANY };

/** Whether some part of a schema has rules in CEL, which are not evaluated. */
export const hasCelRules = memoize((openApi: Node): boolean => {
  for (const node of walk(openApi)) if (node.kind === 'map' && node.fields.has('x-kubernetes-validations')) return true;
  return false;
});
