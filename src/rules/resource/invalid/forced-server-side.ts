// Force=true asks kubectl for --force, which does not go with --server-side.

import { annotationOf, OBJECT_SYNC_OPTIONS } from '../../../argocd/sync/annotations.ts';
import { holds, refusesForcedServerSideApply } from '../../../argocd/version.ts';
import type { Model } from '../../../load/model.ts';
import { type Diagnostic, errorIf } from '../../diagnostic.ts';
import { appliedOutputs, unverifiedIf } from '../../shared/applied.ts';
import { nameOfObject, placesOf } from '../../shared/places.ts';

const ADVICE = 'Add Replace=true to have the object deleted and created again, or remove Force=true.';
const REFUSAL = 'fail with: --force cannot be used with --server-side';

export function* forcedServerSideObjects(model: Model): Generator<Diagnostic> {
  for (const { objects, sources, versions } of appliedOutputs(model)) {
    for (const object of objects) {
      const { syncOptions, modes, whyUnverified, body } = object;
      if (!syncOptions.values.includes('Force=true') || modes.some((mode) => mode !== 'server-side')) continue;
      const at = annotationOf(body(), OBJECT_SYNC_OPTIONS);
      const isRefused = holds(versions, refusesForcedServerSideApply) === 'always';
      const outcome = isRefused
        ? `The sync would ${REFUSAL}`
        : `Depending on the release of Argo CD, it has no effect or makes the sync ${REFUSAL}`;
      for (const place of at ? placesOf(at, sources) : []) {
        yield unverifiedIf(whyUnverified, {
          ...place,
          severity: errorIf(isRefused),
          message: `${nameOfObject(object)} has Force=true, and is applied server-side`,
          help: `${ADVICE} ${outcome}`,
          fingerprint: 'Force=true',
        });
      }
    }
  }
}
