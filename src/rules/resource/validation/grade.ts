// What becomes of a violation, given how its object is applied.

import type { App } from '../../../argocd/application.ts';
import { featureHolds, type Holds, holds } from '../../../argocd/version.ts';
import type { Severity } from '../../../common/severity.ts';
import { BARE_PLACEHOLDER } from '../../../kube/metadata.ts';
import { groupOf, type KubeObject } from '../../../kube/object.ts';
import { isRefused, type Violation } from '../../../kube/schema/violation.ts';
import type { Model } from '../../../load/model.ts';
import { isNull, isText } from '../../../yaml/node.ts';
import { isMutated } from '../../shared/definitions.ts';
import { mayBePatch, wasWholeOnBase } from '../../shared/fragments.ts';
import { mayBringCrd, unseenOperatorOf } from '../../shared/unseen-operators.ts';
import type { ValidatedInApp, ValidatedObject } from '../../shared/validated.ts';

export interface SyncOutcome {
  readonly severity: Severity;
  /** A sentence on what the sync does. */
  readonly outcome: string;
}

const error = (outcome: string): SyncOutcome => ({ severity: 'error', outcome });
const warning = (outcome: string): SyncOutcome => ({ severity: 'warning', outcome });

const REFUSED = 'Kubernetes would refuse the object.';
const REFUSED_SERVER_SIDE = 'Server-side apply would refuse the object.';
const NO_LONGER_WHOLE =
  'The object was whole before this change. Server-side apply would refuse it, unless another manager has set what it lacks.';
const DROPPED = 'Kubernetes drops the field without a word, and server-side apply would refuse the object.';

/** Undefined if it is not worth a finding. */
export function gradeViolation(
  violation: Violation,
  validated: ValidatedObject,
  model: Model,
): SyncOutcome | undefined {
  if (!validated.applied) return gradeWithoutApp(violation, validated);
  const grade =
    violation.kind === 'unknown-field'
      ? gradeUnknownField(violation, validated)
      : gradeValue(violation, validated, model);
  // No CRD has a say in the metadata.
  if (grade?.severity !== 'error' || violation.path[0] === 'metadata') return grade;
  const { withCrd } = unseenOperatorOf(validated, model);
  return withCrd ? warning(`${mayBringCrd(withCrd)} If not: ${grade.outcome}`) : grade;
}

function gradeValue(violation: Violation, validated: ValidatedInApp, model: Model): SyncOutcome | undefined {
  const { kind, uncertainty } = violation;
  const { object, crd } = validated;
  const isServerSide = serverSideIn(validated);
  if (kind === 'server-side') {
    if (isServerSide === 'never') return undefined;
    return isServerSide === 'always' ? error(REFUSED_SERVER_SIDE) : warning(REFUSED_SERVER_SIDE);
  }
  // Server-side apply is how a part of an object is applied on purpose.
  if (kind === 'missing' && isServerSide === 'always')
    return wasWholeOnBase(validated, model) ? warning(NO_LONGER_WHOLE) : undefined;
  if (crd && kind !== 'type') {
    if (isMutated(groupOf(object.id), model))
      return warning('Kubernetes would refuse the object, unless the mutating webhook for its kind puts that right.');
    const { withWebhook } = unseenOperatorOf(validated, model);
    if (withWebhook && violation.path[0] !== 'metadata') return warning(mayBringWebhook(withWebhook));
  }
  if (!crd && mayBePatch(violation, validated))
    return warning('Kubernetes accepts this only as a patch of an object that exists.');
  return uncertainty ? warning(uncertainty) : error(REFUSED);
}

const serverSideIn = ({ object }: ValidatedInApp): Holds => holds(object.modes, (mode) => mode === 'server-side');

const mayBringWebhook = ({ label }: App): string =>
  `Kubernetes would refuse the object, unless a mutating webhook puts that right. The app "${label}" was not rendered in full, and may have one.`;

function gradeUnknownField(violation: Violation, validated: ValidatedInApp): SyncOutcome {
  if (violation.uncertainty) return warning(`${violation.uncertainty} If not: ${DROPPED}`);
  if (serverSideIn(validated) === 'always') return error(REFUSED_SERVER_SIDE);
  // kubectl passes over a null, and gets only a part of a CRD's schema.
  const isSeenByKubectl = validated.schema === 'built-in' && !isNull(violation.node);
  return isSeenByKubectl && kubectlValidates(validated)
    ? error('Argo CD up to 2.4, and any on Kubernetes up to 1.24, would refuse the object in its dry run.')
    : warning(DROPPED);
}

function kubectlValidates({ object, applied, release = Infinity }: ValidatedInApp): boolean {
  const options = [applied.syncOptions, object.syncOptions];
  if (options.some(({ values, unknown }) => unknown || values.includes('Validate=false'))) return false;
  if (object.modes.includes('replace')) return false;
  return release <= 24 || featureHolds(applied.versions, 'kubectlValidation') === 'always';
}

/** With no app the sync options are not known, nor whether some other tool completes the object. */
function gradeWithoutApp(violation: Violation, { object, crd }: ValidatedObject): SyncOutcome | undefined {
  const { kind, isAbsence, uncertainty, unverified } = violation;
  if (uncertainty || unverified || (isAbsence && crd)) return undefined;
  if (kind === 'unknown-field') return warning(DROPPED);
  if (isLeftToFillIn(violation, object)) return undefined;
  return isRefused(violation, false) ? warning(`No app loads this kustomization. ${REFUSED}`) : undefined;
}

/** Examples mark what a reader must fill in with any word, above all in a Secret. */
function isLeftToFillIn({ node, path: [field] }: Violation, { id }: KubeObject): boolean {
  return isText(node) && (BARE_PLACEHOLDER.test(node.value) || (id.kind === 'Secret' && field === 'data'));
}
