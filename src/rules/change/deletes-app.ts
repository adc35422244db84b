import type { App } from '../../argocd/application.ts';
import { unique } from '../../common/collections.ts';
import { listOf, plural } from '../../common/words.ts';
import { deletionsOf } from '../../impact/deletions.ts';
import { lossWith } from '../../kube/stateful.ts';
import { isText } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';

const KEEP_GENERATED = 'To keep them, first set syncPolicy.preserveResourcesOnDeletion in a change of its own.';
const KEEP_CHILD = 'To keep them, first remove the resources-finalizer in a change of its own.';

/** Where the name depends on the cluster, the label is the set's, and the folder tells its apps apart. */
const nameOf = ({ name, label, sources: [first] }: App): string =>
  isText(name) || !isText(first?.path) ? label : `${label} (${first.path.value})`;

export const changeDeletesApp = defineRule({
  id: 'change/deletes-app',
  severity: 'warning',
  summary: 'A change should not delete an app with its resources by accident.',
  details:
    "An ApplicationSet deletes an app as soon as it no longer generates its name, and a parent that prunes deletes a child that it no longer renders. The app's resources go with it if it has the resources-finalizer, which a set adds by default. See [What a merge changes](impact.md#deletions).",
  needsChange: true,
  *check(model) {
    if (!model.base) return;
    const { ofApps, objectsOf } = deletionsOf(model);
    for (const { at, by, apps } of ofApps) {
      const names = unique(apps.map(nameOf)).sort();
      const where = apps.some(({ assumption }) => assumption) ? ', on each cluster that the set chooses' : '';
      const data = apps.flatMap((app) => [...objectsOf(app).values()]).filter(({ object }) => lossWith(object));
      const what = names.length === 1 ? `the app ${listOf(names)} with its` : `${names.length} apps with their`;
      const among = data.length > 0 ? `, among them ${plural(data.length, 'object')} with data` : '';
      yield {
        at,
        ...('set' in by ? { set: by.set } : { affectedSources: [by.source] }),
        message: `this change deletes ${what} resources${where}${among}${names.length > 1 ? `: ${listOf(names)}` : ''}`,
        help: `Check that this is meant: a new name counts as another app. ${apps[0]?.set ? KEEP_GENERATED : KEEP_CHILD}`,
        fingerprint: names.join(),
      };
    }
  },
});
