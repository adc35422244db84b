// Objects that a change takes out of every app while a pod still names them.

import type { App, Source } from '../../../argocd/application.ts';
import { destinationNamespaceOf } from '../../../argocd/sync/destination.ts';
import { groupBy } from '../../../common/collections.ts';
import { mayQuote } from '../../../common/file.ts';
import { cached } from '../../../common/memo.ts';
import { type PodReference, podReferencesOf } from '../../../kube/pod-references.ts';
import { clusterOf } from '../../../load/destinations.ts';
import { isFullyRendered } from '../../../load/known-output.ts';
import type { Model } from '../../../load/model.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import { type AppliedObject, type AppliedOutput, appliedBy, appliedOutputs } from '../../shared/applied.ts';
import { placesOf } from '../../shared/places.ts';
import { namesInCustomResources } from './producers.ts';

const REFERABLE = /^(ConfigMap|Secret|PersistentVolumeClaim|ServiceAccount)$/;

/** Tells which apps of one side deploy an object, by its kind and name and then by its namespace. */
function ownersOn(model: Model): (name: string, namespace: string) => readonly App[] {
  const byName = new Map<string, { namespace: string; applied: AppliedOutput }[]>();
  for (const applied of appliedOutputs(model)) {
    // One that is no longer applied but still rendered, as with `hook: Skip`, is not pruned.
    for (const { id } of applied.output.objects) {
      if (id.apiVersion !== 'v1' || !REFERABLE.test(id.kind)) continue;
      cached(byName, `${id.kind}/${id.name}`, () => []).push({ namespace: id.namespace, applied });
    }
  }
  const byNamespace = new Map<string, Map<string, App[]>>();
  const index = (name: string): Map<string, App[]> => {
    const owners = new Map<string, App[]>();
    for (const { namespace, applied } of byName.get(name) ?? []) {
      for (const { app } of applied.sources) cached(owners, namespace || namespaceKeyOf(app), () => []).push(app);
    }
    return owners;
  };
  return (name, namespace) => cached(byNamespace, name, () => index(name)).get(namespace) ?? [];
}

/** A namespace that is not known is still the same one for all objects of the app. */
const namespaceKeyOf = (app: App): string => destinationNamespaceOf(app) ?? `that of ${app.label}`;

/** A cluster that is known only by name may be any other. */
function mayBeSame(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || a === b || a.startsWith('name:') !== b.startsWith('name:');
}

export function* removedObjects(model: Model, base: Model): Generator<Diagnostic> {
  const [ownersBefore, ownersAfter] = [ownersOn(base), ownersOn(model)];
  const byNamespace = groupBy(model.sources, ({ app }) => namespaceKeyOf(app));
  const byLabel = groupBy(model.sources, ({ app }) => app.label);

  /** A source with the same inputs as on the base cannot have taken the object over. */
  const maySupply = (source: Source, name: string): boolean => {
    const applied = appliedBy(source, model);
    if (applied && (applied.whyUnverified || namesInCustomResources(applied).has(name))) return true;
    return !isFullyRendered(source, model) && !model.isUnchanged(source);
  };

  const formerOwner = (app: App, pod: AppliedObject, { kind, name }: PodReference): App | undefined => {
    const [key, namespace] = [`${kind}/${name.value}`, pod.id.namespace || namespaceKeyOf(app)];
    const cluster = clusterOf(app, model);
    if (ownersAfter(key, namespace).some((owner) => mayBeSame(clusterOf(owner, model), cluster))) return undefined;
    const owner = ownersBefore(key, namespace).find(
      (one) => clusterOf(one, base) === cluster && (cluster !== undefined || one.label === app.label),
    );
    if (!owner) return undefined;
    const neighbours = [...app.sources, ...(byLabel.get(owner.label) ?? []), ...(byNamespace.get(namespace) ?? [])];
    const isOnCluster = (source: Source): boolean => mayBeSame(clusterOf(source.app, model), cluster);
    return neighbours.some((source) => isOnCluster(source) && maySupply(source, name.value)) ? undefined : owner;
  };

  for (const { objects, sources } of appliedOutputs(model)) {
    for (const pod of objects) {
      for (const reference of podReferencesOf(pod)) {
        const { kind, name } = reference;
        // Kubernetes makes this one in every namespace.
        if (kind === 'ServiceAccount' && name.value === 'default') continue;
        const byOwner = groupBy(sources, ({ app }) => formerOwner(app, pod, reference)?.label);
        for (const [owner, affected] of byOwner) {
          if (owner === undefined) continue;
          const named = mayQuote(name.file.origin) ? `the ${kind} "${name.value}"` : `a ${kind}`;
          for (const place of placesOf(name, affected)) {
            yield {
              ...place,
              fingerprint: `${kind} ${name.value}`,
              groupKey: `${kind} ${name.value}`,
              message: `a pod needs ${named}, which this change removes from the app "${owner}"`,
              help: 'Keep the object, or change the reference. Once it is pruned, new pods would not start.',
            };
          }
        }
      }
    }
  }
}
