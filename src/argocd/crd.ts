// Checks a spec against the fields of Argo CD's CRDs, as the Kubernetes API server would.
import { cached, lazy } from '../memo.ts';
import { hasPlaceholder } from '../placeholder.ts';
import { get, isNull, type Node } from '../yaml/node.ts';
import table from './crd-fields.json' with { type: 'json' };
import type { ArgoKind, Declaration } from './declaration.ts';

/** In crd-fields.json a field reads `TYPE[!][|SINCE[|UNTIL]]`: `!` if required, then the first and last release that has it. */
export interface Field {
  readonly path: string;
  type: string;
  readonly isRequired: boolean;
  readonly since: string;
  readonly until: string;
  /** A list's items are under `[]`. */
  fields: Map<string, Field>;
}

const schemas = lazy((): ReadonlyMap<string, Field> => {
  const all = new Map<string, Field>();
  const copies: [Field, string][] = [];
  for (const [kind, fields] of Object.entries(table)) {
    for (const [path, text] of Object.entries(fields)) {
      const [typeText = '', since = '', until = ''] = text.split('|');
      const field = {
        path,
        type: typeText.replace('!', ''),
        isRequired: typeText.endsWith('!'),
        since,
        until,
        fields: new Map(),
      };
      const [, parent, name = ''] = /^(.*?)\.?(\[\]|[^.\]]+)$/.exec(path) ?? [];
      all.set(`${kind} ${path}`, field);
      all.get(`${kind} ${parent}`)?.fields.set(name, field);
      const original = /^same as (.*)/.exec(field.type)?.[1];
      if (original) copies.push([field, original.includes(' ') ? original : `${kind} ${original}`]);
    }
  }
  for (const [field, original] of copies) {
    field.type = 'object';
    field.fields = all.get(original)?.fields ?? field.fields;
  }
  return all;
});

export const schemaOf = (kind: ArgoKind): Field => schemas().get(`${kind} spec`) as Field;

/** What Crossplane's provider adds to Argo CD's fields. */
const CROSSPLANE_FIELDS =
  /^(annotations|finalizers|app(set)?Namespace|deleteCascade|deletePropagationPolicy|projectLabels|sourceRepos(Refs|Selector)|(server|name)(Ref|Selector))$/;

export type Mismatch =
  | { readonly kind: 'unknown'; readonly node: Node; readonly name: string; readonly parent: Field }
  /** Not every release has it. */
  | { readonly kind: 'versioned'; readonly node: Node; readonly name: string; readonly field: Field }
  | { readonly kind: 'missing'; readonly node: Node; readonly name: string; readonly parent: Field }
  | { readonly kind: 'type'; readonly node: Node; readonly name: string; readonly type: string };

function hasType(node: Node, type: string): boolean {
  if (type === 'any' || node.kind === 'unknown' || isNull(node)) return true;
  if (node.kind !== 'scalar')
    return node.kind === 'list' ? type === 'array' : type === 'object' || type.startsWith('map');
  return typeof node.value === 'number'
    ? type.startsWith('int') && Number.isInteger(node.value)
    : type.endsWith(typeof node.value);
}

const results = new WeakMap<Node, readonly Mismatch[]>();

export function mismatchesOf({
  kind,
  spec,
  isCrossplane,
  set,
}: Declaration & { set?: Declaration }): readonly Mismatch[] {
  if (!spec) return [];
  return cached(results, spec, () => {
    const found: Mismatch[] = [];
    // An ApplicationSet's own placeholders are filled in too late to give a field its type.
    const isPlaceholder = (text: string): boolean =>
      hasPlaceholder(text) && !((kind === 'ApplicationSet' || set) && text.includes('{{'));
    const check = (node: Node, field: Field, name: string, combinators: number): void => {
      if (!hasType(node, field.type)) {
        if (node.kind !== 'scalar' || !isPlaceholder(node.text))
          found.push({ kind: 'type', node, name, type: field.type });
        return;
      }
      const items = field.fields.get('[]');
      if (node.kind === 'list' && items)
        for (const item of node.items) check(item, items, `an entry of ${name}`, combinators);
      if (node.kind !== 'map' || field.type === 'any') return;
      for (const [key, value] of node.fields) {
        const inner = field.type.startsWith('map of ')
          ? { ...field, type: field.type.slice('map of '.length), since: '' }
          : field.fields.get(key);
        if (!inner) {
          if (!(isCrossplane && CROSSPLANE_FIELDS.test(key)))
            found.push({ kind: 'unknown', node: value, name: key, parent: field });
          continue;
        }
        if (inner.since > field.since || inner.since.length > field.since.length || inner.until !== field.until) {
          if (inner.since || inner.until) found.push({ kind: 'versioned', node: value, name: key, field: inner });
        }
        // The CRD says nothing of a matrix or merge inside another.
        const depth = combinators + Number(key === 'matrix' || key === 'merge');
        if (depth < 2) check(value, inner, key, depth);
      }
      for (const [key, inner] of field.fields) {
        if (inner.isRequired && !get(node, key)) found.push({ kind: 'missing', node, name: key, parent: field });
      }
    };
    check(spec, schemaOf(kind), 'spec', 0);
    return found;
  });
}

/** The paths at which a field of this name does exist, shortest first. */
export function placesOf(name: string, root: Field): string[] {
  const seen = new Set<Field['fields']>();
  const places: string[] = [];
  const queue: [Field, string][] = [[root, 'spec']];
  for (const [{ fields }, path] of queue) {
    if (seen.has(fields)) continue;
    seen.add(fields);
    if (fields.has(name)) places.push(path);
    for (const [key, field] of fields) queue.push([field, key === '[]' ? `${path}[]` : `${path}.${key}`]);
  }
  return places;
}
