// JSON pointers and jq paths that address no field of any object.

import { getTexts, type Node } from '../../../yaml/node.ts';
import { hasPlaceholder } from '../../../yaml/placeholder.ts';
import type { Diagnostic } from '../../diagnostic.ts';

/** Each form that a pointer cannot have, with what to write instead. */
const POINTER_MISTAKES: readonly (readonly [form: RegExp, why: string, advice: string])[] = [
  [/^[^/]/, 'does not start with "/"', 'Write each step after a "/", or list a jq path under jqPathExpressions.'],
  [/\[(\d*|\*)\](\/|$)/, 'indexes a list with brackets', 'Write an index as a step of its own, as in /containers/0.'],
  [/\/[*-](\/|$)/, 'has a wildcard, which pointers lack', 'Use jqPathExpressions, where [] means every item.'],
  [/.\/$/, 'ends with "/"', 'Remove the last "/".'],
  [/\/metadata\/(annotations|labels)\/[^/]+\/./, 'has a "/" inside a key', 'Write that "/" as ~1.'],
];

export function* inPaths(entry: Node): Generator<Diagnostic> {
  for (const at of getTexts(entry, 'jsonPointers')) {
    const mistake = hasPlaceholder(at.value) ? undefined : POINTER_MISTAKES.find(([form]) => form.test(at.value));
    if (!mistake) continue;
    const [, why, advice] = mistake;
    const help = `${advice} The pointer finds nothing, and Argo CD does not say so.`;
    yield { at, message: `the JSON pointer "${at.value}" ${why}`, help };
  }
  for (const at of getTexts(entry, 'jqPathExpressions')) {
    if (!at.value.startsWith('/')) continue;
    const help = 'List it under jsonPointers. It does not parse as jq, so Argo CD could not compare the app.';
    yield { at, message: `"${at.value}" is a JSON pointer, not a jq path`, help };
  }
}
