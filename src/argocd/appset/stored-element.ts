// A list element as the controller gets it, after another tool has filled it in and its nulls may have been dropped.

import { newMapping, newSequence, newUnknown, walk } from '../../yaml/edit.ts';
import { isNull, isText, type Node } from '../../yaml/node.ts';
import { expressionAt, hasPlaceholder, unfilledPlaceholder } from '../../yaml/placeholder.ts';
import type { SetContext } from './context.ts';
import { hasLeftover } from './leftovers.ts';

/** Unknown, if another tool puts the real thing in its place. */
export function unlessFilledIn(node: Node): Node {
  const isPlaceholder = isText(node) && hasPlaceholder(node.value) && !hasLeftover(node.value);
  const expression = isPlaceholder ? node.value : expressionAt(node);
  return expression ? newUnknown(node, unfilledPlaceholder(expression)) : node;
}

/** Whether a null reaches the controller depends on how the set is applied, so the reading that works is taken. */
export function asStored(element: Node, isRendered: boolean, context: SetContext): Node {
  if (![...walk(element)].some((part) => isNull(part) || expressionAt(part))) return element;
  if (isRendered) return withoutNulls(element);
  // A key that is null can be read under missingkey=error, and one that is absent cannot.
  if (context.usesGoTemplate) return context.missingKey === 'error' ? element : withoutNulls(element);
  return withoutNulls(element, (key, at) =>
    context.faults.push({
      kind: 'invalid',
      at,
      message: `"${key}" is empty, but without goTemplate a list element holds only strings`,
      help: 'Write "", or remove the key. A client-side apply may drop it. Where it is stored, Argo CD would report: error parsing value as string',
      isUncertain: true,
    }),
  );
}

function withoutNulls(node: Node, onNull?: (key: string, at: Node) => void): Node {
  const inner = (child: Node): Node => withoutNulls(child, onNull);
  if (node.kind === 'list') return newSequence(node, node.items.map(inner));
  if (node.kind !== 'map') return node;
  const fields = new Map<string, Node>();
  for (const [key, value] of node.fields) {
    const stored = value.kind === 'list' || isNull(value) ? unlessFilledIn(value) : value;
    if (isNull(stored)) onNull?.(key, stored);
    else fields.set(key, inner(stored));
  }
  return newMapping(node, fields);
}
