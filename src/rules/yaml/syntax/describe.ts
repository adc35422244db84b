// A parser's problem as a diagnostic, or as unverified where the file is another tool's template.

import type { Span } from '../../../common/file.ts';
import type { Problem } from '../../../yaml/document.ts';
import { lineText, positionOf } from '../../../yaml/position.ts';
import { isTemplateAt } from '../../../yaml/template.ts';
import type { Diagnostic } from '../../diagnostic.ts';

export const AS_SETTINGS = 'Argo CD would report: error converting YAML to JSON';

/** Statements, Helm's objects and escaped braces, none of which a set's own template needs outside a string. */
const OF_ANOTHER_TOOL = /\{%|\.Values\b|\{\{-?\s*(["'`]|(if|range|with|include)\b)/;

/** Whether the line holds `{{name}}` for a parameter that an ApplicationSet in this file lists, so only lacks its quotes. */
function isSetsOwnParameter(at: Span): boolean {
  const { text } = at.file;
  const name = /\{\{\s*\.?([\w-]+)\s*\}\}/.exec(lineText(at.file, positionOf(at).line))?.[1];
  const generators = /^( +)generators:.*\n((?:(?:\1[ -].*| *#.*|)\r?\n)*)/m.exec(text)?.[2];
  if (!name || !generators || !/^kind:\s*["']?ApplicationSet\b/m.test(text) || OF_ANOTHER_TOOL.test(text)) return false;
  return new RegExp(`^[ -]*${name}: +[^{\\s]`, 'm').test(generators);
}

/** `mayBeTemplate`: nothing here reads the file as it is, so another tool may render it first. */
export function describe({ kind, at, message }: Problem, help: string, mayBeTemplate: boolean): Diagnostic {
  const diagnostic = { at, message: `not valid YAML: ${message}`, help, fingerprint: message.replace(/\d+/g, '') };
  if (kind === 'limit') return { ...diagnostic, unverified: { reason: 'limit', message } };
  if (!mayBeTemplate || !isTemplateAt(at)) return diagnostic;
  if (isSetsOwnParameter(at))
    return { ...diagnostic, severity: 'warning', message: `${diagnostic.message} (unless another tool fills it in)` };
  return { ...diagnostic, unverified: { reason: 'placeholder', message: 'the file is a template, not YAML' } };
}
