import type { FileText, Span } from '../common/file.ts';
import { positionOf } from '../yaml/position.ts';

export interface Suppression {
  readonly at: Span;
  /** Rule ids or `family/*`. Empty is every rule. */
  readonly rules: readonly string[];
  /** The line that it covers. */
  readonly line: number | 'file';
}

const KEYWORD = 'gitops-lint-disable-';
/** A comment of YAML, Jsonnet or a Go template that opens with the keyword. */
const DIRECTIVE = /((?<!\S)(?:#{1,3}|\/\/)|\/\*)[ \t]*(gitops-lint-disable-(line|next-line|file)(?![\w-]):?)/;
const COMMENT_OR_BLANK = /^\s*(?:#|\/\/|(?:\{\{-?\s*)?\/\*(?:(?!\*\/).)*\*\/(?:\s*-?\}\})?\s*$|$)/;
const LINE = /([^\r\n]*)(?:\r\n|\r|\n|$)/g;

export function findSuppressions(fileText: FileText): Suppression[] {
  if (!fileText.text.includes(KEYWORD)) return [];
  const found: Suppression[] = [];
  const lineAt = (start: number): number => positionOf({ file: fileText, start, end: start }).line;
  let waiting: Omit<Suppression, 'line'>[] = [];
  for (const { 1: text = '', index: offset } of fileText.text.matchAll(LINE)) {
    if (waiting.length && !COMMENT_OR_BLANK.test(text)) {
      for (const suppression of waiting) found.push({ ...suppression, line: lineAt(offset) });
      waiting = [];
    }
    const match = text.includes(KEYWORD) ? DIRECTIVE.exec(text) : null;
    if (!match || endsInQuotes(text.slice(0, match.index))) continue;
    const [opening, marker, keyword = '', form] = match;
    const after = match.index + opening.length;
    const rest = (marker === '/*' ? (text.slice(after).split('*/')[0] ?? '') : text.slice(after)).trimEnd();
    const at = { file: fileText, start: offset + after - keyword.length, end: offset + after + rest.length };
    const suppression = { at, rules: rulesIn(rest) };
    if (form === 'next-line') waiting.push(suppression);
    else found.push({ ...suppression, line: form === 'file' ? 'file' : lineAt(offset) });
  }
  // Nothing follows these. They are kept, so that they can be reported as unused.
  for (const suppression of waiting) found.push({ ...suppression, line: lineAt(fileText.text.length) + 1 });
  return found.sort((a, b) => a.at.start - b.at.start);
}

export const covers = ({ rules, line: covered }: Suppression, rule: string, line: number): boolean =>
  (covered === 'file' || covered === line) &&
  (!rules.length || rules.some((id) => id === rule || (id.endsWith('/*') && rule.startsWith(id.slice(0, -1)))));

/** What follows `--` or `#` is a reason, for readers only. */
function rulesIn(text: string): string[] {
  const [rules = ''] = text.split(/\s(?:--|#)/, 1);
  return rules.split(/[\s,]+/).filter(Boolean);
}

/** Whether a quoted value is open at the end of this text. A quote within a word, as in "it's", opens nothing. */
function endsInQuotes(text: string): boolean {
  let quote = '';
  for (let index = 0; index < text.length; index++) {
    const char = text.charAt(index);
    if (quote === '"' && char === '\\') index++;
    else if (quote) quote = char === quote ? '' : quote;
    else if (char === '#' && !text.charAt(index - 1).trim()) return false;
    else if ((char === '"' || char === "'") && !/\w/.test(text.charAt(index - 1))) quote = char;
  }
  return quote !== '';
}
