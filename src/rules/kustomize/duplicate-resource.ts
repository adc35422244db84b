import { objectKey } from '../../kube/key.ts';
import { objectOf } from '../../kube/object.ts';
import { describeObject } from '../../kustomize/resource.ts';
import { defineRule } from '../rule.ts';
import { buildFaults } from '../shared/builds.ts';

export const kustomizeDuplicateResource = defineRule({
  id: 'kustomize/duplicate-resource',
  severity: 'error',
  summary: 'An object may enter a build only once.',
  details:
    'Objects are compared after each base has renamed, moved and deleted its own, so one base under two prefixes is fine.',
  belongsTo: 'kustomization',
  *check(model) {
    yield* buildFaults(model, ['duplicate']);
    for (const use of model.kustomizations) {
      // Kustomize collects the plugin configs of one field as it does resources, so their ids must differ too.
      const seen = new Set<string>();
      for (const { entry, object } of use.kustomization.plugins) {
        const config = objectOf(object);
        const identity = `${entry.field} ${objectKey(config.id)}`;
        if (seen.has(identity)) {
          yield {
            kustomization: use,
            at: entry.node,
            message: `${describeObject(config)} is listed twice under ${entry.field}`,
            help: 'Give each config a name of its own. Kustomize would report: may not add resource with an already registered id',
          };
        }
        seen.add(identity);
      }
    }
  },
});
