import { lineOfSource } from '../../argocd/application.ts';
import { deletionsOf } from '../../impact/deletions.ts';
import { lossWith } from '../../kube/stateful.ts';
import { defineRule } from '../rule.ts';

export const changeDeletesData = defineRule({
  id: 'change/deletes-data',
  severity: 'warning',
  summary: 'A change should not make an app prune an object that holds data by accident.',
  details:
    'It needs automated pruning, and an app that is fully rendered on both sides. A new name or namespace counts as another object. See [What a merge changes](impact.md#deletions).',
  needsChange: true,
  listsEachFinding: true,
  *check(model) {
    if (!model.base) return;
    for (const { object, from } of deletionsOf(model).pruned) {
      const loss = lossWith(object);
      if (!loss) continue;
      const { kind, name } = object.id;
      yield {
        at: lineOfSource(from),
        affectedSources: [from],
        message: `this change makes Argo CD prune the ${kind} "${name}"`,
        help: `${loss} To keep it, first give it the annotation "argocd.argoproj.io/sync-options: Prune=false" in a change of its own.`,
        fingerprint: `${kind} ${name}`,
      };
    }
  },
});
