// What the API server demands of any object's metadata, apart from its name (ValidateObjectMeta).

import type { Fault } from '../common/fault.ts';
import type { Span } from '../common/file.ts';
import { describeType } from '../yaml/edit.ts';
import { get, getFields, getText, getTexts, isNull, isText, keyOf, type Node } from '../yaml/node.ts';
import { hasPlaceholder, unfilledPlaceholder, unlessPlaceholder } from '../yaml/placeholder.ts';
import { isDnsLabel, isLabelKey, isLabelValue } from './labels.ts';

export const METADATA_FIELDS: readonly string[] = [
  'name',
  'generateName',
  'namespace',
  'labels',
  'annotations',
  'finalizers',
  'ownerReferences',
  'managedFields',
  'uid',
  'resourceVersion',
  'generation',
  'selfLink',
  'clusterName',
  'creationTimestamp',
  'deletionTimestamp',
  'deletionGracePeriodSeconds',
];

const REFUSAL = 'Kubernetes would refuse it with:';
const NAME_RULE = "name part must consist of alphanumeric characters, '-', '_' or '.'";

const invalid = (at: Span, message: string, help: string): Fault => ({ kind: 'invalid', at, message, help });

/** The labels or annotations whose values are no strings, or the field itself if it is no mapping. */
export function nonStringsIn(
  metadata: Node | undefined,
  field: 'labels' | 'annotations',
): [what: string, node: Node][] {
  const map = get(metadata, field);
  const isWrong = (node: Node): boolean => node.kind !== 'unknown' && !isText(node);
  if (!map || map.kind === 'unknown') return [];
  if (map.kind !== 'map') return [[field, map]];
  const noun = field === 'labels' ? 'label' : 'annotation';
  return [...map.fields].filter(([, value]) => isWrong(value)).map(([key, value]) => [`the ${noun} "${key}"`, value]);
}

/** The message and the advice for one of `nonStringsIn`. */
export function describeNonString(what: string, node: Node): { message: string; advice: string } {
  const isWholeField = what === 'labels' || what === 'annotations';
  return {
    message: `${what} must be ${isWholeField ? 'a mapping' : 'a string'}, but is ${describeType(node)}`,
    advice: node.kind === 'scalar' && !isWholeField ? `Quote it: "${isNull(node) ? '' : node.text}". ` : '',
  };
}

/** Go decodes a null to the empty string, so that is no fault. */
export function* mistypedPairs(metadata: Node | undefined, field: 'labels' | 'annotations'): Generator<Fault> {
  for (const [what, node] of nonStringsIn(metadata, field)) {
    if (isNull(node) || (isText(node) && hasPlaceholder(node.value))) continue;
    const { message, advice } = describeNonString(what, node);
    yield invalid(node, message, `${advice}${REFUSAL} cannot unmarshal into Go struct field ObjectMeta.${field}`);
  }
}

export function* mistypedFinalizers(metadata: Node | undefined): Generator<Fault> {
  const list = unlessPlaceholder(get(metadata, 'finalizers'));
  if (!list || list.kind === 'unknown' || list.kind === 'list') return;
  const help = `Put a dash before each. ${REFUSAL} cannot unmarshal into Go struct field ObjectMeta.finalizers`;
  yield invalid(list, `finalizers must be a list, but is ${describeType(list)}`, help);
}

/** A word in capitals, such as ARGOCD_NAMESPACE, is taken for a placeholder that a script replaces. */
export const BARE_PLACEHOLDER = /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$|^NAMESPACE$/;

export function* misspeltNamespace(metadata: Node | undefined): Generator<Fault> {
  const at = unlessPlaceholder(getText(metadata, 'namespace'));
  if (!isText(at) || isDnsLabel(at.value)) return;
  const help = `Use up to 63 lower-case letters, digits and "-". ${REFUSAL} a lowercase RFC 1123 label must consist of`;
  const unverified = BARE_PLACEHOLDER.test(at.value) ? unfilledPlaceholder(at.value) : undefined;
  yield { ...invalid(at, `"${at.value}" is not a valid namespace`, help), unverified };
}

/** The keys, label values and finalizers that are not of the form that Kubernetes wants. */
export function* misspeltPairs(metadata: Node | undefined): Generator<Fault> {
  for (const field of ['labels', 'annotations']) {
    for (const [key, value] of getFields(metadata, field)) {
      // Only an annotation's prefix may have capitals.
      if (hasPlaceholder(key) || isLabelKey(field === 'labels' ? key : key.toLowerCase())) continue;
      const help = `Write NAME or DOMAIN/NAME, with a name of up to 63 characters. ${REFUSAL} ${NAME_RULE}`;
      const unverified = value.kind === 'scalar' ? value.assumption : undefined;
      yield { ...invalid(keyOf(value), `"${key}" is not a valid key of ${field}`, help), unverified };
    }
  }
  for (const [key, at] of getFields(metadata, 'labels')) {
    if (!isText(at) || hasPlaceholder(at.value) || isLabelValue(at.value)) continue;
    const advice = 'Use up to 63 letters, digits, "-", "_" and ".", or make it an annotation.';
    const help = `${advice} ${REFUSAL} a valid label must be an empty string or consist of alphanumeric characters`;
    yield invalid(at, `"${at.value}" is not a valid value of the label "${key}"`, help);
  }
  for (const at of getTexts(metadata, 'finalizers')) {
    if (hasPlaceholder(at.value) || isLabelKey(at.value)) continue;
    yield invalid(at, `"${at.value}" is not a valid finalizer`, `${REFUSAL} ${NAME_RULE}`);
  }
}
