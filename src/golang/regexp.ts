import { RE2JS, RE2JSException } from 're2js';
import { byText } from '../common/memo.ts';

/** Go's regexp.Compile, for callers that need groups and positions. Undefined when the source is invalid. */
export const compileRe2 = byText((source): RE2JS | undefined => {
  try {
    return RE2JS.compile(source);
  } catch (error) {
    if (error instanceof RE2JSException || error instanceof RangeError) return undefined;
    throw error;
  }
});

/** An unanchored test in Go's syntax that runs in linear time. Undefined when the source is invalid. */
export function compileRegexp(source: string): { test(text: string): boolean } | undefined {
  return compileRe2(source);
}

/** A short pattern with one `.*` and a few choices at most cannot backtrack badly, and means the same to JavaScript. */
function nativeMatcher(source: string): RegExp | undefined {
  const isSimple =
    source.length <= 253 && /^[\w:/.|()?^$-]*(?:\.\*[\w:/.|()?^$-]*)?$/.test(source) && !source.includes('(?');
  if (!isSimple || source.split(/[|?]/).length > 5) return undefined;
  try {
    return new RegExp(`^(?:${source.replaceAll('.', '[^\\n]')})$`, 'u');
  } catch {
    return undefined;
  }
}

const wholeMatcher = byText((source): ((text: string) => boolean) | undefined => {
  if (/^[\w:/-]*$/.test(source)) return (text) => text === source;
  const anchored = nativeMatcher(source) ?? compileRe2(`^(?:${source})$`);
  return anchored && ((text) => anchored.test(text));
});

/**
 * Whether the whole text matches, as in kustomize's selectors. Undefined when the source is invalid.
 * An empty source matches only empty text: skipping a field that a selector leaves out is up to the caller.
 */
export function matchesWhole(source: string, text: string): boolean | undefined {
  return wholeMatcher(source)?.(text);
}
