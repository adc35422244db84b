import { bundledKustomize } from '../../argocd/version.ts';
import { isAppOverlay } from '../../kustomize/kustomization.ts';
import { get, keyOf } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';

const SUCCESSORS = Object.entries({
  bases: 'resources',
  imageTags: 'images',
  commonLabels: 'labels',
  patchesJson6902: 'patches',
  patchesStrategicMerge: 'patches',
  vars: 'replacements',
});

export const kustomizeDeprecatedField = defineRule({
  id: 'kustomize/deprecated-field',
  severity: 'notice',
  summary: 'A field of a kustomization is deprecated.',
  details: 'Kustomize 5 warns and still builds. The rule is silent while Argo CD bundles kustomize 4.',
  dependsOnArgoVersion: true,
  belongsTo: 'kustomization',
  *check({ kustomizations, versions }) {
    if (versions.every((version) => bundledKustomize(version).major < 5)) return;
    for (const use of kustomizations) {
      if (isAppOverlay(use.kustomization)) continue;
      const { file } = use.kustomization;
      for (const [field, successor] of SUCCESSORS) {
        const node = get(file?.node, field);
        if (node)
          yield {
            kustomization: use,
            at: keyOf(node),
            groupKey: field,
            message: `"${field}" is deprecated`,
            help: `Use ${successor}; \`kustomize edit fix\` rewrites it.`,
          };
      }
    }
  },
});
