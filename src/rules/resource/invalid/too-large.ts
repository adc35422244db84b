// Objects that are too large for client-side apply.

import { featureHolds, holds } from '../../../argocd/version.ts';
import { annotationBytesWhenApplied, MOST_ANNOTATION_BYTES, mayBeTooLarge } from '../../../kube/last-applied.ts';
import type { Model } from '../../../load/model.ts';
import { type Diagnostic, errorIf } from '../../diagnostic.ts';
import { appliedOutputs, unverifiedIf } from '../../shared/applied.ts';
import { kindLineOf, nameOfObject, placesOf } from '../../shared/places.ts';

export function* tooLargeObjects(model: Model): Generator<Diagnostic> {
  for (const { objects, sources, versions, syncOptions } of appliedOutputs(model)) {
    for (const object of objects) {
      const isClientSide = holds(object.modes, (mode) => mode === 'client-side');
      const body = isClientSide === 'never' ? undefined : object.body();
      const bytes = body && mayBeTooLarge(body) ? annotationBytesWhenApplied(body) : 0;
      if (bytes <= MOST_ANNOTATION_BYTES) continue;

      const option = featureHolds(versions, 'serverSideApply') === 'never' ? 'Replace=true' : 'ServerSideApply=true';
      const unknownOptions = syncOptions.unknown ?? object.syncOptions.unknown;
      for (const place of placesOf(kindLineOf(object), sources)) {
        yield unverifiedIf(object.whyUnverified ?? unknownOptions, {
          ...place,
          severity: errorIf(isClientSide === 'always' || unknownOptions !== undefined),
          fingerprint: `too large: ${object.id.name}`,
          message: `${nameOfObject(object)} is ${Math.ceil(bytes / 1024)} KiB, and client-side apply has room for 256 KiB`,
          help: `Add ${option} to the app's syncOptions, or to the object's argocd.argoproj.io/sync-options annotation. The sync would fail with: metadata.annotations: Too long`,
        });
      }
    }
  }
}
