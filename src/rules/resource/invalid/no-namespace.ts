// Namespaced objects that get a namespace neither from themselves nor from their app.

import type { Source } from '../../../argocd/application.ts';
import { destinationNamespaceOf, namespaceOnCluster } from '../../../argocd/sync/destination.ts';
import { scopeOf } from '../../../load/destinations.ts';
import type { Model } from '../../../load/model.ts';
import { get } from '../../../yaml/node.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import { type AppliedObject, appliedOutputs, unverifiedIf } from '../../shared/applied.ts';
import { kindLineOf, nameOfObject } from '../../shared/places.ts';

export function* objectsWithoutNamespace(model: Model): Generator<Diagnostic> {
  // CompareAppState does not look at hooks.
  const lacksNamespace = ({ id, body, role, isPartial }: AppliedObject): boolean =>
    role === 'resource' &&
    !isPartial &&
    scopeOf(id, model) === 'namespaced' &&
    namespaceOnCluster(body(), 'namespaced', '') === '';

  for (const { output, objects, sources } of appliedOutputs(model)) {
    // What was read from a chart's values without helm lacks the namespace that its templates would fill in.
    const isExact = ({ chart, contents }: Source): boolean => output.isPrinted === true || !(chart ?? contents.chart);
    const affected = sources.filter((source) => isExact(source) && destinationNamespaceOf(source.app) === '');
    const lacking = affected.length > 0 ? objects.filter(lacksNamespace) : [];
    const object = lacking.find(({ whyUnverified }) => !whyUnverified) ?? lacking[0];
    if (!object) continue;
    const others = lacking.length > 1 ? ` (or ${lacking.length - 1} more)` : '';
    for (const source of affected) {
      const at = get(source.app.spec, 'destination');
      // An app with no destination at all is an invalid one.
      if (at?.kind !== 'map') continue;
      yield unverifiedIf(object.whyUnverified, {
        at,
        sources: [source],
        fingerprint: 'no namespace',
        message: `the destination has no namespace, and neither has ${nameOfObject(object)}${others}`,
        help: 'Set the namespace in the destination, or in each object. Argo CD would not sync, and would report: InvalidSpecError: Namespace for NAME is missing',
        related: [{ at: kindLineOf(object), message: 'the object' }],
      });
    }
  }
}
