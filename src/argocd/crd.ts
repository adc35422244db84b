// Checks a spec against the fields of Argo CD's CRDs, as the Kubernetes API server would.
import { cached, lazy, memoize } from '../common/memo.ts';
import { get, isNull, isText, type Mapping, type Node, type Text } from '../yaml/node.ts';
import { hasPlaceholder } from '../yaml/placeholder.ts';
import table from './crd-fields.json' with { type: 'json' };
import type { ArgoKind, Declaration } from './declaration.ts';
import { holds, isAtLeast, type Version } from './version.ts';

/**
 * In crd-fields.json a field reads `TYPE[!][|SINCE[|UNTIL[|LIMIT|LIMIT_SINCE]]]`: `!` if required, the first and last
 * release that has it, then what a string must keep to and the first release that demands it.
 */
export interface Field {
  type: string;
  readonly isRequired: boolean;
  readonly since: string;
  readonly until: string;
  /** `one of A B` or `at most N`, or empty. */
  readonly limit: string;
  readonly limitSince: string;
  /** A list's items are under `[]`. */
  fields: Map<string, Field>;
}

const schemas = lazy((): ReadonlyMap<string, Field> => {
  const all = new Map<string, Field>();
  const copies: [Field, string][] = [];
  for (const [kind, fields] of Object.entries(table)) {
    for (const [path, text] of Object.entries(fields)) {
      const [typeText = '', since = '', until = '', limit = '', limitSince = ''] = text.split('|');
      const field = {
        type: typeText.replace('!', ''),
        isRequired: typeText.endsWith('!'),
        since,
        until,
        limit,
        limitSince,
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

/** What Crossplane's provider adds to Argo CD's fields, and what it lacks of them. */
const CROSSPLANE_ADDS =
  /^(annotations|finalizers|app(set)?Namespace|deleteCascade|deletePropagationPolicy|projectLabels|sourceRepos(Refs|Selector)|(server|name)(Ref|Selector))$/;
const CROSSPLANE_LACKS =
  /\.(automated\.enabled|retry\.refresh|tagPrefix|disableExtensionFilter|drySource\.(helm|kustomize|directory|plugin)|syncSource\.repoURL)$/;

/** `node` is the field's value, or for a missing field its parent; `path` is the parent's. */
export type Mismatch = { readonly node: Node; readonly name: string; readonly path: string } & (
  | { readonly kind: 'unknown'; readonly parent: Field }
  /** None of the releases has it. */
  | { readonly kind: 'versioned'; readonly field: Field }
  | { readonly kind: 'not-in-crossplane' }
  /** `isCertain`: every release has the field. One that lacks it prunes it unseen. */
  | { readonly kind: 'missing'; readonly isCertain: boolean }
  | { readonly kind: 'type'; readonly isCertain: boolean; readonly type: string }
  | { readonly kind: 'not-allowed'; readonly isCertain: boolean; readonly allowed: readonly string[] }
  | { readonly kind: 'too-long'; readonly isCertain: boolean; readonly most: number }
);

function hasType(node: Node, type: string): boolean {
  if (type === 'any' || node.kind === 'unknown') return true;
  if (node.kind === 'list') return type === 'array';
  if (node.kind === 'map') return type === 'object' || type.startsWith('map');
  if (typeof node.value === 'number') return type.startsWith('int') && Number.isInteger(node.value);
  return typeof node.value === 'boolean' ? type === 'boolean' : node.value !== null && /^(int-or-)?string$/.test(type);
}

const isIn = ({ since, until }: Field, version: Version): boolean =>
  (!since || isAtLeast(version, since)) && !(until && isAtLeast({ ...version, minor: version.minor - 1 }, until));

interface FieldContext {
  readonly name: string;
  readonly path: string;
  readonly isCertain: boolean;
  /** How many matrix and merge generators are around it. */
  readonly combinators: number;
}

class Checker {
  readonly found: Mismatch[] = [];

  constructor(
    private readonly versions: readonly Version[],
    private readonly isCrossplane: boolean,
    private readonly isPlaceholder: (text: string) => boolean,
  ) {}

  check(node: Node, field: Field, context: FieldContext): void {
    const { name, path, isCertain } = context;
    if (!hasType(node, field.type)) {
      if (node.kind !== 'scalar' || !this.isPlaceholder(node.text))
        this.found.push({ kind: 'type', node, name, path, isCertain, type: field.type });
    } else if (node.kind === 'list') {
      const items = field.fields.get('[]');
      const inner = { ...context, name: `an entry of ${name}`, path: `${path}[]` };
      if (items) for (const item of node.items) this.check(item, items, inner);
    } else if (node.kind === 'map' && field.type.startsWith('map of ')) {
      const values = { ...field, type: field.type.slice('map of '.length) };
      for (const [key, value] of node.fields) if (!isNull(value)) this.check(value, values, { ...context, name: key });
    } else if (node.kind === 'map' && field.type !== 'any') {
      this.checkFields(node, field, context);
    } else if (field.limit && isText(node) && !this.isPlaceholder(node.value)) {
      this.checkLimit(node, field, context);
    }
  }

  private checkLimit(node: Text, { limit, limitSince }: Field, { name, path, isCertain }: FieldContext): void {
    const isDemanded = holds(this.versions, (version) => isAtLeast(version, limitSince));
    if (isDemanded === 'never') return;
    const common = { node, name, path, isCertain: isCertain && isDemanded === 'always' };
    const words = limit.split(' ').slice(2);
    if (limit.startsWith('one of')) {
      if (!words.includes(node.value)) this.found.push({ kind: 'not-allowed', allowed: words, ...common });
    } else if ([...node.value].length > Number(words[0])) {
      this.found.push({ kind: 'too-long', most: Number(words[0]), ...common });
    }
  }

  private checkFields(map: Mapping, parent: Field, context: FieldContext): void {
    const { path } = context;
    for (const [name, node] of map.fields) {
      const field = parent.fields.get(name);
      if (!field) {
        if (!(this.isCrossplane && CROSSPLANE_ADDS.test(name)))
          this.found.push({ kind: 'unknown', node, name, path, parent });
        continue;
      }
      // Kubernetes drops a null field, though not a null entry of a list.
      if (isNull(node)) continue;
      const exists = field.since || field.until ? holds(this.versions, (version) => isIn(field, version)) : 'always';
      const inner = {
        name,
        path: `${path}.${name}`,
        isCertain: context.isCertain && exists === 'always',
        combinators: context.combinators + Number(name === 'matrix' || name === 'merge'),
      };
      if (exists === 'never') this.found.push({ kind: 'versioned', node, name, path, field });
      else if (this.isCrossplane && CROSSPLANE_LACKS.test(inner.path))
        this.found.push({ kind: 'not-in-crossplane', node, name, path });
      // The CRD says nothing of a matrix or merge inside another.
      else if (inner.combinators < 2) this.check(node, field, inner);
    }
    for (const [name, { isRequired }] of parent.fields) {
      if (isRequired && !get(map, name))
        this.found.push({ kind: 'missing', node: map, name, path, isCertain: context.isCertain });
    }
  }
}

const contextAt = (name: string): FieldContext => ({ name, path: name, isCertain: true, combinators: 0 });

export function mismatchesOf(
  { kind, spec, isCrossplane, set }: Declaration & { set?: Declaration },
  versions: readonly Version[],
): readonly Mismatch[] {
  // An ApplicationSet's own placeholders are filled in too late to give a field its type.
  const isOfSet = kind === 'ApplicationSet' || set !== undefined;
  const checker = new Checker(
    versions,
    isCrossplane,
    (text) => hasPlaceholder(text) && !(isOfSet && text.includes('{{')),
  );
  if (spec) checker.check(spec, schemaOf(kind), contextAt('spec'));
  return checker.found;
}

/** An `.argocd-source` file is decoded by Go alone, which minds only the types, and not a null. */
export function mistypedInOverride(override: Node, versions: readonly Version[]): readonly Mismatch[] {
  const checker = new Checker(versions, false, hasPlaceholder);
  checker.check(override, schemas().get('Application spec.source') as Field, contextAt('source'));
  return checker.found.filter(({ kind, node }) => kind === 'type' && !isNull(node));
}

/** The paths at which each field name exists. */
export const placesByName = memoize((root: Field): ReadonlyMap<string, readonly string[]> => {
  const places = new Map<string, string[]>();
  const visit = ({ fields }: Field, path: string, above: readonly Field['fields'][]): void => {
    // Generators hold generators.
    if (above.includes(fields)) return;
    for (const [key, field] of fields) {
      cached(places, key, () => []).push(path);
      visit(field, key === '[]' ? `${path}[]` : `${path}.${key}`, [...above, fields]);
    }
  };
  visit(root, 'spec', []);
  return places;
});
