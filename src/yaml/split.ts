import { LIMITS } from '../common/limits.ts';
import type { Chunk } from './events.ts';
import { ReadError } from './read-error.ts';

/** A document's range, with what is known to be wrong before it is scanned. */
export interface Part extends Chunk {
  readonly fault: ReadError | undefined;
  readonly strictFault: ReadError | undefined;
}

const NOT_PLAIN_ASCII = /[^\n\t -~]/;
const OTHER_BREAKS = /[\r\x85\u2028\u2029]/g;
const CONTENT = /^[ \t]*[^#\s]/m;

/**
 * Argo CD and kustomize both cut a file at each line that starts with `---` before they parse it,
 * so a bad document never hides the next.
 */
export function splitDocuments(written: string, invalidUtf8: number): Part[] {
  const exotic = NOT_PLAIN_ASCII.test(written);
  const uniform = exotic ? written.replace(OTHER_BREAKS, '\n') : written;
  const text = uniform.endsWith('\n') ? uniform : `${uniform}\n`;
  const parts: Part[] = [];
  let start = 0;
  let separatorFault: ReadError | undefined;
  let directiveFault: ReadError | undefined;
  // On the first line, kustomize and Helm let the document begin right after `---`.
  let separator = written.startsWith('---') && isBare(written, 0) ? 0 : nextSeparator(written, 0);
  for (;;) {
    const full = parts.length >= LIMITS.buildObjects;
    const end = separator < 0 || full ? text.length : separator;
    // Comments above the first `---` belong to the first document.
    const preamble = start === 0 && separator >= 0 ? preambleOf(text.slice(0, end)) : undefined;
    if (preamble === 'directive') {
      directiveFault = new ReadError(
        'rejected',
        'a resource file cannot hold a %YAML directive; remove it',
        text.search(/^%/m),
      );
    } else if (preamble === undefined) {
      if (exotic && text[start] === '\ufeff') start++;
      const fault = full
        ? tooMany(start)
        : (separatorFault ?? tooLarge(written, start, end) ?? (exotic ? forbidden(text, start, end) : undefined));
      const strictFault = invalidUtf8 >= start && invalidUtf8 < end ? notUtf8(invalidUtf8) : directiveFault;
      parts.push({ text, start, end, fault, strictFault });
      directiveFault = undefined;
    }
    if (separator < 0 || full) return parts;
    separatorFault = isBare(written, separator)
      ? undefined
      : new ReadError('rejected', 'only a comment may follow "---" on its line', separator);
    start = written.indexOf('\n', separator) + 1 || text.length;
    separator = nextSeparator(written, start - 1);
  }
}

function nextSeparator(written: string, from: number): number {
  const found = written.indexOf('\n---', from);
  return found < 0 ? -1 : found + 1;
}

function isBare(written: string, separator: number): boolean {
  const rest = /[^\S\n]*(?:#[^\r\n]*\r*)?(?:\n|$)/y;
  rest.lastIndex = separator + 3;
  return rest.test(written);
}

function preambleOf(text: string): 'comments' | 'directive' | undefined {
  if (!CONTENT.test(text)) return 'comments';
  return text.includes('%YAML') && !CONTENT.test(text.replace(/^%YAML +1\.1\b/m, '')) ? 'directive' : undefined;
}

function tooLarge(written: string, start: number, end: number): ReadError | undefined {
  const limit = LIMITS.documentBytes;
  if ((end - start) * 3 <= limit || Buffer.byteLength(written.slice(start, end)) <= limit) return undefined;
  return new ReadError('limit', `the document is larger than the limit of ${limit / 2 ** 20} MB`, start);
}

function tooMany(start: number): ReadError {
  const limit = LIMITS.buildObjects.toLocaleString('en-US');
  return new ReadError('limit', `the file holds more than the limit of ${limit} documents`, start);
}

function forbidden(text: string, start: number, end: number): ReadError | undefined {
  const at = start + text.slice(start, end).search(/[^\n\t -~\xa0-\ufffd]/);
  if (at < start) return undefined;
  const code = text.charCodeAt(at).toString(16).toUpperCase().padStart(4, '0');
  const advice = code === '0000' ? '; if the file is UTF-16, save it as UTF-8' : '; remove it';
  return new ReadError('rejected', `YAML does not allow the control character U+${code}${advice}`, at, at + 1);
}

/** Argo CD replaces such bytes as it reads a directory. */
const notUtf8 = (at: number): ReadError =>
  new ReadError('rejected', 'the file is not valid UTF-8 here; save it as UTF-8', at, at + 1);
