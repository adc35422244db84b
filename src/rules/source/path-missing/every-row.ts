// Paths in an ApplicationSet's template that are missing whichever rows its generators give.

import type { Source } from '../../../argocd/application.ts';
import { mayNotExist, withoutAssumption } from '../../../argocd/appset/assumption.ts';
import { groupBy } from '../../../common/collections.ts';
import { textOf } from '../../../common/file.ts';
import { memoize } from '../../../common/memo.ts';
import type { UnverifiedReason } from '../../../common/unverified.ts';
import { unquote } from '../../../common/words.ts';
import type { Model } from '../../../load/model.ts';
import { joinPath } from '../../../tree/paths.ts';
import { isText, keyOf } from '../../../yaml/node.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import { consequence } from '../../shared/sources.ts';

const isOfGenerator = ({ reason }: UnverifiedReason): boolean => reason === 'cluster' || reason === 'generator';

/** The sources whose folder is absent in every app of their ApplicationSet. */
const absentInEveryRow = memoize(({ apps }: Model): ReadonlySet<Source> => {
  const bySet = groupBy(apps, ({ set }) => set);
  bySet.delete(undefined);
  const absent = [...bySet.values()].flatMap((generated) =>
    (generated[0]?.sources ?? []).flatMap((_, index) => {
      const alike = generated.flatMap(({ sources }) => sources[index] ?? []);
      return alike.length === generated.length && alike.every(({ folder }) => folder?.kind === 'absent') ? alike : [];
    }),
  );
  return new Set(absent);
});

/** Overrides for the diagnostic of a path that is missing for every row. Only whether any row exists is then uncertain. */
export function whereMissingForEveryRow(source: Source, model: Model): Partial<Diagnostic> | undefined {
  const { path } = source;
  const why = isText(path) ? path.assumption : undefined;
  if (!path || !why || !isOfGenerator(why) || !absentInEveryRow(model).has(source)) return undefined;
  return { at: withoutAssumption(path, why), affectedSources: [source], unverified: mayNotExist(why) };
}

/** A path such as `apps/{{name}}` is missing for every row if `apps` is. */
export function missingLiteralFolder(source: Source): Diagnostic | undefined {
  const { path: at, revision, app } = source;
  if (!app.set || at?.kind !== 'unknown' || !isOfGenerator(at.why) || revision.kind !== 'found') return undefined;
  // A value that was traced to a row or a patch shows no template of the whole path.
  if (at.keyStart < 0 || textOf(keyOf(at)) !== 'path') return undefined;
  const written = unquote(textOf(at));
  const literal = /^([\w.-][\w./-]*)\/[\w.-]*\{\{/.exec(written)?.[1];
  const folder = literal && joinPath('', literal);
  if (!folder || folder.startsWith('..') || revision.tree.lookup(folder).kind !== 'missing') return undefined;
  return {
    at,
    affectedSources: [source],
    unverified: mayNotExist(at.why),
    message: `"${written}" does not exist for any row, since there is no "${folder}" at ${revision.label}`,
    help: `Add it, or correct the path. ${consequence(app, 'app path does not exist')}`,
  };
}
