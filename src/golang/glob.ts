import { byText } from '../common/memo.ts';
import { buildMatcher, type GlobToken } from './glob-automaton.ts';
import { classReader, readGobwasClass } from './glob-classes.ts';
import { ANY_TEXT, type GlobSyntax, parseGlob } from './glob-syntax.ts';
import { cleanPath } from './strings.ts';

type Matcher = (text: string) => boolean;

const GOBWAS: GlobSyntax = {
  separator: false,
  doubleStar: 'text',
  braces: 'lenient',
  question: true,
  readClass: readGobwasClass,
};
const MATCH: GlobSyntax = {
  separator: true,
  doubleStar: 'star',
  braces: 'none',
  question: true,
  readClass: classReader({ negators: '^' }),
};
const ZGLOB: GlobSyntax = {
  separator: true,
  doubleStar: 'folders',
  braces: 'flat',
  question: false,
  readClass: classReader({ negators: '^', looseDash: true }),
};
const DOUBLESTAR: GlobSyntax = {
  separator: true,
  doubleStar: 'segment',
  braces: 'strict',
  question: true,
  readClass: classReader({ negators: '^!', looseDash: true }),
};
const PATHSPEC: GlobSyntax = {
  separator: false,
  doubleStar: 'star',
  braces: 'none',
  question: true,
  readClass: classReader({ negators: '^!', looseDash: true, posix: true }),
};

const DIALECTS = {
  gobwas: byText((pattern) => compileGobwas(pattern, GOBWAS)),
  'gobwas-slash': byText((pattern) => compileGobwas(pattern, { ...GOBWAS, separator: true })),
  match: byText((pattern) => compile(pattern, MATCH)),
  // Argo CD joins these two to a folder first, which cleans them.
  zglob: byText((pattern) => compileZglob(cleanPath(pattern))),
  doublestar: byText((pattern) => compile(cleanPath(pattern), DOUBLESTAR)),
  pathspec: byText(compilePathspec),
};

/** A test of whole texts, in time linear in their length. A pattern that does not compile matches nothing. */
export function compileGlob(pattern: string, dialect: keyof typeof DIALECTS): Matcher {
  return DIALECTS[dialect](pattern);
}

/** Whether a pattern of paths may match a folder, or something below it. In doubt it does. */
export function mayReachFolder(pattern: string, folder: string, dialect: 'match' | 'zglob' | 'doublestar'): boolean {
  const steps = pattern.split('/');
  for (const [index, name] of folder.split('/').entries()) {
    const step = steps[index];
    if (step === undefined) return false;
    // These may stand for several folders.
    if (dialect !== 'match' && /\*\*|\{/.test(step)) return true;
    // By itself, zglob would take a step with no star as plain text.
    const isInDoubt = dialect === 'zglob' && /[[\\!]/.test(step);
    if (!isInDoubt && !compileGlob(step, dialect)(name)) return false;
  }
  return true;
}

const nothing: Matcher = () => false;

function compile(pattern: string, syntax: GlobSyntax): Matcher {
  const tokens = parseGlob(pattern, syntax);
  return tokens ? buildMatcher(tokens) : nothing;
}

function compileZglob(pattern: string): Matcher {
  return /[*{]/.test(pattern) ? compile(pattern, ZGLOB) : (text) => text === pattern;
}

function compilePathspec(written: string): Matcher {
  const globMagic = written.startsWith(':(glob)');
  const path = globMagic ? written.slice(':(glob)'.length) : written;
  if (path === '') return nothing;
  const cleaned = cleanPath(path);
  if (cleaned === '.') return () => true;
  const folder = `${cleaned}/`;
  const pattern = /\/\.{0,2}$/.test(path) ? folder : cleaned;
  const matches = compile(pattern, globMagic ? { ...PATHSPEC, separator: true, doubleStar: 'segment' } : PATHSPEC);
  // git tries the text as a plain path before it looks for wildcards.
  return (text) => text === pattern || text.startsWith(folder) || matches(text);
}

/** gobwas matches a pattern such as `ab*bc` by its prefix and its suffix, which may overlap, so it matches `abc`. */
function compileGobwas(pattern: string, syntax: GlobSyntax): Matcher {
  const tokens = parseGlob(pattern, syntax);
  if (!tokens) return nothing;
  const matches = buildMatcher(tokens);
  const ends = wholeAlternatives(tokens).flatMap((alternative) => {
    const prefix = literalText(alternative.slice(0, Math.max(alternative.indexOf(ANY_TEXT), 0)));
    const suffix = literalText(alternative.slice(alternative.indexOf(ANY_TEXT) + 1));
    return prefix && suffix ? [{ prefix, suffix }] : [];
  });
  // Alternatives that all start or all end alike are factored, and then nothing overlaps.
  const factored =
    ends.length > 1 &&
    (ends.every(({ prefix }) => prefix === ends[0]?.prefix) ||
      ends.every(({ suffix }) => suffix === ends[0]?.suffix)) &&
    ends.length === wholeAlternatives(tokens).length;
  if (ends.length === 0 || factored) return matches;
  return (text) => matches(text) || ends.some(({ prefix, suffix }) => text.startsWith(prefix) && text.endsWith(suffix));
}

/** The alternatives of a pattern that is one pair of braces, or else the pattern itself. */
function wholeAlternatives(tokens: readonly GlobToken[]): (readonly GlobToken[])[] {
  const inner = tokens.slice(1, -1);
  if (tokens[0]?.kind !== 'open' || inner.some(({ kind }) => kind === 'close')) return [tokens];
  const alternatives: GlobToken[][] = [[]];
  for (const token of inner) {
    if (token.kind === 'or') alternatives.push([]);
    else alternatives.at(-1)?.push(token);
  }
  return alternatives;
}

function literalText(tokens: readonly GlobToken[]): string | undefined {
  return tokens.every((token) => token.kind === 'literal') ? tokens.map(({ char }) => char).join('') : undefined;
}
