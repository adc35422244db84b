// The difference between two versions of an object, as text that any reader of the pull request may see.

import { structuredPatch } from 'diff';
import { stringify } from 'yaml';
import { mayQuote, type Span } from '../common/file.ts';
import { maskCredentials } from '../common/mask.ts';
import { LAST_APPLIED } from '../kube/last-applied.ts';
import type { Versions } from './app-change.ts';
import { type Comparable, counterpartIn, fieldIn, isEqual, textIn } from './comparable.ts';

const CONTEXT_LINES = 3;
/** Past this, finding the shortest difference takes longer than anyone would read it. */
const MOST_EDITED_LINES = 2000;
const STYLE = { lineWidth: 0, aliasDuplicateObjects: false, indentSeq: false } as const;

/** Each line starts with a space, `+`, `-` or `@@`. */
export function diffLines({ before, after }: Versions<Comparable>): string[] {
  const [old, next] = [textOfSide(before), textOfSide(after, before)];
  if (!before || !after) return [...marked('-', old), ...marked('+', next)];
  const patch = structuredPatch('', '', old, next, '', '', {
    context: CONTEXT_LINES,
    maxEditLength: MOST_EDITED_LINES,
  });
  if (!patch) return [`@@ more than ${MOST_EDITED_LINES} lines differ @@`];
  const [oldLines, newLines] = [old.split('\n'), next.split('\n')];
  return patch.hunks.flatMap(({ oldStart, newStart, lines }) => {
    const first = lines.findIndex((line) => !line.startsWith(' '));
    const path = lines[first]?.startsWith('-')
      ? pathAt(oldLines, oldStart - 1 + first)
      : pathAt(newLines, newStart - 1 + first);
    return [path ? `@@ ${path} @@` : '@@', ...lines];
  });
}

function marked(sign: string, text: string): string[] {
  if (text === '') return [];
  const lines = text.trimEnd().split('\n');
  return lines.map((line) => sign + line);
}

/** The keys above a line, since a few lines of a manifest do not show where they are. */
function pathAt(lines: readonly string[], index: number): string {
  const depthOf = (line: string): number => line.search(/[^ -]/);
  const keys: string[] = [];
  let depth = depthOf(lines[index] ?? '');
  for (const line of lines.slice(0, index).reverse()) {
    if (line.trim() === '' || depthOf(line) >= depth) continue;
    depth = depthOf(line);
    const key = /^[ -]*([^:]+):( [|>].*)?$/.exec(line)?.[1];
    if (key) keys.unshift(key);
  }
  return keys.join('.');
}

/** A manifest inside a string, as in an app's inline values. */
const SECRET_IN_TEXT = /\bkind["']?\s*:\s*["']?Secret(?![\w-])/;

/** `old` is given for the later side, so that what is not shown can still be said to change. */
const textOfSide = (data: Comparable | undefined, old?: Comparable): string =>
  data ? maskCredentials(stringify(redacted(data, old, false), STYLE)) : '';

/** Plain data, with a word in place of each value that may not be shown. */
function redacted(data: Comparable, old: Comparable | undefined, isSecret: boolean): unknown {
  const withheld = (word: string): string => (old && !isEqual(data, old) ? `(${word}, changed)` : `(${word})`);
  if (isSecret && data.kind !== 'map') return withheld('hidden');
  // Keys are content too, so a mapping from a private place is left out whole.
  if (isPrivate(data)) return withheld('not quoted');
  if (data.kind === 'leaf') return SECRET_IN_TEXT.test(String(data.value)) ? withheld('holds a Secret') : data.value;
  if (data.kind === 'list')
    return data.items.map((item, index) => redacted(item, counterpartIn(old, item, index), false));
  // A Secret may also lie inside another object, for a controller to apply. A SealedSecret's text is only noise.
  const holdsValues = (key: string): boolean =>
    key === LAST_APPLIED ||
    key === 'encryptedData' ||
    (textIn(data, 'kind') === 'Secret' && (key === 'data' || key === 'stringData'));
  return Object.fromEntries(
    [...data.fields].map(([key, value]) => [key, redacted(value, fieldIn(old, key), isSecret || holdsValues(key))]),
  );
}

/** Whether it has values, and none that may be quoted. */
function isPrivate(data: Comparable): boolean {
  let hasValues = false;
  for (const { file } of leavesOf(data)) {
    if (mayQuote(file.origin)) return false;
    hasValues = true;
  }
  return hasValues;
}

function* leavesOf(data: Comparable): Generator<Span> {
  if (data.kind === 'leaf') yield data.at;
  else for (const part of data.kind === 'list' ? data.items : data.fields.values()) yield* leavesOf(part);
}
