// Tells another tool's template from broken YAML. Only a placeholder that the YAML parser trips over counts: one in a
// comment, a quoted string or a block scalar is text like any other.
import type { FileText, Span } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { Scalar } from './node.ts';
import { hasPlaceholder } from './placeholder.ts';
import { parseYaml } from './read.ts';

const CONTROL_STATEMENT = /^[ \t]*(\{\{\S?-?\s*(if|range|with|end|define|include|tmpl)\b|\{%|<%|%\{)/m;

/** Whether YAML fails at this span because the file is a template for Helm, Jinja, ERB, Terraform or the like. */
export function isTemplateAt({ file, start }: Span): boolean {
  const structure = structureOf(file);
  if (CONTROL_STATEMENT.test(structure)) return true;
  // A parser may notice only on the line after the cause.
  const from = structure.lastIndexOf('\n', structure.lastIndexOf('\n', start) - 1) + 1;
  const to = structure.indexOf('\n', start + 1);
  return hasPlaceholder(structure.slice(from, to < 0 ? undefined : to));
}

/** The same for the YAML that a string holds, such as inline values. */
export function holdsTemplate({ file, text }: Pick<Scalar, 'file' | 'text'>): boolean {
  const { documents } = parseYaml({ ...file, text });
  const problem = documents.find((document) => document.problem)?.problem;
  return problem !== undefined && isTemplateAt(problem.at);
}

const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

/** A whole value in quotes, or a comment. */
const QUOTED_OR_COMMENT =
  /(?<=(?:^|[:-] |[[{,]) {0,200})(?:"(?:[^"\\]|\\[\s\S]){0,20000}"|'(?:[^']|''){0,20000}')(?=[ \t]*(?:$|[#,:\]}]))|(?<!\S)#.*/gm;

/** In `"{{ join ", " .x }}"` the quotes are the template's, and end the string in the middle of an action. */
const endsInsideAction = (text: string): boolean => text.lastIndexOf('{{') > text.lastIndexOf('}}');

/** The text with spaces in place of its comments, quoted strings and block scalars. Offsets stay as they are. */
const structureOf = memoize(({ text }: FileText): string =>
  withoutBlockScalars(text).replace(QUOTED_OR_COMMENT, (found) =>
    !found.startsWith('#') && endsInsideAction(found) ? found : blank(found),
  ),
);

const OPENS_BLOCK_SCALAR = /^[^#]*[:-] +[|>][-+\d]{0,2}\s*(?:#.*\s*)?$/;

function withoutBlockScalars(text: string): string {
  let isOpening = false;
  let parentIndent = 0;
  /** Set by a block's first line. Infinity outside of a block. */
  let blockIndent = Infinity;
  const lines = text.split('\n').map((line) => {
    const indent = line.search(/\S/);
    if (indent < 0) return line;
    if (isOpening && indent > parentIndent) blockIndent = indent;
    isOpening = false;
    if (indent >= blockIndent) return blank(line);
    blockIndent = Infinity;
    isOpening = OPENS_BLOCK_SCALAR.test(line);
    parentIndent = indent;
    return line;
  });
  return lines.join('\n');
}
