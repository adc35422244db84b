import type { App } from '../../argocd/application.ts';
import { groupBy, unique } from '../../common/collections.ts';
import type { Model } from '../../load/model.ts';
import { type Producer, producersIn, sourcesOfProducer } from '../../load/producer.ts';
import { getRaw } from '../../yaml/edit.ts';
import { isText } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';

/** The groups of apps that are applied together: those of one file, build or chart, and those of one directory app. */
function siblingApps(model: Model): App[][] {
  const concerned = new Set(model.apps);
  const appsOf = ({ apps }: Producer): App[] => apps.filter((app) => concerned.has(app));
  const producers = producersIn(model.checkout, model);
  const directories = producers
    .flatMap(sourcesOfProducer)
    .map(model.childrenOf)
    .filter((files) => files.length > 1);
  return [...producers.map(appsOf), ...unique(directories).map((files) => files.flatMap(appsOf))];
}

export const appDuplicate = defineRule({
  id: 'app/duplicate',
  severity: 'warning',
  summary: 'One parent must not produce two Applications of one name.',
  details:
    'The two overwrite each other. Apps of one name under different parents are left alone, as they may be for different clusters.',
  *check(model) {
    for (const siblings of siblingApps(model)) {
      const named = siblings.filter(({ name, assumption, isPartial }) => isText(name) && !assumption && !isPartial);
      for (const [first, ...others] of groupBy(
        named,
        ({ name, namespace }) => `${getRaw(name)} ${getRaw(namespace)}`,
      ).values()) {
        // Within one set, the set's own rule says it.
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
