// Which cluster and namespace an object of an app ends up in.

import type { App } from '../argocd/application.ts';
import { clusterKeyOf, namespaceOnCluster, serversByName } from '../argocd/sync/destination.ts';
import { whyValueUnverified } from '../argocd/sync/options.ts';
import { unique } from '../common/collections.ts';
import { memoize } from '../common/memo.ts';
import { groupOf, type KubeObject } from '../kube/object.ts';
import { builtInScopeOf, groupKindOf, isCrd, type Scope, scopesDefinedBy } from '../kube/scope.ts';
import { get } from '../yaml/node.ts';
import type { ObjectId } from '../yaml/object-id.ts';
import { knownOutputOf } from './known-output.ts';
import type { Model } from './model.ts';

const serversOf = memoize(({ clusters }: Model) => serversByName(clusters));

/** See `clusterKeyOf`. */
export const clusterOf = (app: App, model: Model): string | undefined => clusterKeyOf(app, serversOf(model));

const customScopes = memoize((model: Model) => {
  const outputs = unique(model.sources.flatMap((source) => knownOutputOf(source, model) ?? []));
  return scopesDefinedBy(outputs.flatMap((output) => output.objects.filter(({ id }) => isCrd(id))));
});

const isOfArgoCd = (id: ObjectId): boolean =>
  groupOf(id) === 'argoproj.io' && /^(Application|ApplicationSet|AppProject)$/.test(id.kind);

/** Undefined for a custom kind whose CRD no app renders. */
export function scopeOf(id: ObjectId, model: Model): Scope | undefined {
  return builtInScopeOf(id) ?? (isOfArgoCd(id) ? 'namespaced' : customScopes(model).get(groupKindOf(id)));
}

/**
 * What makes two objects the same one on a cluster, whatever their versions (GetResourceKey). `destination` is the
 * app's namespace. Undefined if a part is not known, or the name is generated.
 */
export function resourceKeyOf(object: KubeObject, destination: string | undefined, model: Model): string | undefined {
  const { id, body, isUnsure } = object;
  if (isUnsure) return undefined;
  const namespace = namespaceOnCluster(body(), scopeOf(id, model), destination);
  if (namespace === undefined || id.name === '' || whyValueUnverified(get(body(), 'metadata', 'name')))
    return undefined;
  return `${groupKindOf(id)}/${namespace}/${id.name}`;
}
