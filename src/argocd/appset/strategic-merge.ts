// Kubernetes' StrategicMergePatch, for an Application. Mappings merge, null deletes, and every list but the finalizers
// is replaced whole.

import { getRaw, newMapping, newSequence, withField } from '../../yaml/edit.ts';
import { get, getItems, getTexts, isNull, keyOf, type Mapping, type Node } from '../../yaml/node.ts';
import { isDirective } from './decode.ts';
import type { RenderError } from './render.ts';

const FINALIZERS = '.metadata.finalizers';
const VALUES_OBJECT = '.spec.source.helm.valuesObject';

interface Merge {
  /** Takes what makes the merge fail. */
  readonly errors: RenderError[];
  /** The patch's values that count only where the base has none. */
  readonly outranked: ReadonlySet<Node>;
}

export function patchApplication(base: Node | undefined, patch: Node, merge: Merge, path = ''): Node {
  const { errors, outranked } = merge;
  const isSet = base && (base.kind !== 'scalar' || Boolean(base.value));
  if (isSet && patch.kind !== 'map' && outranked.has(patch)) return base;
  if (patch.kind === 'list') return path === FINALIZERS ? union(base, patch) : withoutDirectives(patch);
  if (patch.kind !== 'map') return patch;
  const directive = get(patch, '$patch');
  if (getRaw(directive) === 'delete') return newMapping(patch, new Map());
  if (base?.kind === 'unknown' && !directive) return base;
  if (directive && getRaw(directive) !== 'replace' && base?.kind === 'map') {
    const message = `templatePatch cannot use "$patch: ${getRaw(directive)}"`;
    const help = 'Use replace or delete, or leave it out to merge. Argo CD would report: unknown patch type';
    errors.push({ at: directive, message, phase: 'patch', help });
  }

  const original = base?.kind === 'map' && !directive ? base : undefined;
  const fields = retainedFields(original, patch);
  for (const [key, value] of patch.fields) {
    if (isDirective(key)) continue;
    const old = fields.get(key);
    const needsSchema = old?.kind === value.kind && (value.kind === 'map' || value.kind === 'list');
    if (path === VALUES_OBJECT && needsSchema) errors.push(unmergeable(key, value));
    if (isNull(value)) fields.delete(key);
    else fields.set(key, patchApplication(old, value, merge, `${path}.${key}`));
  }
  const merged = newMapping(original ?? patch, fields);
  return path === '.metadata' ? withoutDeletedFinalizers(merged, patch) : merged;
}

function retainedFields(original: Mapping | undefined, patch: Mapping): Map<string, Node> {
  const fields = [...(original?.fields ?? [])];
  if (!get(patch, '$retainKeys')) return new Map(fields);
  const retained = new Set(getTexts(patch, '$retainKeys').map(({ value }) => value));
  return new Map(fields.filter(([key]) => retained.has(key)));
}

/** The merge looks each key up in a Go struct, and valuesObject has none. */
function unmergeable(key: string, value: Node): RenderError {
  return {
    at: keyOf(value),
    message: `templatePatch cannot merge "${key}" into the template's valuesObject, which has it too`,
    phase: 'patch',
    help: 'Set it in only one of them. Argo CD would report: unable to find api field in struct RawExtension',
  };
}

function union(base: Node | undefined, patch: Node): Node {
  const added = new Set(getItems(patch).map((item) => getRaw(item)));
  return newSequence(patch, [...getItems(patch), ...getItems(base).filter((item) => !added.has(getRaw(item)))]);
}

function withoutDeletedFinalizers(metadata: Mapping, patch: Mapping): Mapping {
  const deleted = new Set(getTexts(patch, '$deleteFromPrimitiveList/finalizers').map(({ value }) => value));
  const finalizers = get(metadata, 'finalizers');
  if (deleted.size === 0 || finalizers?.kind !== 'list') return metadata;
  const kept = finalizers.items.filter((item) => !deleted.has(getRaw(item)));
  return withField(metadata, 'finalizers', newSequence(finalizers, kept));
}

/** `- $patch: replace` is no entry of the list. */
function withoutDirectives(list: Node): Node {
  const isEntry = (item: Node): boolean => item.kind !== 'map' || !item.fields.has('$patch');
  return newSequence(list, getItems(list).filter(isEntry));
}
