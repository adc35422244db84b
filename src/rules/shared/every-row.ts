import type { Source } from '../../argocd/application.ts';
import { mayNotExist, withoutAssumption } from '../../argocd/appset/assumption.ts';
import { groupBy } from '../../common/collections.ts';
import { memoize } from '../../common/memo.ts';
import type { Model } from '../../load/model.ts';
import { isText } from '../../yaml/node.ts';
import type { Diagnostic } from '../diagnostic.ts';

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

/** A path that is missing whichever rows a generator gives is no guess, though the rows may not exist. */
export function whereMissingForEveryRow(source: Source, model: Model): Partial<Diagnostic> | undefined {
  const { path } = source;
  const why = isText(path) ? path.assumption : undefined;
  const isOfGenerator = why?.reason === 'cluster' || why?.reason === 'generator';
  if (!path || !isOfGenerator || !absentInEveryRow(model).has(source)) return undefined;
  return { at: withoutAssumption(path, why), affectedSources: [source], unverified: mayNotExist(why) };
}
