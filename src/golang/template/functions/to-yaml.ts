// What sigs.k8s.io/yaml writes. Text that it would escape is not evaluated.
import { isTimestamp, plainScalar } from '../../../yaml/plain.ts';
import { checkSize, notEvaluated } from '../stop.ts';
import { formatValue, type Value } from '../value.ts';
import { NIL_LIST } from './define.ts';

const LINE_WIDTH = 80;
const LONGEST_SIMPLE_KEY = 128;

const SEXAGESIMAL = /^[+-]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?$/;
const NEEDS_QUOTES = /^(?:[ #,[\]{}&*!|>'"%@`]|[-?](?: |$)|---|\.\.\.)|:(?: |$)| #| $/;
const NEEDS_ESCAPES = /[^\n -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;

export function toYaml(value: Value): string {
  const writer = new Writer();
  writer.node(value, 0, 'line');
  return writer.text.replace(/\n$/, '');
}

class Writer {
  text = '';
  private column = 0;

  /** `indent` is that of the collection that the value is in; `after` is what stands before the value. */
  node(value: Value, indent: number, after: 'line' | 'key' | 'dash'): void {
    const nested = after === 'line' ? 0 : indent + 2;
    if (value instanceof Map && value.size > 0) {
      for (const [index, key] of [...value.keys()].sort(compareKeys).entries()) {
        this.startEntry(nested, index === 0 ? after : 'key');
        this.write(`${formatKey(key)}:`);
        this.node(value.get(key) ?? null, nested, 'key');
      }
    } else if (Array.isArray(value) && value.length > 0) {
      const margin = after === 'key' ? indent : nested;
      for (const [index, item] of value.entries()) {
        this.startEntry(margin, index === 0 ? after : 'key');
        this.write('-');
        this.node(item, margin, 'dash');
      }
    } else {
      if (after !== 'line') this.write(' ');
      if (typeof value !== 'string') this.write(formatOther(value));
      else if (value.includes('\n')) this.literal(value, indent + 2);
      else this.folded(formatLine(value), indent + 2);
    }
  }

  private startEntry(indent: number, after: 'line' | 'key' | 'dash'): void {
    if (after === 'dash') this.write(' ');
    if (after === 'key') this.newLine(indent);
  }

  private literal(text: string, indent: number): void {
    if (NEEDS_ESCAPES.test(text) || / (?:\n|$)|\n\n$|^\n$/.test(text)) throw unusual();
    this.write(`|${/^[ \n]/.test(text) ? '2' : ''}${text.endsWith('\n') ? '' : '-'}`);
    for (const line of text.replace(/\n$/, '').split('\n')) {
      this.newLine(line === '' ? 0 : indent);
      this.write(line);
    }
  }

  /** A long line breaks at the first single space past the width. */
  private folded(text: string, indent: number): void {
    for (const [index, word] of text.split(/(?<! |^') (?! |'$)/).entries()) {
      if (index > 0 && this.column > LINE_WIDTH) this.newLine(indent);
      else if (index > 0) this.write(' ');
      this.write(word);
    }
  }

  private newLine(indent: number): void {
    this.write(`\n${' '.repeat(indent)}`);
    this.column = indent;
  }

  private write(text: string): void {
    this.text += text;
    this.column += text.length;
    checkSize(this.text.length);
  }
}

function unusual(): unknown {
  return notEvaluated('"toYaml" on such a value');
}

function formatOther(value: Value): string {
  if (value === null || value === NIL_LIST) return 'null';
  if (Array.isArray(value)) return '[]';
  if (value instanceof Map) return '{}';
  if (typeof value !== 'number') return formatValue(value);
  if (!(Math.abs(value) < 2 ** 53)) throw unusual();
  // The value passes through JSON, where a whole number has no point, and comes back as an integer.
  return Number.isInteger(value) ? String(value) : formatValue(value);
}

function formatLine(text: string): string {
  if (NEEDS_ESCAPES.test(text) || text === '<<') throw unusual();
  if (plainScalar(text) !== text || isTimestamp(text) || SEXAGESIMAL.test(text)) return `"${text}"`;
  return NEEDS_QUOTES.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
}

function formatKey(key: string): string {
  if (key.includes('\n') || Buffer.byteLength(key) > LONGEST_SIMPLE_KEY) throw unusual();
  return formatLine(key);
}

/** Letters come after everything else, and digits are compared as numbers. */
function compareKeys(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const [left, right] = [a[at], b[at]];
  if (left === undefined || right === undefined) return a.length - b.length;
  const [leftLetter, rightLetter] = [/\p{L}/u.test(left), /\p{L}/u.test(right)];
  if (leftLetter !== rightLetter) return leftLetter ? 1 : -1;
  // Zeros count when they continue a number that has begun.
  const begun = !leftLetter && (left === '0' || right === '0') && /[1-9]0*$/.test(a.slice(0, at)) ? '1' : '';
  const [leftDigits = '', rightDigits = ''] = [a, b].map((key) => begun + /^\d*/.exec(key.slice(at))?.[0]);
  return Number(leftDigits) - Number(rightDigits) || leftDigits.length - rightDigits.length || (left < right ? -1 : 1);
}
