// The shape of a value, whether the table of built-in kinds or a CRD states it.

export type ScalarType =
  'string' | 'boolean' | 'number' | 'integer' | 'int32' | 'int-or-string' | 'quantity' | 'bytes' | 'time';

export interface ListSchema {
  readonly type: 'list';
  readonly items: ValueSchema;
  /** An apply merges it with the live object's list. Otherwise it replaces that. */
  readonly isMerged: boolean;
  /** The fields that server-side apply tells its items apart by. Empty if it compares whole items. */
  readonly keys?: readonly string[] | undefined;
}

export interface ObjectSchema {
  readonly type: 'object';
  /** Computed on first use, since most types are never met. */
  readonly fields: () => ReadonlyMap<string, FieldSchema>;
  /** The schema of any other field. Absent where those are unknown fields. */
  readonly others?: ValueSchema | undefined;
}

export interface FieldSchema {
  readonly schema: ValueSchema;
  /** A minor release of Kubernetes 1 that, like all before it, lacks the field. */
  readonly absentUpTo?: number | undefined;
  /** The same for a release and all after it. */
  readonly absentFrom?: number | undefined;
}

export type ValueSchema = ListSchema | ObjectSchema | { readonly type: ScalarType | 'any' };

export const ANY: ValueSchema = { type: 'any' };

/** The schema of a list's item or of a mapping's field. */
export function childSchema(schema: ValueSchema | undefined, key: string | number): ValueSchema | undefined {
  if (schema?.type === 'list') return schema.items;
  return schema?.type === 'object' ? (schema.fields().get(String(key))?.schema ?? schema.others) : undefined;
}
