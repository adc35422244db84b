import { defineRule } from '../rule.ts';
import { setFaults } from '../shared/sets.ts';

export const appsetInvalidSpec = defineRule({
  id: 'appset/invalid-spec',
  severity: 'error',
  summary: "An ApplicationSet's generators must be able to run.",
  details:
    'A matrix takes two children, a merge needs unique merge keys, and without `goTemplate` a list element holds only strings. Any generator error stops the whole set.',
  dependsOnArgoVersion: true,
  check: (model) => setFaults(model, 'invalid'),
});
