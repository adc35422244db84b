import type { Scalar } from './node.ts';

const BREAK = /\r\n?|[\n\x85\u2028\u2029]/;
const FOLDS = /[\r\n\x85]/;
const SINGLE_QUOTED = /''|[ \t\r\n\x85]+/g;
const DOUBLE_QUOTED = /\\(?:x..|u.{4}|U.{8}|[\r\n\x85][ \t\r\n\x85]*|[\s\S])|[ \t\r\n\x85]+/g;
const TRAILING_LINES = /[^\r\n]*([ \r\n]*)/y;

const ESCAPES: Readonly<Record<string, string>> = {
  0: '\0',
  a: '\x07',
  b: '\b',
  t: '\t',
  n: '\n',
  v: '\v',
  f: '\f',
  r: '\r',
  e: '\x1b',
  N: '\x85',
  _: '\xa0',
  L: '\u2028',
  P: '\u2029',
};

/** What a scalar that a reader has accepted says, with its quotes, escapes, folding and indentation undone. */
export function scalarText(text: string, style: Scalar['style'], start: number, end: number, indent: number): string {
  if (style === 'plain') {
    const written = text.slice(start, end);
    return FOLDS.test(written) ? written.replace(/[ \t\r\n\x85]+/g, fold) : written;
  }
  if (style !== 'quoted') return blockText(text, style, start, end, indent);
  const written = text.slice(start + 1, end - 1);
  if (!/['\\\r\n\x85]/.test(written)) return written;
  if (text[start] === "'") return written.replace(SINGLE_QUOTED, (found) => (found === "''" ? "'" : fold(found)));
  return written.replace(DOUBLE_QUOTED, (found) => (found.startsWith('\\') ? unescaped(found) : fold(found)));
}

const breaksIn = (blanks: string): number => blanks.split(BREAK).length - 1;

function fold(blanks: string): string {
  if (!FOLDS.test(blanks)) return blanks;
  return '\n'.repeat(breaksIn(blanks) - 1) || ' ';
}

function unescaped(written: string): string {
  const letter = written.charAt(1);
  if (FOLDS.test(letter)) return '\n'.repeat(breaksIn(written) - 1);
  if (written.length > 2) return String.fromCodePoint(Number.parseInt(written.slice(2), 16));
  return ESCAPES[letter] ?? letter;
}

function blockText(text: string, style: 'literal' | 'folded', start: number, end: number, indent: number): string {
  const [header = '', ...written] = text.slice(start, end).split(BREAK);
  const lines = written.map((line) => line.slice(indent));
  const body = style === 'literal' ? lines.join('\n') : foldLines(lines);
  const chomping = /^.\d?([+-])/.exec(header)?.[1];
  if (chomping === '-' || end === text.length) return body;
  if (chomping === undefined) return lines.length > 0 ? `${body}\n` : '';
  TRAILING_LINES.lastIndex = end;
  const breaks = breaksIn(TRAILING_LINES.exec(text)?.[1] ?? '');
  return body + '\n'.repeat(lines.length > 0 ? breaks : Math.max(breaks - 1, 0));
}

/** One line break becomes a space, unless a line beside it is indented further. */
function foldLines(lines: readonly string[]): string {
  let folded = '';
  let previous = '';
  let blanks = 0;
  for (const line of lines) {
    if (line === '') {
      blanks++;
      continue;
    }
    const gap = '\n'.repeat(blanks);
    if (previous === '') folded += gap;
    else folded += /^[ \t]/.test(previous) || /^[ \t]/.test(line) ? `\n${gap}` : gap || ' ';
    folded += line;
    previous = line;
    blanks = 0;
  }
  return folded;
}
