import { onlyAssumesRow } from '../../argocd/appset/assumption.ts';
import { groupBy } from '../../common/collections.ts';
import { getRaw } from '../../yaml/edit.ts';
import { isText } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { siblingApps } from '../shared/siblings.ts';

export const appDuplicate = defineRule({
  id: 'app/duplicate',
  severity: 'warning',
  summary: 'One parent must not produce two Applications of one name.',
  details:
    'The two overwrite each other. Apps of one name under different parents are left alone, as they may be for different clusters.',
  *check(model) {
    for (const siblings of siblingApps(model)) {
      const named = siblings.filter(
        ({ name, assumption, isPartial }) => isText(name) && (!assumption || onlyAssumesRow(assumption)) && !isPartial,
      );
      const byName = groupBy(named, ({ name, namespace }) => `${getRaw(name)} ${getRaw(namespace)}`);
      for (const [first, ...others] of byName.values()) {
        // Two apps of one set are reported by appset/duplicate-name.
        const second = others.find((app) => app !== first && !(app.set && app.set === first?.set));
        if (!first?.name || !second?.name) continue;
        yield {
          at: second.name,
          apps: [second],
          message: `another Application of the same parent is named "${second.label}" too`,
          help: 'Rename one. Argo CD would keep only one of them, and report: appeared 2 times among application resources',
          related: [{ at: first.name, message: 'the first of them' }],
        };
      }
    }
  },
});
