// The namespaces that rendered objects name, and those that they make.

import { whyValueUnverified } from '../../argocd/sync/options.ts';
import { unique } from '../../common/collections.ts';
import { cached, memoize } from '../../common/memo.ts';
import { groupOf, type KubeObject } from '../../kube/object.ts';
import { scopeOf } from '../../load/destinations.ts';
import type { Model } from '../../load/model.ts';
import { getText, type Text } from '../../yaml/node.ts';
import type { AppliedObject, AppliedOutput } from './applied.ts';

export interface NamespaceUse {
  readonly at: Text;
  readonly object: AppliedObject;
}

const usesByOutput = new WeakMap<AppliedOutput, ReadonlyMap<string, NamespaceUse>>();

/** Each namespace that an object of a namespaced kind names itself, with the first such object. */
export const ownNamespacesOf = (applied: AppliedOutput, model: Model): ReadonlyMap<string, NamespaceUse> =>
  cached(usesByOutput, applied, () => {
    const uses = new Map<string, NamespaceUse>();
    for (const object of applied.objects) {
      const at = getText(object.body(), 'metadata', 'namespace');
      if (!at || uses.has(at.value) || object.isPartial || whyValueUnverified(at)) continue;
      if (scopeOf(object.id, model) === 'namespaced') uses.set(at.value, { at, object });
    }
    return uses;
  });

/** Also the kinds for which a controller makes a namespace of the same name, such as OpenShift's Project. */
const makesNamespace = ({ id }: KubeObject): boolean =>
  /namespace/i.test(id.kind) || groupOf(id) === 'project.openshift.io';

/** The namespaces that some app renders, or that some kustomization builds, on whichever cluster. */
export const renderedNamespaces = memoize((model: Model): ReadonlySet<string> => {
  const outputs = unique(model.sources.flatMap((source) => model.outputOf(source) ?? []));
  const lists = [
    ...outputs.map(({ objects }) => objects),
    ...[...model.builds.values()].map(({ resources }) => resources),
  ];
  return new Set(lists.flatMap((objects) => objects.filter(makesNamespace).map(({ id }) => id.name)));
});
