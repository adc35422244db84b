import { defineRule } from '../rule.ts';
import { violationDiagnostics } from './validation/diagnostics.ts';

export const resourceUnknownField = defineRule({
  id: 'resource/unknown-field',
  severity: 'error',
  summary: 'Every field of an object that an app deploys must be in the schema of its kind.',
  details:
    'Server-side apply refuses the object. So does the dry run of Argo CD up to 2.4, or on Kubernetes up to 1.24, unless `Validate=false` is set. Otherwise the field is dropped and the sync passes.',
  dependsOnArgoVersion: true,
  checksObjects: true,
  check: (model) => violationDiagnostics(model).unknownFields,
});
