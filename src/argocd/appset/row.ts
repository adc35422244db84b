import type { UnverifiedReason } from '../../common/unverified.ts';
import { emptyLike, formatValue, Opaque, OpenMap, type Value } from '../../golang/template/value.ts';
import { walk } from '../../yaml/edit.ts';
import type { Node } from '../../yaml/node.ts';
import { gravestOf, mayNotExist } from './assumption.ts';

export type Params = Map<string, Value>;

/** One set of parameters from a generator: flat strings by default, nested values under `goTemplate`. */
export interface Row {
  readonly params: Params;
  /** The YAML that its values come from. */
  readonly writtenIn: readonly Node[];
  /** Set when it exists only under an assumption, or its values are a guess. See assumption.ts. */
  readonly assumption?: UnverifiedReason;
  /** It may have more keys, which start with `prefix`. */
  readonly open?: { readonly prefix: string; readonly why: UnverifiedReason };
  /** Its generator is likely to give several such rows, which differ in what is not known. */
  readonly standsForMany?: boolean;
  /** It is one of several things that a merge may make of one row. */
  readonly isAlternative?: boolean;
}

/** A row of which nothing is known, not even that it exists. */
export const openRow = (why: UnverifiedReason): Row => ({
  params: new Map(),
  writtenIn: [],
  open: { prefix: '', why },
  assumption: mayNotExist(why),
});

/** Argo CD renders nothing with such a row. */
export const isEmptyRow = ({ params, open }: Row): boolean => params.size === 0 && !open;

/** Parameters are plain values, so the row takes over the assumption of the YAML that they come from. */
export function assumptionOf(node: Node): UnverifiedReason | undefined {
  let gravest: UnverifiedReason | undefined;
  for (const part of walk(node)) if (part.kind === 'scalar') gravest = gravestOf(gravest, part.assumption);
  return gravest;
}

/** Nested values as dotted keys with string values. */
export function flatten(value: Value, prefix = '', into: Params = new Map()): Params {
  if (value instanceof Map || Array.isArray(value)) {
    for (const [key, inner] of value.entries()) flatten(inner, prefix ? `${prefix}.${key}` : String(key), into);
  } else {
    into.set(prefix, value instanceof Opaque ? value : formatValue(value));
  }
  return into;
}

/** The value of a flat key, which is opaque where the row may have it. */
export function getParameter({ params, open }: Pick<Row, 'params' | 'open'>, key: string): Value | undefined {
  if (params.has(key)) return params.get(key);
  const mayHave = open && key.startsWith(open.prefix) && /^[\w-][\w./[\]-]*$/.test(key);
  return mayHave ? new Opaque(open.why) : undefined;
}

/** The row as a Go template's data. */
export function dataOf({ params, open }: Row): Params {
  if (open?.prefix !== '') return params;
  const data = new OpenMap(open.why);
  for (const [key, value] of params) data.set(key, value);
  return data;
}

function mergeDeep(under: Params, over: Params): Params {
  const merged = emptyLike(over instanceof OpenMap ? over : under);
  for (const [key, value] of under) merged.set(key, value);
  for (const [key, value] of over) {
    const old = merged.get(key);
    if (value instanceof Map && old instanceof Opaque) continue;
    merged.set(key, value instanceof Map && old instanceof Map ? mergeDeep(old, value) : value);
  }
  return merged;
}

/** Both rows' parameters, those of `over` winning. */
export function combine(under: Row, over: Row): Row {
  const open = over.open?.prefix === '' ? over.open : (under.open ?? over.open);
  return {
    params: mergeDeep(under.params, over.params),
    writtenIn: [...over.writtenIn, ...under.writtenIn],
    // Rows that share this object have the same unknown keys.
    open: open && under.open && over.open ? { ...open } : open,
    assumption: gravestOf(under.assumption, over.assumption),
    standsForMany: under.standsForMany || over.standsForMany,
    isAlternative: under.isAlternative || over.isAlternative,
  };
}
