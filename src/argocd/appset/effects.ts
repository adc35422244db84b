// Argo CD renders all strings of a row with the same map, so what `set` or `merge` does in one is seen by later ones.
// Their order is partly random, so what one string changes is unknown to the others.

import { memoize } from '../../common/memo.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { renderTemplate } from '../../golang/template/render.ts';
import { emptyLike, Opaque, type Value } from '../../golang/template/value.ts';
import { walk } from '../../yaml/edit.ts';
import { isText, type Node } from '../../yaml/node.ts';
import { type SetContext, spend } from './context.ts';
import { dataOf, type Params, type Row } from './row.ts';

const CHANGED: UnverifiedReason = {
  reason: 'template-function',
  message: 'another field of the template may change this parameter with set, unset or merge',
};

const MUTATION = /(?:\{\{-?|[(|=]|\b(?:if|with|range))\s*(?:set|unset|merge|mergeOverwrite|mustMerge\w*)\s/;

export const mutatingTexts = memoize((node: Node): string[] =>
  [...walk(node)].flatMap((part) =>
    isText(part) && part.value.includes('{{') && MUTATION.test(part.value) ? [part.value] : [],
  ),
);

/** The row as the strings of `template` may have left it, not counting the string `own`. */
export function withEffectsOf(template: Node, row: Row, context: SetContext, own?: string): Row {
  let current = row;
  for (const text of context.usesGoTemplate ? mutatingTexts(template) : []) {
    if (text === own) continue;
    const before = current;
    const { status } = renderTemplate(text, dataOf(before), {
      missingKey: context.missingKey,
      onSpent: (steps) => spend(context, steps),
      onChanged: (after) => {
        current = { ...before, params: hideChanges(before.params, after) };
      },
    });
    // It may have added any key.
    if (status !== 'ok') current = { ...before, open: { prefix: '', why: CHANGED } };
  }
  return current;
}

function hideChanges(before: Params, after: Params): Params {
  const result = emptyLike(before);
  for (const key of new Set([...before.keys(), ...after.keys()]))
    result.set(key, common(before.get(key), after.get(key)));
  return result;
}

function common(before: Value | undefined, after: Value | undefined): Value {
  if (before instanceof Map && after instanceof Map) return hideChanges(before, after);
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length)
    return before.map((item, index) => common(item, after[index]));
  return before !== undefined && before === after ? before : new Opaque(CHANGED);
}
