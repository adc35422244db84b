import type { GlobToken } from './glob-automaton.ts';
import type { ClassReader } from './glob-classes.ts';

export interface GlobSyntax {
  /** Whether `*` and `?` stop at a slash. */
  readonly separator: boolean;
  /**
   * What `**` means. `star`: the same as `*`. `text`: anything. `folders`: any number of folders, wherever a slash
   * follows. `segment`: the same, but only as a whole segment, which may also be the last.
   */
  readonly doubleStar: 'star' | 'text' | 'folders' | 'segment';
  /** `lenient` braces close themselves at the end. `flat` ones do not nest and hold only literal text. */
  readonly braces: 'none' | 'strict' | 'lenient' | 'flat';
  readonly question: boolean;
  readonly readClass: ClassReader;
}

const anything = (): boolean => true;
const notSlash = (char: string): boolean => char !== '/';

const OPEN: GlobToken = { kind: 'open' };
const OR: GlobToken = { kind: 'or' };
const CLOSE: GlobToken = { kind: 'close' };
const SLASH: GlobToken = { kind: 'literal', char: '/' };
export const ANY_TEXT: GlobToken = { kind: 'many', accepts: anything };
const ANY_NAME: GlobToken = { kind: 'many', accepts: notSlash };

/** Undefined when the library would not compile the pattern. */
export function parseGlob(pattern: string, syntax: GlobSyntax): GlobToken[] | undefined {
  const chars = [...pattern];
  const tokens: GlobToken[] = [];
  /** For each open brace, whether it stands at the start of a segment. */
  const groups: boolean[] = [];
  const lastClose = chars.lastIndexOf('}');
  let startsSegment = true;
  for (let index = 0; index < chars.length; index++) {
    const char = chars[index] ?? '';
    const grouped = groups.length > 0;
    if (grouped && char === ',') {
      tokens.push(OR);
      startsSegment = groups.at(-1) ?? false;
      continue;
    }
    if (grouped && char === '}') {
      tokens.push(CLOSE);
      startsSegment = (groups.pop() ?? false) && /[/,]/.test(chars[index - 1] ?? '');
      continue;
    }
    if (grouped && syntax.braces === 'flat') {
      tokens.push({ kind: 'literal', char });
    } else if (char === '{' && syntax.braces !== 'none' && (syntax.braces !== 'flat' || index < lastClose)) {
      tokens.push(OPEN);
      groups.push(startsSegment);
      continue;
    } else if (char === '*') {
      index = readStars(chars, index, { syntax, tokens, startsSegment, grouped });
    } else if (char === '?' && syntax.question) {
      tokens.push({ kind: 'one', accepts: syntax.separator ? notSlash : anything });
    } else if (char === '[') {
      const found = syntax.readClass(chars, index + 1);
      if (!found) return undefined;
      tokens.push({ kind: 'one', accepts: found.accepts });
      index = found.end;
    } else {
      const literal = char === '\\' ? chars[++index] : char;
      if (literal !== undefined) tokens.push({ kind: 'literal', char: literal });
      else if (syntax.braces !== 'lenient') return undefined;
    }
    startsSegment = chars[index] === '/';
  }
  return groups.length > 0 && syntax.braces !== 'lenient' ? undefined : tokens.concat(groups.map(() => CLOSE));
}

interface StarContext {
  readonly syntax: GlobSyntax;
  readonly tokens: GlobToken[];
  readonly startsSegment: boolean;
  readonly grouped: boolean;
}

/** Adds the tokens for the star at `index`, and returns the index of the last character that it took. */
function readStars(chars: readonly string[], index: number, context: StarContext): number {
  const { syntax, tokens, startsSegment, grouped } = context;
  const after = chars[index + 2];
  const double = chars[index + 1] === '*' ? syntax.doubleStar : 'star';
  const wholeSegment = double === 'segment' && startsSegment;
  if (after === '/' && (wholeSegment || double === 'folders')) {
    tokens.push(OPEN, OR, ANY_TEXT, SLASH, CLOSE);
    return index + 2;
  }
  const last = after === undefined || (grouped && (after === ',' || after === '}'));
  if (double === 'text' || (wholeSegment && last)) {
    // In doublestar `a/**` also matches `a`.
    if (wholeSegment && tokens.at(-1)?.kind === 'literal') tokens.splice(-1, 1, OPEN, OR, SLASH, ANY_TEXT, CLOSE);
    else tokens.push(ANY_TEXT);
    return index + 1;
  }
  tokens.push(syntax.separator ? ANY_NAME : ANY_TEXT);
  return index;
}
