import type { Doubt } from './unverified.ts';
import { unknownAt } from './yaml/edit.ts';
import { isText, type Node, type Spot } from './yaml/node.ts';

// {{ x }}, {% x %}, ${X}, $(X), $X, <TOKEN>, __TOKEN__, %TOKEN% and @TOKEN@. `<` before a digit is a version range.
const PLACEHOLDER =
  /\{\{|\{%|\$\{|\$\(|\$[A-Z][A-Z0-9_]+|<[A-Za-z_<%][^<>]{0,200}>|__[A-Z][A-Z0-9_]{0,80}__|%[A-Z][A-Z_]{2,80}%|@[A-Z][A-Z_]{2,80}@/;

export const hasPlaceholder = (text: string): boolean => PLACEHOLDER.test(text);

export const placeholderDoubt = (text: string): Doubt => ({
  reason: 'placeholder',
  message: `"${text}" holds a placeholder that nothing in this repository fills in`,
});

/** The value, or an unknown one where some other tool must first fill it in. */
export const unlessPlaceholder = (node: Node | undefined): Node | undefined =>
  isText(node) && hasPlaceholder(node.value) ? unknownAt(node, placeholderDoubt(node.value)) : node;

/** Whether YAML fails at this spot because the file is a template for Helm, Jinja, ERB, Terraform or the like. */
export function isTemplateAt({ file: { text }, start }: Spot): boolean {
  if (/^[ \t]*(\{\{\S?-?\s*(if|range|with|end|define|include|tmpl)\b|\{%|<%|%\{)/m.test(text)) return true;
  const from = text.lastIndexOf('\n', text.lastIndexOf('\n', start) - 1) + 1;
  const to = text.indexOf('\n', start + 1);
  const unquoted = text.slice(from, to < 0 ? undefined : to).replace(/(: +|- +)("[^"\n]*"|'[^'\n]*') *$/gm, '');
  return hasPlaceholder(unquoted);
}
