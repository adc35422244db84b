// Reports never quote another repository's files, but a git generator can copy their values into a template here.

import type { Declaration } from '../argocd/declaration.ts';
import { type Span, textOf } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { Model } from '../load/model.ts';
import type { Diagnostic } from '../rules/diagnostic.ts';
import type { Rule } from '../rules/rule.ts';
import type { Blame } from './finding.ts';

export const WITHHELD = "a value that is made from another repository's files";

const setsOfForeignFiles = memoize(
  ({ sets }: Model): ReadonlySet<Declaration> =>
    new Set(sets.filter(({ readsForeignFiles }) => readsForeignFiles).map(({ set }) => set)),
);

/** Whether a span of a set's template may be filled in with such a value. */
export function isWithheld(span: Span | undefined, set: Declaration | undefined, model: Model): boolean {
  if (!span || !set) return false;
  return setsOfForeignFiles(model).has(set) && textOf(span).includes('{{');
}

/** Whether a message about a span may quote such a value: its own, or its source's repository or revision. */
export function mayQuoteForeign({ at, sources = [], apps = [], set }: Blame, model: Model): boolean {
  if (setsOfForeignFiles(model).size === 0) return false;
  const sets = [set, ...apps.map((app) => app.set)];
  if (sets.some((one) => isWithheld(at, one, model))) return true;
  return sources.some(({ app, repoURL, targetRevision }) => {
    const isInTemplate = at.file === app.node.file;
    return isInTemplate && [at, repoURL, targetRevision].some((span) => isWithheld(span, app.set, model));
  });
}

export const withheldWording = ({ summary }: Rule): Partial<Diagnostic> => ({
  message: `the fault is in ${WITHHELD}, which is not quoted`,
  help: `${summary} Check the files that the generator reads.`,
  fix: undefined,
  groupKey: undefined,
});
