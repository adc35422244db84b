import { quote } from '../strings.ts';

export interface TemplateToken {
  /** A `word` is a keyword or a function's name. A `symbol` is `:=` or one character. An `error` holds its message. */
  readonly kind:
    | 'text'
    | 'open'
    | 'close'
    | 'word'
    | 'field'
    | 'variable'
    | 'number'
    | 'quoted'
    | 'symbol'
    | 'error'
    | 'eof';
  readonly text: string;
  readonly offset: number;
  /** Whether white space comes before it, inside an action. */
  readonly spaced: boolean;
}

const SPACE = ' \t\r\n';
const CLOSE = /(?:[ \t\r\n]-)?\}\}/y;
const NAME = /[.$]?[\p{L}\p{Nd}_]*/uy;
const AFTER_NAME = /[ \t\r\n.,|:()]|\}\}|$/y;
const NUMBER =
  /[+-]?(?:0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][+-]?[\d_]*)?|0[oO][0-7_]*(?:\.[0-7_]*)?|0[bB][01_]*(?:\.[01_]*)?|[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?[\d_]*)?)i?/y;
const ALPHANUMERIC = /[\p{L}\p{Nd}_]/uy;
const QUOTES = new Map([
  ['"', 'quoted string'],
  ['`', 'raw quoted string'],
  ["'", 'character constant'],
]);

/** Ends with an `eof` or an `error` token. Comments are dropped and trim markers are applied. */
export function tokenize(source: string): TemplateToken[] {
  return new Lexer(source).run();
}

class Lexer {
  private readonly tokens: TemplateToken[] = [];
  private position = 0;
  private spaced = false;
  private failed = false;

  constructor(private readonly source: string) {}

  run(): TemplateToken[] {
    const { source } = this;
    while (!this.failed) {
      const open = source.indexOf('{{', this.position);
      const trims = open >= 0 && source[open + 2] === '-' && this.isSpace(open + 3);
      let end = open < 0 ? source.length : open;
      while (trims && end > this.position && this.isSpace(end - 1)) end--;
      if (end > this.position) this.take('text', end - this.position);
      if (open < 0) {
        this.take('eof', 0);
        break;
      }
      const inside = open + (trims ? 4 : 2);
      this.position = open;
      if (source.startsWith('/*', inside)) {
        this.skipComment(inside + 2);
      } else {
        this.take('open', inside - open);
        this.readAction(open);
      }
    }
    return this.tokens;
  }

  private skipComment(start: number): void {
    const end = this.source.indexOf('*/', start);
    const close = end < 0 ? undefined : this.match(CLOSE, end + 2);
    if (close) this.leaveAction(end + 2, close);
    else this.fail(end < 0 ? 'unclosed comment' : 'comment ends before closing delimiter');
  }

  private readAction(start: number): void {
    let depth = 0;
    while (!this.failed) {
      const close = this.match(CLOSE, this.position);
      const char = this.source[this.position];
      if (close && depth === 0) {
        this.tokens.push({ kind: 'close', text: '}}', offset: this.position, spaced: false });
        this.leaveAction(this.position, close);
        return;
      }
      if (char === '(') depth++;
      if (char === ')') depth--;
      if (close) this.fail('unclosed left paren');
      else if (char === undefined) this.fail('unclosed action', start);
      else if (depth < 0) this.fail('unexpected right paren');
      else this.readToken(char);
    }
  }

  private leaveAction(at: number, close: string): void {
    this.position = at + close.length;
    while (close !== '}}' && this.isSpace(this.position)) this.position++;
  }

  private readToken(char: string): void {
    const next = this.source.charAt(this.position + 1);
    if (SPACE.includes(char)) {
      this.spaced = true;
      this.position++;
    } else if (QUOTES.has(char)) {
      this.readQuoted(char);
    } else if (/[\d+-]/.test(char) || (char === '.' && /\d/.test(next))) {
      this.readNumber();
    } else if (char === '.' || char === '$' || this.match(ALPHANUMERIC, this.position)) {
      const { length } = this.match(NAME, this.position) ?? '';
      const end = this.position + length;
      if (this.match(AFTER_NAME, end) === undefined) this.fail(`bad character ${this.describe(end)}`, end);
      else this.take(char === '.' ? 'field' : char === '$' ? 'variable' : 'word', length);
    } else if (char === ':') {
      if (next === '=') this.take('symbol', 2);
      else this.fail('expected :=');
    } else if (/[!-~]/.test(char)) {
      this.take('symbol', 1);
    } else {
      this.fail(`unrecognized character in action: ${this.describe(this.position)}`);
    }
  }

  private readQuoted(mark: string): void {
    const raw = mark === '`';
    for (let index = this.position + 1; index < this.source.length; index++) {
      if (this.source[index] === mark) {
        this.take('quoted', index + 1 - this.position);
        return;
      }
      if (!raw && this.source[index] === '\\') index++;
      if (!raw && this.source[index] === '\n') break;
    }
    this.fail(`unterminated ${QUOTES.get(mark)}`);
  }

  private readNumber(): void {
    let text = this.match(NUMBER, this.position) ?? '';
    // A sign straight after a number can only start the imaginary part of a complex one.
    const complex = /[+-]/.test(this.source.charAt(this.position + text.length));
    if (complex) text += this.match(NUMBER, this.position + text.length);
    const stray = this.match(ALPHANUMERIC, this.position + text.length) ?? '';
    if (stray || (complex && !text.endsWith('i'))) this.fail(`bad number syntax: ${quote(text + stray)}`);
    else this.take('number', text.length);
  }

  private take(kind: TemplateToken['kind'], length: number): void {
    const { position: offset, spaced } = this;
    this.tokens.push({ kind, text: this.source.slice(offset, offset + length), offset, spaced });
    this.position += length;
    this.spaced = false;
  }

  private fail(message: string, offset = this.position): void {
    this.tokens.push({ kind: 'error', text: message, offset, spaced: false });
    this.failed = true;
  }

  private match(pattern: RegExp, at: number): string | undefined {
    pattern.lastIndex = at;
    return pattern.exec(this.source)?.[0];
  }

  private isSpace(at: number): boolean {
    return SPACE.includes(this.source[at] ?? '.');
  }

  /** fmt's %#U. */
  private describe(at: number): string {
    const code = this.source.codePointAt(at) ?? 0;
    const char = String.fromCodePoint(code);
    const name = `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
    return /[\p{C}\p{Z}]/u.test(char) ? name : `${name} '${char}'`;
  }
}
