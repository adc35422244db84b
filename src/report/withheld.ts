// Reports never quote another repository's files, and a git generator can copy their values into a template here.

import type { Declaration } from '../argocd/declaration.ts';
import type { Span } from '../common/file.ts';
import type { Model } from '../load/model.ts';
import type { Diagnostic } from '../rules/rule.ts';

export const WITHHELD = "a value that is made from another repository's files";

const isTemplated = (span: Span | undefined): boolean =>
  span?.file.text.slice(span.start, span.end).includes('{{') ?? false;

export const isWithheld = (span: Span | undefined, set: Declaration | undefined, model: Model): boolean =>
  set !== undefined && model.setsOfForeignFiles.has(set) && isTemplated(span);

/** Whether what is said of a span may quote such a value: its own, or the repository or revision that it is in. */
export function mayQuoteForeign(
  item: Pick<Diagnostic, 'at' | 'sources' | 'apps' | 'declaration'>,
  model: Model,
): boolean {
  if (model.setsOfForeignFiles.size === 0) return false;
  const { at, sources = [], apps = [], declaration } = item;
  return (
    [declaration, ...apps.map(({ set }) => set)].some((set) => isWithheld(at, set, model)) ||
    sources.some(
      ({ app, repoURL, targetRevision }) =>
        at.file === app.node.file && [at, repoURL, targetRevision].some((span) => isWithheld(span, app.set, model)),
    )
  );
}
