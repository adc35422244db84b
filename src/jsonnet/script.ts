// What one piece of Jsonnet says by itself: its tokens and its imports.

import type { FileText, Span } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import { isSymbol, isWord, type JsonnetToken, type Lexed, lexJsonnet } from './lexer.ts';

export interface ImportSite {
  /** `import`, `importstr` or `importbin`. */
  readonly keyword: JsonnetToken;
  readonly path: JsonnetToken;
}

export interface Script extends Lexed {
  /** None if it has a problem, since such a file is never evaluated. */
  readonly imports: readonly ImportSite[];
  /** The names that follow `std.`. */
  readonly stdNames: ReadonlySet<string>;
  /** It uses `std` in another way too, so `stdNames` may lack some. */
  readonly passesStd: boolean;
}

export const isImportKeyword = ({ kind, value }: JsonnetToken): boolean =>
  kind === 'word' && /^import(str|bin)?$/.test(value);

export const scanJsonnet = memoize(({ text }: FileText): Script => {
  const lexed = lexJsonnet(text);
  const { tokens } = lexed;
  const imports: ImportSite[] = [];
  const stdNames = new Set<string>();
  let { problem } = lexed;
  let passesStd = false;
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    if (isImportKeyword(token)) {
      if (next?.kind === 'string') imports.push({ keyword: token, path: next });
      else problem ??= { message: `${token.value} must be followed by a quoted path`, start: token.start };
    } else if (isWord(token, 'std')) {
      if (isSymbol(next, '.')) stdNames.add(tokens[index + 2]?.value ?? '');
      else passesStd = true;
    }
  }
  return { tokens, problem, imports: problem ? [] : imports, stdNames, passesStd };
});

/** The line that holds an offset, without its indentation. */
export function lineAround(file: FileText, offset: number): Span {
  const { text } = file;
  const lineStart = offset > 0 ? text.lastIndexOf('\n', offset - 1) + 1 : 0;
  const lineEnd = text.indexOf('\n', offset);
  const line = text.slice(lineStart, lineEnd < 0 ? text.length : lineEnd).trimEnd();
  const end = lineStart + line.length;
  return { file, start: end - line.trimStart().length, end };
}
