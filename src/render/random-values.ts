// A value that differs on each render is not known. Taken as printed, it would make its app a new one on every run.

import { textOf } from '../common/file.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { newMapping, newSequence, newUnknown } from '../yaml/edit.ts';
import type { Node } from '../yaml/node.ts';

const RANDOM: UnverifiedReason = {
  reason: 'template-function',
  message: 'the chart prints another value on each render',
};

/** Two renders may well fall into the same second, so the clock is told by the template's own text. */
const readsClock = (node: Node): boolean => /\{\{[^}]*(?<![.\w$"])now\b/.test(textOf(node));

/** `second` is what another render printed in the same place. */
export function withoutRandom(first: Node, second: Node | undefined): Node {
  if (first.kind === 'map' && second?.kind === 'map') {
    const fields = [...first.fields].map(
      ([key, value]) => [key, withoutRandom(value, second.fields.get(key))] as const,
    );
    return newMapping(first, new Map(fields));
  }
  if (first.kind === 'list' && second?.kind === 'list')
    return newSequence(
      first,
      first.items.map((item, index) => withoutRandom(item, second.items[index])),
    );
  const isSame = first.kind === 'scalar' && second?.kind === 'scalar' && first.text === second.text;
  return isSame && !readsClock(first) ? first : newUnknown(first, RANDOM);
}
