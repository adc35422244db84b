import { LIMITS } from '../common/limits.ts';
import type { Chunk, Events } from './events.ts';
import { Lexer } from './lexer.ts';
import { disputed, ReadError, tooDeep, unusual } from './read-error.ts';

const AMPERSAND = 0x26;
const DASH = 0x2d;
const COLON = 0x3a;
/** Go looks 1,024 characters ahead for a key's colon. */
const LONGEST_KEY = 1000;
const KNOWN_DIRECTIVE = /%(?:YAML[ \t]+1\.1|TAG)\s/y;

/** What may begin at a value: a block collection cannot share a line with its key. */
type Opens = 'anything' | 'no-block' | 'anchored-key';

const startsWord = (code: number): boolean => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;

const malformed = (message: string, at: number): ReadError => new ReadError('malformed', message, at);

/**
 * The fast lane: reads ordinary YAML as Go does, and throws a Fault at anything else.
 * `json` lifts the rules by which Go's YAML parser refuses valid JSON.
 */
export function scan(chunk: Chunk, events: Events, json: boolean): void {
  new Scanner(chunk, events, json).document();
}

/** Each method that reads a block value leaves the lexer at the token after it. `parent` is the enclosing block's column. */
class Scanner {
  private readonly lexer: Lexer;
  private readonly text: string;
  private readonly events: Events;
  private readonly json: boolean;
  private depth = 0;

  constructor(chunk: Chunk, events: Events, json: boolean) {
    this.lexer = new Lexer(chunk);
    this.text = chunk.text;
    this.events = events;
    this.json = json;
  }

  /** Go stops at the end of the first value, and ignores what follows. */
  document(): void {
    const { lexer, text } = this;
    lexer.skip(this.json, this.json);
    if (lexer.column < 0 && lexer.pos < lexer.end && text.startsWith('---', lexer.pos)) {
      lexer.take(3);
      lexer.skip(true, false);
    }
    const first = text[lexer.pos];
    this.value(-1, -1);
    if (first === '{' && lexer.column >= 0 && text[lexer.pos] === '{') {
      throw new ReadError('limit', disputed('a second object follows the first with no "---" between them'), lexer.pos);
    }
  }

  /** The value of a key, of the list item at `dash`, or of the document. */
  private value(parent: number, dash: number): void {
    const { lexer } = this;
    const startsLine = lexer.startsLine();
    const opens = startsLine || dash >= 0 ? 'anything' : 'no-block';
    const inside = lexer.column > parent;
    if (inside && startsWord(this.text.charCodeAt(lexer.pos))) this.scalarOrMap(parent, opens);
    else this.markedValue(parent, dash, opens);
  }

  /** A value that is absent, or starts with punctuation. */
  private markedValue(parent: number, dash: number, allowed: Opens): void {
    const { lexer, text } = this;
    let opens = allowed;
    if (lexer.column > parent && text.charCodeAt(lexer.pos) === AMPERSAND) {
      this.anchor(false);
      if (lexer.startsLine()) opens = 'anything';
      else if (opens === 'anything') opens = 'anchored-key';
    }
    const { pos: start, column } = lexer;
    const first = text.charAt(start);
    const isItem = column >= 0 && lexer.atIndicator(DASH);
    const isBlockScalar = first === '|' || first === '>';
    if (column < 0 || (lexer.startsLine() && column <= parent)) {
      if (column === parent && isItem && dash < 0) this.list(column, true);
      else if (column === parent && isBlockScalar) this.blockScalar(parent);
      else this.events.empty(dash);
    } else if (isItem) {
      if (opens !== 'anything')
        throw malformed('a list must start on a line of its own; quote the value if the dash is part of it', start);
      this.list(column, false);
    } else if (isBlockScalar) this.blockScalar(parent);
    else if (first === '[' || first === '{' || first === '*') {
      this.flowValue(parent, start);
      if (lexer.colonFollows()) throw unusual(start);
      lexer.skip(true, this.json);
    } else this.scalarOrMap(parent, opens);
  }

  private scalarOrMap(parent: number, opens: Opens): void {
    const { lexer } = this;
    const { pos: start, lineStart, column } = lexer;
    const style = this.scalarStart(false);
    if (lexer.lineStart !== lineStart || !lexer.colonFollows()) this.scalarValue(parent, style, start, lineStart);
    else if (opens === 'anything') this.map(column, style, start);
    else if (opens === 'anchored-key') throw unusual(start);
    else throw malformed('a value that holds ": " or ends in ":" must be quoted', start);
  }

  private scalarValue(parent: number, style: 'plain' | 'quoted', start: number, firstLine: number): void {
    const { lexer } = this;
    if (style === 'plain') lexer.plainRest(parent, false);
    this.events.scalar(style, start, lexer.tokenEnd, 0);
    lexer.skip(true, false);
    if (lexer.column < 0 || lexer.startsLine()) return;
    if (style === 'plain') {
      const message =
        'this key is indented under a line that already has a value; check the indentation, and that the line above has its ": "';
      throw malformed(message, lexer.lineStart + this.text.slice(lexer.lineStart, lexer.pos).search(/[^ \t]/));
    }
    if (parent < 0 || lexer.column < parent) return;
    if (lexer.lineStart !== firstLine) throw malformed('this quote is not closed where the value ends', start);
    throw malformed('text follows the closing quote; put the whole value in quotes', lexer.pos);
  }

  private blockScalar(parent: number): void {
    const { lexer } = this;
    const start = lexer.pos;
    const indent = lexer.blockScalar(parent);
    this.events.scalar(this.text[start] === '|' ? 'literal' : 'folded', start, lexer.tokenEnd, indent);
    lexer.skip(false, false);
  }

  /** A block mapping, whose first key has been taken. */
  private map(column: number, firstStyle: 'plain' | 'quoted', firstStart: number): void {
    const { lexer, events } = this;
    this.open('map', firstStart);
    let style = firstStyle;
    let start = firstStart;
    for (;;) {
      if (lexer.pos - start > LONGEST_KEY) throw unusual(start);
      events.scalar(style, start, lexer.tokenEnd, 0);
      lexer.take(1);
      lexer.skip(true, false);
      this.value(column, -1);
      if (!this.continues(column)) break;
      start = lexer.pos;
      style = this.key();
    }
    this.close(-1);
  }

  private key(): 'plain' | 'quoted' {
    const { lexer } = this;
    const { pos: start, lineStart } = lexer;
    if (lexer.atIndicator(DASH))
      throw malformed('a list item stands among the keys of a mapping; check its indentation', start);
    const style = this.scalarStart(false);
    if (lexer.lineStart === lineStart && lexer.colonFollows()) return style;
    throw malformed('expected "key: value" here; a key needs a colon and then a space', start);
  }

  /** A block list. It is `level` when its dashes are in the column of the key that holds it. */
  private list(column: number, level: boolean): void {
    const { lexer } = this;
    this.open('list', lexer.pos);
    for (;;) {
      const dash = lexer.pos;
      lexer.take(1);
      lexer.skip(false, false);
      this.value(column, dash);
      if (!this.continues(column)) break;
      if (lexer.atIndicator(DASH)) continue;
      if (level) break;
      this.refuseDirective();
      throw malformed('expected a list item ("- ") here; check the indentation', lexer.pos);
    }
    this.close(-1);
  }

  /** Whether the next token belongs to the block collection at `column`. */
  private continues(column: number): boolean {
    const { lexer } = this;
    if (lexer.column < column) return false;
    if (!lexer.startsLine())
      throw malformed('text follows the end of the value; put the whole value in quotes', lexer.pos);
    if (lexer.column > column)
      throw malformed('the indentation of this line matches no mapping or list above it', lexer.pos);
    return true;
  }

  /** Takes a quoted scalar, or the first line of a plain one. */
  private scalarStart(flow: boolean): 'plain' | 'quoted' {
    const { lexer } = this;
    const first = this.text.charCodeAt(lexer.pos);
    if (first === 0x22 || first === 0x27) {
      lexer.quoted(this.json);
      return 'quoted';
    }
    if (!startsWord(first)) this.refuseIndicator(flow);
    lexer.plainLine(flow);
    return 'plain';
  }

  /** Throws unless a plain scalar can start here. */
  private refuseIndicator(flow: boolean): void {
    const { lexer } = this;
    const start = lexer.pos;
    const first = this.text.charAt(start);
    if ('[{'.includes(first)) this.events.collectionKey(start);
    if ('!&*'.includes(first) || ('?:'.includes(first) && (flow || lexer.isBlank(start + 1)))) throw unusual(start);
    this.refuseDirective();
    if (',]}%@`|>'.includes(first) || lexer.atIndicator(DASH)) {
      throw malformed(`a key or value cannot start with "${first}" here; quote it if it is meant literally`, start);
    }
  }

  private refuseDirective(): void {
    const { pos, column } = this.lexer;
    if (column !== 0 || this.text[pos] !== '%') return;
    KNOWN_DIRECTIVE.lastIndex = pos;
    if (KNOWN_DIRECTIVE.test(this.text)) throw new ReadError('limit', disputed('it holds a directive'), pos);
    throw new ReadError(
      'rejected',
      'a line that starts with "%" is a directive, which Go\'s parser does not accept; remove it',
      pos,
    );
  }

  private anchor(flow: boolean): void {
    const { lexer, text } = this;
    const start = lexer.pos;
    lexer.name();
    this.events.anchor(text.slice(start + 1, lexer.pos));
    lexer.skip(true, flow);
    if (text[lexer.pos] === '*') throw unusual(start);
  }

  /** An alias, a bracketed collection, or a scalar inside the one that opens at `opener`. */
  private flowValue(parent: number, opener: number): void {
    const { lexer, text, events } = this;
    if (text[lexer.pos] === '&') {
      this.anchor(true);
      if (',]}'.includes(this.flowToken(opener))) throw unusual(lexer.pos);
    }
    const start = lexer.pos;
    const first = text[start];
    if (first === '[' || first === '{') this.flowCollection(parent);
    else if (first === '*') {
      lexer.name();
      events.alias(start, lexer.pos);
    } else {
      const style = this.scalarStart(true);
      if (style === 'plain') lexer.plainRest(parent, true);
      events.scalar(style, start, lexer.tokenEnd, 0);
    }
  }

  private flowCollection(parent: number): void {
    const { lexer, text, events } = this;
    const opener = lexer.pos;
    const isMap = text[opener] === '{';
    const closer = isMap ? '}' : ']';
    this.open(isMap ? 'map' : 'list', opener);
    lexer.take(1);
    for (let next = this.flowToken(opener); next !== closer; ) {
      const { pos: start, lineStart } = lexer;
      if (isMap && (next === '{' || next === '[')) events.collectionKey(start === opener + 1 ? opener : start);
      this.flowValue(parent, opener);
      next = this.flowToken(opener);
      if (text.charCodeAt(lexer.pos) === COLON && (lexer.lineStart === lineStart || this.json)) {
        if (!isMap || (lexer.pos - start > LONGEST_KEY && !this.json)) throw unusual(start);
        lexer.take(1);
        next = this.flowToken(opener);
        if (next === ',' || next === closer) events.empty(-1);
        else this.flowValue(parent, opener);
        next = this.flowToken(opener);
      } else if (isMap) events.empty(-1);
      if (next === ',') {
        lexer.take(1);
        next = this.flowToken(opener);
      } else if (next !== closer) throw this.flowFault(parent, opener, closer);
    }
    lexer.take(1);
    this.close(lexer.pos);
  }

  private flowToken(opener: number): string {
    const { lexer } = this;
    lexer.skip(true, true);
    if (lexer.column < 0) throw this.unclosed(opener);
    return this.text.charAt(lexer.pos);
  }

  private flowFault(parent: number, opener: number, closer: string): ReadError {
    const { pos, lineStart } = this.lexer;
    const found = this.text[pos];
    if (found === '?')
      return new ReadError('rejected', 'inside brackets, a value that holds "?" must be quoted', pos, pos + 1);
    // Back at the block's own indentation, the fault is the bracket that was left open.
    if (lineStart > opener && this.text.slice(lineStart, pos + 1).search(/[^ ]/) <= parent)
      return this.unclosed(opener);
    return malformed(
      `expected "," or "${closer}" here; inside brackets, quote a value that holds any of , [ ] { }`,
      pos,
    );
  }

  private unclosed(opener: number): ReadError {
    return malformed(`this "${this.text[opener]}" is never closed`, opener);
  }

  private open(kind: 'map' | 'list', start: number): void {
    if (++this.depth > LIMITS.nesting) throw tooDeep(start);
    this.events.open(kind, start);
  }

  private close(end: number): void {
    this.depth--;
    this.events.close(end);
  }
}
