// A field spec points a transformer at one field of some kinds.

import type { Span } from '../../common/file.ts';
import { LIMITS } from '../../common/limits.ts';
import { groupOf, versionOf } from '../../kube/object.ts';
import { mapChildren, newMapping, newScalar, newSequence, withField } from '../../yaml/edit.ts';
import { getString, isNull, isTrue, type Node } from '../../yaml/node.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import { BuildLimit } from '../budget.ts';
import { Refusal, wrongShape } from '../rewrite.ts';

/** An empty part fits any. */
export interface Gvk {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

export interface FieldSpec extends Gvk {
  readonly path: string;
  readonly steps: readonly string[];
  readonly creates: boolean;
  /** The first kustomize that has it built in. */
  readonly since?: string;
  /** Where it is written, unless it is built in. */
  readonly at?: Span;
}

/** The fields that hold the name of an object of one kind. */
export interface NameReference extends Gvk {
  readonly referrers: readonly FieldSpec[];
}

export const SECTIONS = [
  'namePrefix',
  'nameSuffix',
  'namespace',
  'commonLabels',
  'labels',
  'templateLabels',
  'commonAnnotations',
  'varReference',
  'images',
  'replicas',
] as const;

export type SpecSection = (typeof SECTIONS)[number];

export interface TransformerConfig extends Readonly<Record<SpecSection, readonly FieldSpec[]>> {
  readonly nameReference: readonly NameReference[];
  /** Some specs could not be read, and may have made fields that are not known. */
  readonly isPartial?: boolean;
}

/** utils.PathSplitter: a backslash keeps the delimiter after it, and a leading delimiter is dropped. */
export function splitPath(path: string, delimiter: '/' | '.'): string[] {
  const steps = path.split(delimiter === '/' ? /(?<!\\)\// : /(?<!\\)\./);
  if (steps.length > 1 && steps[0] === '') steps.shift();
  return steps.map((step) => step.replaceAll(`\\${delimiter}`, delimiter));
}

export function fieldSpec({ group, version, kind }: Gvk, path: string, creates: boolean, at?: Span): FieldSpec {
  const steps = splitPath(path, '/');
  if (steps.length > LIMITS.nesting) throw new BuildLimit(`a field spec has more than ${LIMITS.nesting} steps`);
  return { group, version, kind, path, steps, creates, at };
}

export const readGvk = (node: Node | undefined): Gvk => ({
  group: getString(node, 'group'),
  version: getString(node, 'version'),
  kind: getString(node, 'kind'),
});

export const readFieldSpec = (node: Node): FieldSpec =>
  fieldSpec(readGvk(node), getString(node, 'path'), isTrue(node, 'create'), node);

export const gvkOf = (id: ObjectId): Gvk => ({ group: groupOf(id), version: versionOf(id), kind: id.kind });

export const fitsGvk = ({ group, version, kind }: Gvk, id: ObjectId): boolean =>
  (!kind || kind === id.kind) && (!group || group === groupOf(id)) && (!version || version === versionOf(id));

export const selectsGvk = ({ group, version, kind }: Gvk, other: Gvk): boolean =>
  (!kind || kind === other.kind) && (!group || group === other.group) && (!version || version === other.version);

export const isForId = ({ steps: [first, second] }: FieldSpec): boolean =>
  first === 'kind' || first === 'apiVersion' || (first === 'metadata' && /^name(space)?$/.test(second ?? 'name'));

export interface FieldEdit {
  set(field: Node): Node;
  /** What a spec with `create` makes of an absent field, and the line that asks for it. */
  readonly creation?: { readonly kind: 'map' | 'scalar'; readonly at: Span };
}

/** fieldspec.Filter: edits every field that the path leads to, through any lists on the way. */
export function editFields(body: Node, spec: FieldSpec, { set, creation }: FieldEdit): Node {
  const { steps, path } = spec;
  const visit = (node: Node, depth: number): Node => {
    const step = steps[depth];
    if (node.kind === 'unknown') return node;
    if (step === undefined) return set(node);
    if (node.kind === 'list') return mapChildren(node, (item) => visit(item, depth));
    if (node.kind === 'scalar') {
      if (node.value === null) return node;
      const field = steps.slice(0, depth).join('.').replaceAll('[]', '');
      throw wrongShape(node, field, 'a mapping', `considering field '${path}': expected sequence or mapping node`);
    }
    const isList = step.endsWith('[]');
    const key = isList ? step.slice(0, -2) : step;
    if (spec.at && /^(\d*|[*-]|\[.*\])$/.test(key)) throw noFieldName(spec);
    const child = node.fields.get(key);
    let start = child;
    if (isList && child && isNull(child)) start = newSequence(child, []);
    else if (!isList && spec.creates && creation && (!child || isNull(child))) {
      const isScalar = depth === steps.length - 1 && creation.kind === 'scalar';
      start = isScalar ? { ...newScalar(creation.at, null), style: 'plain' } : newMapping(creation.at, new Map());
    }
    const edited = start && visit(start, depth + 1);
    return edited === child ? node : withField(node, key, edited);
  };
  try {
    return visit(body, 0);
  } catch (error) {
    throw error instanceof Refusal && spec.since ? new Refusal({ ...error.reason, since: spec.since }) : error;
  }
}

const noFieldName = ({ path, at }: FieldSpec): Refusal =>
  new Refusal({
    at,
    describe: (object) => `the path "${path}" cannot be followed in ${object}`,
    help: 'Write field names only; a list needs no index. Kustomize would report: considering field',
  });

export const editEachField = (body: Node, specs: readonly FieldSpec[], edit: FieldEdit): Node =>
  specs.reduce((node, spec) => editFields(node, spec, edit), body);
