import type { FileText } from '../common/file.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { newUnknown } from './edit.ts';
import { isNull, isText, type Node } from './node.ts';

const FORMS = [
  /\{\{|\{%/, // Go templates, Jinja
  /[$#]\{|\$\(|\$[A-Z][A-Z0-9_]+/, // ${X}, #{X}#, $(X), $X
  /\[\[ [.$\w][^\]]{0,200} \]\]|\(\([\w.-]{1,80}\)\)/, // [[ .x ]], ((x))
  /<[A-Za-z_<%][^<>]{0,200}>/, // <TOKEN>; before a digit, `<` starts a version range
  /__[A-Z][A-Z0-9_]{0,80}__|%[A-Z][A-Z_]{2,80}%|@[A-Z][A-Z_]{2,80}@/,
  /\b(?:secret)?ref\+[a-z\d]{1,40}:\/\//, // vals: ref+vault://a/b#c
];
const PLACEHOLDER = new RegExp(FORMS.map(({ source }) => source).join('|'));

export const hasPlaceholder = (text: string): boolean => PLACEHOLDER.test(text);

export const unfilledPlaceholder = (text: string): UnverifiedReason => ({
  reason: 'placeholder',
  message: `"${text}" holds a placeholder that nothing in this repository fills in`,
});

/** The value, or an unknown one where some other tool must first fill it in. */
export const unlessPlaceholder = (node: Node | undefined): Node | undefined =>
  isText(node) && hasPlaceholder(node.value) ? newUnknown(node, unfilledPlaceholder(node.value)) : node;

/** Another tool's expression that parses as YAML, though as no string: `[[ .x ]]`, or nothing before ytt's `#@ x`. */
export function expressionAt(node: Node | undefined): string | undefined {
  if (!node || node.keyEnd < 0 || !(node.kind === 'list' || isNull(node))) return undefined;
  const rest = node.file.text.slice(node.keyEnd, node.keyEnd + 300);
  return /^["']? *: +(#@ .*|\[\[ ?[.$\w].*\]\])/.exec(rest)?.[1]?.trim();
}

/** Whether ytt computes some part of a file. */
export const isYttTemplate = ({ text }: FileText): boolean => /(^|\s)#@ /.test(text);
