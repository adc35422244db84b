import { yamlOf } from '../../kustomize/kustomization.ts';
import { readObjects } from '../../kustomize/objects.ts';
import { isTemplateAt } from '../../placeholder.ts';
import { defineRule } from '../rule.ts';
import { entriesOf, isBuiltByArgo, within } from '../shared/uses.ts';

export const kustomizeResourceInvalid = defineRule({
  id: 'kustomize/resource-invalid',
  severity: 'error',
  summary: 'A listed file must hold Kubernetes objects.',
  details:
    'Each document needs `kind` and `metadata.name`; `generateName` is not enough. Kustomize also rejects a repeated key, and a key that is no string.',
  *check(model) {
    for (const { use, entry } of entriesOf(model)) {
      const { target, role, node: at } = entry;
      const yaml = role === 'resource' || role === 'plugin' ? yamlOf(entry) : undefined;
      if (!yaml) continue;
      const { problem, invalid, strictProblem } = readObjects(yaml);
      const fault = invalid ?? (role === 'resource' ? strictProblem : undefined);
      if (problem || !fault) continue;
      const name = target.kind === 'inline' ? 'the inline entry' : `"${entry.path}"`;
      const isTemplate = isTemplateAt(fault.at) && !isBuiltByArgo(use, model);
      yield within(use, {
        at,
        doubt: isTemplate ? { reason: 'placeholder', message: `${name} is a template` } : undefined,
        message: invalid ? `${name} holds ${invalid.message}` : `kustomize rejects ${name}: ${fault.message}`,
        help: invalid ? `Kustomize would report: ${invalid.quote}` : 'Kustomize is stricter here than kubectl.',
        related: [{ at: fault.at, message: 'here' }],
      });
    }
  },
});
