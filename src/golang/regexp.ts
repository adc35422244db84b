import { RE2JS, RE2JSException } from 're2js';
import { byText } from '../memo.ts';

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

const wholeMatcher = byText((source): ((text: string) => boolean) | undefined => {
  if (/^[\w:/-]*$/.test(source)) return (text) => text === source;
  // Names and API groups hold dots, and most patterns add only one `.*`. Those cannot backtrack badly.
  if (/^[\w:/.-]*(?:\.\*[\w:/.-]*)?$/.test(source) && source.length <= 253) {
    const native = new RegExp(`^${source.replaceAll('.', '[^\\n]')}$`, 'u');
    return (text) => native.test(text);
  }
  const anchored = compileRe2(`^(?:${source})$`);
  return anchored && ((text) => anchored.test(text));
});

/**
 * Whether the whole text matches, as in kustomize's selectors. Undefined when the source is invalid.
 * An empty source matches only empty text: skipping a field that a selector leaves out is up to the caller.
 */
export function matchesWhole(source: string, text: string): boolean | undefined {
  return wholeMatcher(source)?.(text);
}
