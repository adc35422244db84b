// Jsonnet text to tokens. Comments and white space are dropped.

export interface JsonnetToken {
  /** A `word` is an identifier or a keyword, and a `block` is a string between `|||` marks. */
  readonly kind: 'word' | 'number' | 'string' | 'block' | 'symbol';
  /** A string's content. For the others, the text as it is written. */
  readonly value: string;
  readonly start: number;
  readonly end: number;
}

export interface Lexed {
  /** Those before the problem, if there is one. */
  readonly tokens: readonly JsonnetToken[];
  readonly problem?: { readonly message: string; readonly start: number };
}

const SKIPPED = /[ \t\r\n]+|(?:#|\/\/)[^\n]*/y;
const PLAIN = [
  ['word', /[A-Za-z_]\w*/y],
  ['number', /\d+(?:_\d+)*(?:\.\d+(?:_\d+)*)?(?:[eE][+-]?\d+(?:_\d+)*)?/y],
  ['symbol', /:{1,3}|[=!<>]=|<<|>>|&&|\|\||[{}[\](),.;$!~+\-&|^=<>*/%]/y],
] as const;
const BLOCK_OPENING = /\|\|\|(-?)[ \t\r]*\n((?:\r?\n)*)(?=([ \t]+))/y;
const BLOCK_CLOSING = /[ \t]*\|\|\|/y;
const ESCAPES: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

function matchAt(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start;
  return pattern.exec(text);
}

export function lexJsonnet(text: string): Lexed {
  const tokens: JsonnetToken[] = [];
  let start = 0;
  while (start < text.length) {
    const skipped = matchAt(SKIPPED, text, start);
    if (skipped) {
      start += skipped[0].length;
    } else if (text.startsWith('/*', start)) {
      const close = text.indexOf('*/', start + 2);
      if (close < 0) return { tokens, problem: { message: 'the comment is never closed', start } };
      start = close + 2;
    } else {
      const token = tokenAt(text, start);
      if (typeof token === 'string') return { tokens, problem: { message: token, start } };
      tokens.push(token);
      start = token.end;
    }
  }
  return { tokens };
}

/** The token, or why there is none. */
function tokenAt(text: string, start: number): JsonnetToken | string {
  if (text.startsWith('|||', start)) return blockTokenAt(text, start);
  if (/^@?["']/.test(text.slice(start, start + 2))) return stringTokenAt(text, start);
  for (const [kind, pattern] of PLAIN) {
    const value = matchAt(pattern, text, start)?.[0];
    if (value) return { kind, value, start, end: start + value.length };
  }
  return `the character ${JSON.stringify(text.charAt(start))} has no meaning here`;
}

function stringTokenAt(text: string, start: number): JsonnetToken | string {
  const isVerbatim = text[start] === '@';
  const first = start + (isVerbatim ? 2 : 1);
  const quote = text.charAt(first - 1);
  for (let index = first; index < text.length; index++) {
    const startsEscape = isVerbatim ? text[index] === quote && text[index + 1] === quote : text[index] === '\\';
    if (startsEscape) index++;
    else if (text[index] === quote) {
      const written = text.slice(first, index);
      const value = isVerbatim ? written.replaceAll(quote + quote, quote) : withoutEscapes(written);
      return { kind: 'string', value, start, end: index + 1 };
    }
  }
  return 'the string is never closed';
}

const withoutEscapes = (written: string): string =>
  written.replace(/\\(?:u([\da-fA-F]{4})|(.))/gs, (_, code: string | undefined, letter: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
  );

function blockTokenAt(text: string, start: number): JsonnetToken | string {
  const opening = matchAt(BLOCK_OPENING, text, start);
  if (!opening) return 'a text block must start on the next line, indented';
  const [whole, chomps, blankLines = '', indent = ''] = opening;
  let value = blankLines;
  let position = start + whole.length;
  for (;;) {
    const next = text.indexOf('\n', position) + 1;
    const line = next > 0 ? text.slice(position, next) : '';
    if (!line.startsWith(indent) && line !== '\n' && line !== '\r\n') break;
    value += line.startsWith(indent) ? line.slice(indent.length) : line;
    position = next;
  }
  const closing = matchAt(BLOCK_CLOSING, text, position);
  if (!closing) return 'the text block is not closed by a ||| that is indented less than its first line';
  return { kind: 'block', value: chomps ? value.slice(0, -1) : value, start, end: position + closing[0].length };
}

export const isWord = (token: JsonnetToken | undefined, word: string): boolean =>
  token?.kind === 'word' && token.value === word;

export const isSymbol = (token: JsonnetToken | undefined, symbol: string): boolean =>
  token?.kind === 'symbol' && token.value === symbol;
