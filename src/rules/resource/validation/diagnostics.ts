// Turns the violations of each object into the diagnostics of resource/invalid and resource/unknown-field.

import { mayQuote } from '../../../common/file.ts';
import { memoize } from '../../../common/memo.ts';
import { rankOf } from '../../../common/severity.ts';
import type { UnverifiedReason } from '../../../common/unverified.ts';
import { formatPath, shortPath, type Violation } from '../../../kube/schema/violation.ts';
import type { Model } from '../../../load/model.ts';
import { get, keyOf } from '../../../yaml/node.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import { nameOfObject } from '../../shared/places.ts';
import { type ValidatedObject, validatedObjects } from '../../shared/validated.ts';
import { failsTracking } from '../../source/manifest-invalid/tracking.ts';
import { gradeViolation, type SyncOutcome } from './grade.ts';
import { placed, spansOf } from './place.ts';

export interface ViolationDiagnostics {
  readonly invalid: readonly Diagnostic[];
  readonly unknownFields: readonly Diagnostic[];
}

export const violationDiagnostics = memoize((model: Model): ViolationDiagnostics => {
  const invalid: Diagnostic[] = [];
  const unknownFields: Diagnostic[] = [];
  for (const validated of validatedObjects(model)) {
    if (validated.violations.length === 0) continue;
    const sops = get(validated.object.body(), 'sops');
    if (sops) {
      const encrypted = {
        at: keyOf(sops),
        message: 'the object is not valid as it stands',
        help: '',
        unverified: ENCRYPTED,
      };
      if (validated.applied) invalid.push(...placed(encrypted, validated));
      continue;
    }
    for (const [violation, grade] of gradesOf(validated, model)) {
      const diagnostics = violation.kind === 'unknown-field' ? unknownFields : invalid;
      diagnostics.push(...placed(diagnosticOf(violation, grade, validated), validated));
    }
  }
  return { invalid, unknownFields };
});

const ENCRYPTED: UnverifiedReason = {
  reason: 'plugin',
  message: 'it is encrypted with sops, and a plugin may decrypt it',
};

/** Of an unknown field and the absence that it causes, only the graver is kept, and the absence if they are equal. */
function gradesOf(validated: ValidatedObject, model: Model): Map<Violation, SyncOutcome> {
  const grades = new Map<Violation, SyncOutcome>();
  for (const violation of validated.violations) {
    const grade = failsToLoad(violation, validated, model) ? undefined : gradeViolation(violation, validated, model);
    if (grade) grades.set(violation, grade);
  }
  for (const [violation, grade] of grades) {
    const ofCause = violation.cause && grades.get(violation.cause);
    if (violation.cause && ofCause) grades.delete(rankOf(ofCause) > rankOf(grade) ? violation : violation.cause);
  }
  return grades;
}

/** Whether source/manifest-invalid reports it, since Argo CD stumbles on it before any sync. */
function failsToLoad(
  { kind, path: [top, field] }: Violation,
  { object, sources }: ValidatedObject,
  model: Model,
): boolean {
  if (kind !== 'type' || top !== 'metadata' || (field !== 'labels' && field !== 'annotations')) return false;
  const isPlain = sources?.[0]?.contents.directory !== undefined && !/\.(j|lib)sonnet$/.test(object.at.file.path);
  return isPlain && object.id.kind !== 'CustomResourceDefinition' && failsTracking(field, sources ?? [], model);
}

function diagnosticOf(
  violation: Violation,
  { severity, outcome }: SyncOutcome,
  validated: ValidatedObject,
): Diagnostic {
  const { kind, path, node, unverified } = violation;
  const { at, related } = spansOf(violation, validated);
  const { object, crd, sources } = validated;
  const isRelatedHidden = related !== undefined && !mayQuote(related.at.file.origin);
  const mayAdvise = mayQuote(object.at.file.origin) && (!crd || mayQuote(crd.at.file.origin));
  // Quotes in a file of values are gone by the time that the template prints the value.
  const needsPipe =
    sources?.[0]?.contents.chart && node.file !== object.at.file && violation.advice?.startsWith('Quote');
  const advice = needsPipe
    ? 'Have the template print it with "| quote", or quote it if that uses toYaml.'
    : violation.advice;
  const where = `It is ${formatPath(path)} of ${nameOfObject(object)}.`;
  return {
    at,
    severity,
    unverified,
    message: isRelatedHidden ? `${shortPath(path)} does not fit a value of another repository` : violation.message,
    help: [mayAdvise && advice, where, outcome].filter(Boolean).join(' '),
    related: isRelatedHidden ? [] : [related],
    // An overlay may put other items before this one.
    fingerprint: `${kind === 'unknown-field'} ${path.filter((key) => typeof key === 'string').slice(-2)}`,
  };
}
