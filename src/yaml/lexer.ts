import type { Chunk } from './events.ts';
import { ReadError } from './read-error.ts';

const TAB = 0x09;
const LF = 0x0a;
const SPACE = 0x20;
const HASH = 0x23;
const APOSTROPHE = 0x27;
const COMMA = 0x2c;
const DASH = 0x2d;
const DOT = 0x2e;
const COLON = 0x3a;
const QUESTION = 0x3f;
const BACKSLASH = 0x5c;

const ESCAPE =
  /[0abtnvfre "'\\N_LP\t]|x[\da-fA-F]{2}|(?:u|U0000)(?![dD][89a-fA-F])[\da-fA-F]{4}|U00(?:0[1-9a-fA-F]|10)[\da-fA-F]{4}/y;
const BLOCK_HEADER = /([|>](?:[+-]?([1-9])[+-]?|[+-]?))[ \t]*(?:#.*)?\n/y;
const NAME = /[\w-]+(?=[ \t\n?:,\]}%@`])/y;
const BLANKS_THEN_COMMENT = /[ \t\n]*(?=#)/y;

const tabFault = (at: number): ReadError =>
  new ReadError('rejected', 'a tab cannot be used for indentation; use spaces', at, at + 1);

/** Finds where tokens end, by the rules of Go's scanner. It never reads past a chunk's last LF. */
export class Lexer {
  readonly text: string;
  readonly end: number;
  pos: number;
  lineStart: number;
  /** Where the last token ended. */
  tokenEnd: number;
  /** After `skip`, the next token's column, or -1 at the end of the document. */
  column = 0;

  constructor({ text, start, end }: Chunk) {
    this.text = text;
    this.end = end;
    this.pos = start;
    this.lineStart = start;
    this.tokenEnd = start;
  }

  /** Whether the next token is the first on its line. */
  startsLine(): boolean {
    return this.lineStart >= this.tokenEnd;
  }

  isBlank(at: number): boolean {
    return this.text.charCodeAt(at) <= SPACE;
  }

  /** Whether the next character is this indicator, with white space after it. */
  atIndicator(code: number): boolean {
    return this.text.charCodeAt(this.pos) === code && this.isBlank(this.pos + 1);
  }

  take(length: number): void {
    this.pos += length;
    this.tokenEnd = this.pos;
  }

  /** Moves to the next token. Outside brackets Go allows a tab only where no key could start, which `tabs` says. */
  skip(tabs: boolean, flow: boolean): void {
    const { text, end } = this;
    let { pos } = this;
    let tabsAllowed = tabs;
    let afterComment = false;
    while (pos < end) {
      const code = text.charCodeAt(pos);
      if (code === SPACE) pos++;
      else if (code === LF) {
        this.lineStart = ++pos;
        tabsAllowed = flow;
      } else if (code === HASH) {
        pos = text.indexOf('\n', pos);
        afterComment = true;
      } else if (code !== TAB) break;
      else if (tabsAllowed) pos++;
      else {
        // kustomize's parser allows tabs between two comments.
        BLANKS_THEN_COMMENT.lastIndex = pos;
        if (!afterComment || !BLANKS_THEN_COMMENT.test(text)) throw tabFault(pos);
        pos = BLANKS_THEN_COMMENT.lastIndex;
      }
    }
    this.pos = pos;
    this.column = pos >= end || (pos === this.lineStart && this.isMarker(pos)) ? -1 : pos - this.lineStart;
  }

  /** Skips spaces and tabs, and says whether a colon follows that makes the last token a key. */
  colonFollows(): boolean {
    let code = this.text.charCodeAt(this.pos);
    while (code === SPACE || code === TAB) code = this.text.charCodeAt(++this.pos);
    return code === COLON && this.isBlank(this.pos + 1);
  }

  /** Takes what one line holds of a plain scalar. */
  plainLine(flow: boolean): void {
    const { text } = this;
    const start = this.pos;
    let pos = start;
    for (; ; pos++) {
      const code = text.charCodeAt(pos);
      if (code > COLON && !flow) continue;
      if (code === LF || (code === COLON && this.isBlank(pos + 1)) || (code === HASH && this.isBlank(pos - 1))) break;
      if (flow && endsFlowScalar(code)) break;
    }
    this.pos = pos;
    while (pos > start && this.isBlank(pos - 1)) pos--;
    if (pos > start) this.tokenEnd = pos;
  }

  /** Takes the lines that continue a plain scalar inside a block collection at column `parent`. */
  plainRest(parent: number, flow: boolean): void {
    const { text, end } = this;
    while (text.charCodeAt(this.pos) === LF) {
      let { pos, lineStart } = this;
      let code = LF;
      for (; pos < end; pos++) {
        code = text.charCodeAt(pos);
        if (code > SPACE) break;
        if (code === LF) lineStart = pos + 1;
        else if (code === TAB && pos - lineStart <= parent) throw tabFault(pos);
      }
      this.pos = pos;
      this.lineStart = lineStart;
      if (pos >= end || code === HASH || (!flow && pos - lineStart <= parent)) return;
      if (pos === lineStart && this.isMarker(pos)) return;
      this.plainLine(flow);
    }
  }

  /** Takes a quoted scalar. Go does not mind how its later lines are indented. */
  quoted(json: boolean): void {
    const { text, end, pos: start } = this;
    const quote = text.charCodeAt(start);
    for (let pos = start + 1; ; pos++) {
      const code = text.charCodeAt(pos);
      if (code === quote) {
        if (quote !== APOSTROPHE || text.charCodeAt(pos + 1) !== APOSTROPHE) {
          this.take(pos + 1 - start);
          return;
        }
        pos++;
      } else if (code === LF) {
        this.lineStart = pos + 1;
        if (pos + 1 >= end || this.isMarker(pos + 1))
          throw new ReadError('malformed', 'this quote is never closed', start);
      } else if (code === BACKSLASH && quote !== APOSTROPHE && text.charCodeAt(pos + 1) !== LF) {
        ESCAPE.lastIndex = ++pos;
        if (!json && !ESCAPE.test(text)) throw this.badEscape(pos - 1);
      }
    }
  }

  /** Takes a literal or folded scalar up to its last line of content, and returns that content's indentation. */
  blockScalar(parent: number): number {
    const { text, end, pos: start } = this;
    BLOCK_HEADER.lastIndex = start;
    const header = BLOCK_HEADER.exec(text);
    if (!header) {
      const message = `"${text[start]}" starts a block of text, which must begin on the next line; quote the value if it is meant literally`;
      throw new ReadError('malformed', message, start);
    }
    this.tokenEnd = start + (header[1] ?? '').length;
    let indent = header[2] ? Math.max(parent, 0) + Number(header[2]) : 0;
    let widest = Math.max(parent + 1, 1);
    let pos = BLOCK_HEADER.lastIndex;
    let lineStart = pos;
    while (pos < end) {
      const limit = indent === 0 ? end : lineStart + indent;
      while (pos < limit && text.charCodeAt(pos) === SPACE) pos++;
      const code = text.charCodeAt(pos);
      if (code === TAB && pos < limit) throw tabFault(pos);
      if (indent === 0) widest = Math.max(widest, pos - lineStart);
      if (code !== LF) {
        indent ||= widest;
        if (pos - lineStart < indent) break;
        pos = text.indexOf('\n', pos);
        this.tokenEnd = pos;
      }
      lineStart = ++pos;
    }
    this.pos = pos;
    this.lineStart = lineStart;
    return indent;
  }

  /** Takes an anchor or an alias. */
  name(): void {
    NAME.lastIndex = this.pos + 1;
    if (!NAME.test(this.text)) {
      const sign = this.text[this.pos];
      const message = `"${sign}" starts ${sign === '*' ? 'an alias' : 'an anchor'}, whose name may hold only letters, digits, "-" and "_"; quote the value if it is meant literally`;
      throw new ReadError('rejected', message, this.pos);
    }
    this.take(NAME.lastIndex - this.pos);
  }

  /** Whether `---` or `...` stands at the start of a line. */
  private isMarker(at: number): boolean {
    const { text } = this;
    const code = text.charCodeAt(at);
    if (code !== DASH && code !== DOT) return false;
    return text.charCodeAt(at + 1) === code && text.charCodeAt(at + 2) === code && this.isBlank(at + 3);
  }

  private badEscape(at: number): ReadError {
    const written = `\\${String.fromCodePoint(this.text.codePointAt(at + 1) ?? SPACE)}`;
    const message = `"${written}" is not a valid escape in double quotes; double the backslash or use single quotes`;
    return new ReadError('rejected', message, at, at + written.length);
  }
}

/** One of `, ? [ ] { }`. A square bracket and its brace differ in one bit. */
const endsFlowScalar = (code: number): boolean =>
  code === COMMA || code === QUESTION || (code | 0x20) === 0x7b || (code | 0x20) === 0x7d;
