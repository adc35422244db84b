// Reports never quote another repository's files, and a git generator can copy their values into a template here.

import type { Declaration } from '../argocd/declaration.ts';
import type { Spot } from '../common/file.ts';
import type { Model } from '../load/model.ts';
import type { Draft } from '../rules/rule.ts';

export const WITHHELD = "a value that is made from another repository's files";

const isTemplated = (spot: Spot | undefined): boolean =>
  spot?.file.text.slice(spot.start, spot.end).includes('{{') ?? false;

export const isWithheld = (spot: Spot | undefined, set: Declaration | undefined, model: Model): boolean =>
  set !== undefined && model.setsOfForeignFiles.has(set) && isTemplated(spot);

/** Whether what is said of a spot may quote such a value: its own, or the repository or revision that it is in. */
export function mayQuoteForeign(item: Pick<Draft, 'at' | 'sources' | 'apps' | 'declaration'>, model: Model): boolean {
  if (model.setsOfForeignFiles.size === 0) return false;
  const { at, sources = [], apps = [], declaration } = item;
  return (
    [declaration, ...apps.map(({ set }) => set)].some((set) => isWithheld(at, set, model)) ||
    sources.some(
      ({ app, repoURL, targetRevision }) =>
        at.file === app.node.file && [at, repoURL, targetRevision].some((spot) => isWithheld(spot, app.set, model)),
    )
  );
}
