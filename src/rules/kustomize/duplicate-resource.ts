import { defineRule } from '../rule.ts';
import { buildFaults } from '../shared/builds.ts';

export const kustomizeDuplicateResource = defineRule({
  id: 'kustomize/duplicate-resource',
  severity: 'error',
  summary: 'An object may enter a build only once.',
  details:
    'Objects are compared after each base has renamed, moved and deleted its own, so one base under two prefixes is fine.',
  check: (model) => buildFaults(model, 'duplicate'),
});
