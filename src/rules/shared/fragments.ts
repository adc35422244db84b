// Whether an object that lacks something may be a patch of one that is on the cluster already.

import type { Source } from '../../argocd/application.ts';
import { destinationNamespaceOf } from '../../argocd/sync/destination.ts';
import { memoize } from '../../common/memo.ts';
import type { KubeObject } from '../../kube/object.ts';
import type { Violation } from '../../kube/schema/violation.ts';
import { groupKindOf } from '../../kube/scope.ts';
import { clusterOf } from '../../load/destinations.ts';
import type { Model } from '../../load/model.ts';
import { type ValidatedInApp, type ValidatedObject, validatedObjects } from './validated.ts';

const namespaceOf = ({ id }: KubeObject, { app }: Source): string =>
  id.namespace || (destinationNamespaceOf(app) ?? '');

/** A cluster comes with workloads there, such as its DNS, which people patch. */
const isInSystemNamespace = ({ object, sources }: ValidatedInApp): boolean =>
  sources.every((source) => /^(kube-system|openshift-.+)$/.test(namespaceOf(object, source)));

/** Whether the live object may supply what a built-in one lacks. One that looks whole needs some sign of being a patch. */
export function mayBePatch({ kind, isInheritable, isInLikelyPatch }: Violation, validated: ValidatedInApp): boolean {
  if (!isInheritable) return false;
  if (kind === 'missing' || isInSystemNamespace(validated)) return true;
  const { object, applied } = validated;
  // Argo CD's docs ask for Validate=false with a part of an object.
  const skipsValidation = [applied, object].some(({ syncOptions }) => syncOptions.values.includes('Validate=false'));
  return object.modes.includes('server-side') && (isInLikelyPatch === true || skipsValidation);
}

const keysOf = ({ object, sources = [] }: ValidatedObject, model: Model): string[] =>
  sources.map((source) =>
    [
      source.app.label,
      clusterOf(source.app, model),
      groupKindOf(object.id),
      namespaceOf(object, source),
      object.id.name,
    ].join(' '),
  );

const wholeObjectsIn = memoize((model: Model): ReadonlySet<string> => {
  const isWhole = ({ schema, violations }: ValidatedObject): boolean =>
    schema !== undefined && !violations.some(({ isAbsence }) => isAbsence);
  const whole = validatedObjects(model).filter(isWhole);
  return new Set(whole.flatMap((validated) => keysOf(validated, model)));
});

/** An app that deployed all of an object owns it, so the live one loses what a change takes out. */
export function wasWholeOnBase(validated: ValidatedObject, model: Model): boolean {
  const { base } = model;
  return base !== undefined && keysOf(validated, model).some((key) => wholeObjectsIn(base).has(key));
}

/** Whether it is taken for a server-side patch, so that nothing is said of what it lacks. */
export function isServerSidePatch(validated: ValidatedObject, model: Model): boolean {
  if (!validated.applied || !validated.violations.some(({ kind }) => kind === 'missing')) return false;
  return validated.object.modes.every((mode) => mode === 'server-side') && !wasWholeOnBase(validated, model);
}
