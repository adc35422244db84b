// The schemas of the built-in kinds, read on demand from the table that scripts/kube-schema.mjs writes.
//
// A type there is a line of fields, each `NAME:TYPE(KEYS)>UP_TO<FROM`, of which the last three parts are optional.
// `[]T` is a list and `{}T` a map. KEYS marks a merged list: `=` for a set, and nothing where releases disagree.
// The field is absent up to the release UP_TO, and from the release FROM.

import { byText, lazy } from '../../common/memo.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import table from './built-in.json' with { type: 'json' };
import type { FieldSchema, ScalarType, ValueSchema } from './schema.ts';

const KINDS: Readonly<Record<string, string>> = table.kinds;
const TYPES: Readonly<Record<string, string>> = table.types;
const FIELD = /^([^:]+):([^(<>]+)(?:\((.*)\))?(?:>(\d+))?(?:<(\d+))?$/;
const NO_FIELDS: ReadonlyMap<string, FieldSchema> = new Map();

/** The minor releases of Kubernetes 1 that the table was made from. */
export const TABLE_RELEASES: readonly number[] = table.releases;

/** The newest minor release of Kubernetes 1 whose fields the table has. */
export const NEWEST_RELEASE: number = Math.max(...table.releases);

export const schemaOfType: (type: string) => ValueSchema = byText((type): ValueSchema => {
  if (type.startsWith('[]')) return { type: 'list', items: schemaOfType(type.slice(2)), isMerged: false };
  if (type.startsWith('{}')) return { type: 'object', fields: () => NO_FIELDS, others: schemaOfType(type.slice(2)) };
  const line = TYPES[type];
  if (line === undefined) return { type: type as ScalarType | 'any' };
  return { type: 'object', fields: lazy(() => new Map(line.split(' ').filter(Boolean).map(readField))) };
});

function readField(text: string): [string, FieldSchema] {
  const [, name = '', type = '', keys, upTo, from] = FIELD.exec(text) ?? [];
  let schema = schemaOfType(type);
  if (schema.type === 'list' && keys !== undefined) {
    const names = keys === '=' ? [] : keys.split(',');
    schema = { ...schema, isMerged: true, keys: keys === '' ? undefined : names };
  }
  return [name, { schema, absentUpTo: upTo ? Number(upTo) : undefined, absentFrom: from ? Number(from) : undefined }];
}

export function builtInSchema({ apiVersion, kind }: ObjectId): ValueSchema | undefined {
  const type = KINDS[`${apiVersion} ${kind}`];
  return type === undefined ? undefined : schemaOfType(type);
}

/** Each `[apiVersion, kind]` that the newest release serves. */
export const builtInKinds = lazy(() => Object.keys(KINDS).map((key) => key.split(' ') as [string, string]));
