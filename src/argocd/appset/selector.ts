// Label selectors: a cluster generator's own, and the one that filters any generator's rows.

import type { Span } from '../../common/file.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { Opaque, StringMap } from '../../golang/template/value.ts';
import { isLabelKey, meets, type Requirement } from '../../kube/labels.ts';
import { getRaw, walk } from '../../yaml/edit.ts';
import { get, getFields, getItems, getString, getText, isText, keyOf, type Node } from '../../yaml/node.ts';
import { hasPlaceholder, unfilledPlaceholder } from '../../yaml/placeholder.ts';
import { mayNotExist } from './assumption.ts';
import { type SetContext, stop } from './context.ts';
import { flatten, getParameter, type Params, type Row } from './row.ts';

const OPERATORS: readonly Requirement['operator'][] = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

const operatorOf = (expression: Node): Requirement['operator'] | undefined =>
  OPERATORS.find((name) => name === getString(expression, 'operator'));

export function requirementsOf(selector: Node | undefined): Requirement[] {
  const requirements = [...getFields(selector, 'matchLabels')].map(
    ([key, value]): Requirement => ({ key, operator: 'In', values: [getRaw(value)] }),
  );
  for (const expression of getItems(selector, 'matchExpressions')) {
    const operator = operatorOf(expression);
    const values = getItems(expression, 'values').map((value) => getRaw(value));
    if (operator) requirements.push({ key: getString(expression, 'key'), operator, values });
  }
  return requirements;
}

/** Why it cannot be told what a selector asks for, if it cannot. */
export function whyUnknown(selector: Node | undefined): UnverifiedReason | undefined {
  for (const part of walk(selector)) {
    if (part.kind === 'unknown') return part.why;
    const texts = isText(part) ? [part.value] : [...getFields(part).keys()];
    const placeholder = texts.find(hasPlaceholder);
    if (placeholder) return unfilledPlaceholder(placeholder);
  }
  return undefined;
}

/** Kubernetes calls it a label selector, and Argo CD's copy of that code a pod selector. */
export function checkLabelSelector(selector: Node | undefined, noun: 'label' | 'pod', context: SetContext): void {
  if (!selector || whyUnknown(selector)) return;
  const refuse = (at: Span, message: string, help: string): never =>
    stop(context, { kind: 'invalid', at, message, help });
  const checkKey = (key: string, at: Span): void => {
    const help = 'It must be written like the name of a label. Argo CD would report: key: Invalid value';
    if (!isLabelKey(key)) refuse(at, `a selector cannot use the key "${key}"`, help);
  };
  for (const [key, value] of getFields(selector, 'matchLabels')) checkKey(key, keyOf(value));
  for (const expression of getItems(selector, 'matchExpressions')) {
    const [key, operator] = [getText(expression, 'key'), getText(expression, 'operator')];
    if (!key || !operator) continue;
    if (!operatorOf(expression)) {
      const help = `Use one of ${OPERATORS.join(', ')}. Argo CD would report: is not a valid ${noun} selector operator`;
      refuse(operator, `"${operator.value}" is not a selector operator`, help);
    }
    checkKey(key.value, key);
    const takesValues = operator.value.endsWith('In');
    if (takesValues === getItems(expression, 'values').length > 0) continue;
    const quote = takesValues
      ? "for 'in', 'notin' operators, values set can't be empty"
      : 'values set must be empty for exists and does not exist';
    const message = `the operator ${operator.value} ${takesValues ? 'needs' : 'takes no'} values`;
    refuse(get(expression, 'values') ?? operator, message, `Argo CD would report: ${quote}`);
  }
}

/** A row that the selector may or may not keep stays, under that assumption. */
export function filterRows(rows: readonly Row[], selector: Node, context: SetContext): Row[] {
  const unclear = whyUnknown(selector);
  if (unclear) return rows.map((row) => ({ ...row, assumption: row.assumption ?? mayNotExist(unclear) }));
  const requirements = requirementsOf(selector);
  return rows.flatMap((row) => {
    const hidesStringMaps = context.usesGoTemplate && !context.may('selectorsSeeValues');
    const flat = { params: flatten(hidesStringMaps ? withoutStringMaps(row.params) : row.params), open: row.open };
    let { assumption, standsForMany } = row;
    for (const requirement of requirements) {
      const value = getParameter(flat, requirement.key) ?? unknownAbove(flat.params, requirement.key);
      if (value instanceof Opaque) {
        assumption ??= mayNotExist(value.why);
        standsForMany = false;
      } else if (!meets(requirement, typeof value === 'string' ? value : undefined)) return [];
    }
    return [{ ...row, assumption, standsForMany }];
  });
}

/** Older releases do not flatten Go's map[string]string: a generator's values, and a cluster's labels and annotations. */
function withoutStringMaps(params: Params): Params {
  const kept: Params = new Map();
  for (const [key, value] of params) {
    if (!(value instanceof StringMap)) kept.set(key, value instanceof Map ? withoutStringMaps(value) : value);
  }
  return kept;
}

/** An unknown `a` may hold `a.b`. */
function unknownAbove(flat: Row['params'], key: string): Opaque | undefined {
  for (let dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', dot + 1)) {
    const value = flat.get(key.slice(0, dot));
    if (value instanceof Opaque) return value;
  }
  return undefined;
}
