import { defineRule } from '../rule.ts';
import { setFaults } from '../shared/sets.ts';

export const appsetTemplate = defineRule({
  id: 'appset/template',
  severity: 'error',
  summary: "An ApplicationSet's template must render, and leave no placeholder in a field that Argo CD reads.",
  details:
    'Without `goTemplate` an unknown key stays in the text; with it, it becomes `<no value>` or fails. A real function that is not evaluated here makes the value unverified.',
  check: (model) => setFaults(model, 'template'),
});
