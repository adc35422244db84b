// The CRD that an app's custom resources are checked against: its own, or else that of another app on its cluster.

import type { App } from '../../argocd/application.ts';
import { groupBy, isPresent, unique } from '../../common/collections.ts';
import { cached, memoize } from '../../common/memo.ts';
import { groupDefinedBy, kindDefinedBy, servedVersionsOf } from '../../kube/crd.ts';
import { groupOf, type KubeObject } from '../../kube/object.ts';
import { isCrd } from '../../kube/scope.ts';
import { ANY_GROUP, groupsMutatedBy } from '../../kube/webhooks.ts';
import type { Model } from '../../load/model.ts';
import { toData, unknownIn } from '../../yaml/edit.ts';
import { get } from '../../yaml/node.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import { type AppliedOutput, appliedBy, appliedOutputs } from './applied.ts';
import { fleetsOf } from './fleets.ts';

/** CRDs by their group. */
export type Definitions = ReadonlyMap<string, readonly KubeObject[]>;

export const definitionsIn = (objects: readonly KubeObject[]): Definitions =>
  groupBy(
    objects.filter(({ id }) => isCrd(id) && id.apiVersion.endsWith('/v1')),
    ({ id }) => groupDefinedBy(id),
  );

const ofOutput = memoize(({ objects }: AppliedOutput): KubeObject[] =>
  objects.filter(({ id, whyUnverified, isPartial }) => isCrd(id) && !whyUnverified && !isPartial),
);

function definitionsOfApps(apps: readonly App[], model: Model): Definitions {
  const outputs = unique(apps.flatMap(({ sources }) => sources.map((source) => appliedBy(source, model))));
  return definitionsIn(outputs.filter(isPresent).flatMap(ofOutput));
}

/** For each app: its own CRDs, then those of each set of apps that share its cluster. */
const definitionsByApp = memoize((model: Model): ((app: App) => readonly Definitions[]) => {
  const ofFleets = new Map<App, Definitions[]>();
  for (const { apps } of fleetsOf(model)) {
    const definitions = definitionsOfApps(apps, model);
    for (const app of apps) cached(ofFleets, app, () => []).push(definitions);
  }
  return memoize((app: App) => [definitionsOfApps([app], model), ...(ofFleets.get(app) ?? [])]);
});

export function definitionFor(id: ObjectId, app: App, model: Model): KubeObject | undefined {
  const [own, ...shared] = definitionsByApp(model)(app).map((definitions) => candidatesIn(definitions, id));
  return agreedOn(own?.length ? own : shared.flat());
}

export const definitionIn = (definitions: Definitions, id: ObjectId): KubeObject | undefined =>
  agreedOn(candidatesIn(definitions, id));

const candidatesIn = (definitions: Definitions, id: ObjectId): KubeObject[] =>
  definitions.get(groupOf(id))?.filter(({ body }) => kindDefinedBy(body()) === id.kind) ?? [];

const versionsAsText = memoize(({ body }: KubeObject): string =>
  JSON.stringify(toData(get(body(), 'spec', 'versions'))),
);

const isKnownInFull = memoize(
  ({ body }: KubeObject): boolean => servedVersionsOf(body()).size > 0 && !unknownIn(get(body(), 'spec', 'versions')),
);

/** Of two CRDs that differ, either may be the one on the cluster. */
function agreedOn([first, ...others]: readonly KubeObject[]): KubeObject | undefined {
  if (!first || !isKnownInFull(first)) return undefined;
  const isAlike = (other: KubeObject): boolean =>
    other.body() === first.body() || versionsAsText(other) === versionsAsText(first);
  return others.every(isAlike) ? first : undefined;
}

const mutatedGroups = memoize(
  (model: Model): ReadonlySet<string> =>
    new Set(appliedOutputs(model).flatMap(({ objects }) => groupsMutatedBy(objects))),
);

/** Whether a webhook of some app may change the group's objects before they are validated. */
export const isMutated = (group: string, model: Model): boolean =>
  mutatedGroups(model).has(group) || mutatedGroups(model).has(ANY_GROUP);
