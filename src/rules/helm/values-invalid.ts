import { defineRule } from '../rule.ts';
import { releaseFaults } from '../shared/releases.ts';

export const helmValuesInvalid = defineRule({
  id: 'helm/values-invalid',
  severity: 'error',
  summary: "The values must fit the chart's `values.schema.json`.",
  details:
    'Helm validates them, with no network: what a schema takes from another file or a URL is unverified. The finding is on the last layer that sets the key. Helm 3 and Helm 4 differ over a null in the defaults.',
  listsEachFinding: true,
  check: (model) => releaseFaults(model, ['invalid'], () => ''),
});
