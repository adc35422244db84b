// Helm prints any YAML. Argo CD and kustomize, which read it next, do not take all of it.

import type { Fault } from '../common/fault.ts';
import { type Span, textOf } from '../common/file.ts';
import type { YamlDocument } from '../yaml/document.ts';
import { getFields } from '../yaml/node.ts';

/** The first line of the template that matches, or else its start. */
function lineIn(template: Span, pattern: RegExp): Span {
  const match = pattern.exec(textOf(template));
  const start = match?.index ?? 0;
  return { file: template.file, start, end: start + (match?.[0].length ?? 0) };
}

export function faultOfPrinted(document: YamlDocument, template: Span, isForKustomize: boolean): Fault | undefined {
  if (document.problem || document.shape !== 'map') return undefined;
  const reader = isForKustomize ? 'Kustomize' : 'Argo CD';
  const isSkipped = isForKustomize && document.id.kind === '' && getFields(document.node()).size === 0;
  if (document.id.kind === '' && !isSkipped) {
    return {
      kind: 'template',
      at: lineIn(template, /^kind:.*/m),
      message: 'it prints a document with no kind',
      help: `A "-}}" joins the next line to the one above, which may be a comment. ${reader} would report: Object 'Kind' is missing`,
    };
  }
  const repeated = isForKustomize ? document.strictProblem : undefined;
  if (!repeated) return undefined;
  const start = template.file.text.lastIndexOf(`${textOf(repeated.at)}:`);
  return {
    kind: 'template',
    at: { file: template.file, start: Math.max(start, 0), end: start < 0 ? 0 : start + textOf(repeated.at).length },
    message: `in what it prints, ${repeated.message}`,
    help: 'Kustomize would report: mapping key already defined',
  };
}
