// Applies a strategic-merge patch to one object.

import { isDeepStrictEqual } from 'node:util';
import type { Span } from '../../common/file.ts';
import type { KubeObject } from '../../kube/object.ts';
import { toData, withField } from '../../yaml/edit.ts';
import { get, getFields, isNull, isTrue, type Mapping, type Node } from '../../yaml/node.ts';
import { markContentUnknown, type Step, unknownValue, unmodelled } from '../accumulator.ts';
import { BUILTIN_SCHEMA, type MergeSchema } from '../openapi.ts';
import { type Resource, storePreviousId, withNotes } from '../resource.ts';
import { rewrite } from '../rewrite.ts';
import { withStringPairs } from './build-metadata.ts';
import type { PatchEdit } from './patches.ts';
import { directiveOf, StrategicMerge } from './strategic-merge.ts';

const LISTS_UNKNOWN = unmodelled('whether its lists merge depends on the openapi schema');

/** `isResmapPatch`: it goes through resWrangler.ApplySmPatch, where a null label or annotation becomes a string. */
export function mergePatchOf(
  step: Step,
  at: Span,
  object: KubeObject,
  options: Node | undefined,
  isResmapPatch: boolean,
): PatchEdit {
  const { into } = step;
  const allows = (option: string): boolean =>
    [...getFields(options)].some(([key, value]) => key.toLowerCase() === option.toLowerCase() && isTrue(value));
  const allowsName = allows('allowNameChange');
  const allowsKind = allows('allowKindChange');
  const mayRename = allowsName || allowsKind;
  let patch = object.body();
  if (!patch || directiveOf(patch) === 'delete') return { apply: undefined, mayRename: true };
  if (isResmapPatch || mayRename) patch = withStringPairs(patch, 'annotations');
  if (isResmapPatch) patch = withStringPairs(patch, 'labels');
  const merge = (body: Node, changes: Mapping, schema: MergeSchema): Node | undefined =>
    new StrategicMerge(schema, into.budget, (list) => unknownValue(into, list, LISTS_UNKNOWN)).merge(
      body,
      withField(changes, 'apiVersion', undefined),
    );
  /** Which of two schemas counts for a builtin kind depends on what kustomize did before. */
  const isAmbiguous = ({ id, content }: Resource, patched: Resource): boolean => {
    const { source, mayHaveBuiltin } = into.schema;
    const isBuiltin = Object.hasOwn(BUILTIN_SCHEMA.table.kinds, `${id.apiVersion} ${id.kind}`);
    if (source !== 'custom' || !mayHaveBuiltin || !isBuiltin || patched.notes.isOpaque) return false;
    const other = rewrite(step, patched, { at, change: () => change(content() as Node, BUILTIN_SCHEMA) });
    return !isDeepStrictEqual(toData(other.content()), toData(patched.content()));
  };

  const change = (body: Node, schema = into.schema): Node => {
    // Kustomize throws away the result of a patch that replaces the whole object.
    if (body.kind !== 'map' || patch.kind !== 'map' || directiveOf(patch) === 'replace') return body;
    into.budget.walk(body);
    const merged = merge(body, patch, schema);
    if (merged?.kind !== 'map') return body;
    const metadata = get(merged, 'metadata') ?? get(body, 'metadata');
    const restore = (map: Mapping, from: Node | undefined, key: string): Mapping =>
      map.fields.get(key) === get(from, key) ? map : withField(map, key, get(from, key));
    const withKind = allowsKind ? merged : restore(merged, body, 'kind');
    if (metadata?.kind !== 'map') return withKind;
    const old = get(body, 'metadata');
    const withName = allowsName ? metadata : restore(metadata, old, 'name');
    return withField(withKind, 'metadata', restore(withName, old, 'namespace'));
  };
  const apply = (selected: Resource): Resource => {
    const resource = mayRename ? storePreviousId(selected) : selected;
    const patched = rewrite(step, resource, { at, change, touchesId: mayRename, touchesAll: true });
    if (isAmbiguous(resource, patched)) return markContentUnknown(into, patched, at, LISTS_UNKNOWN);
    return dropsAnnotations(patch) ? withoutHistory(patched) : patched;
  };
  return { apply, mayRename };
}

function dropsAnnotations(patch: Node): boolean {
  const metadata = get(patch, 'metadata');
  const annotations = getFields(metadata).get('annotations');
  return isNull(annotations) || [metadata, annotations].some((node) => /^(replace|delete)$/.test(directiveOf(node)));
}

/** Kustomize keeps an object's history in its annotations, and loses it with them. */
const withoutHistory = (resource: Resource): Resource =>
  withNotes(
    { ...resource, previousIds: [] },
    { madeBy: undefined, needsHash: false, prefixes: undefined, suffixes: undefined },
  );
