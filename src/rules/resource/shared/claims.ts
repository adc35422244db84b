// The objects that more than one source deploys to a cluster.

import type { App, Source } from '../../../argocd/application.ts';
import { destinationNamespaceOf } from '../../../argocd/sync/destination.ts';
import { groupBy } from '../../../common/collections.ts';
import { cached, memoize } from '../../../common/memo.ts';
import { groupKindOf, isCrd } from '../../../kube/scope.ts';
import { resourceKeyOf } from '../../../load/destinations.ts';
import type { Model } from '../../../load/model.ts';
import { type AppliedObject, type AppliedOutput, appliedBy, appliedOutputs } from '../../shared/applied.ts';

export interface Claim {
  readonly object: AppliedObject;
  readonly sources: readonly Source[];
}

/** Argo CD puts no tracking mark on a CRD, and sets hooks apart. */
const isTracked = ({ id, role, isPartial, whyUnverified }: AppliedObject): boolean =>
  role === 'resource' && !isCrd(id) && !isPartial && !whyUnverified;

const nameKeyOf = ({ id }: AppliedObject): string => `${groupKindOf(id)}/${id.name}`;

interface Candidates {
  readonly all: readonly AppliedObject[];
  /** Those with the kind and name of an object of another output. The others can only clash with themselves. */
  readonly contested: readonly AppliedObject[];
}

/** An output's objects, by whether they are the same in every app or go to the destination's namespace. */
const candidatesIn = memoize((model: Model) => {
  const byName = groupBy(
    appliedOutputs(model).flatMap(({ objects }) => objects),
    nameKeyOf,
  );
  const candidatesOf = (all: readonly AppliedObject[] = []): Candidates => ({
    all,
    contested: all.filter((object) => (byName.get(nameKeyOf(object))?.length ?? 0) > 1),
  });
  return memoize(({ objects }: AppliedOutput) => {
    const byIsFixed = groupBy(objects.filter(isTracked), (one) => resourceKeyOf(one, undefined, model) !== undefined);
    return { fixed: candidatesOf(byIsFixed.get(true)), movable: candidatesOf(byIsFixed.get(false)) };
  });
});

/** For the apps of one cluster: the claims on each object that several of their sources deploy. */
export function rivalClaims(apps: readonly App[], model: Model): Claim[][] {
  const claims = new Map<string, Claim[]>();
  const claim = ({ all, contested }: Candidates, sources: readonly Source[], namespace?: string): void => {
    for (const object of sources.length > 1 ? all : contested) {
      const key = resourceKeyOf(object, namespace, model);
      if (key !== undefined) cached(claims, key, () => []).push({ object, sources });
    }
  };

  const allSources = apps.flatMap((app) => app.sources);
  for (const [applied, sources] of groupBy(allSources, (source) => appliedBy(source, model))) {
    if (!applied) continue;
    const { fixed, movable } = candidatesIn(model)(applied);
    claim(fixed, sources);
    for (const [namespace, alike] of groupBy(sources, ({ app }) => destinationNamespaceOf(app))) {
      if (namespace) claim(movable, alike, namespace);
    }
  }
  return [...claims.values()].filter((rivals) => rivals.length > 1 || rivals.some(({ sources }) => sources.length > 1));
}
