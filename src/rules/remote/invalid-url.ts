import { defineRule } from '../rule.ts';
import { entriesOf } from '../shared/uses.ts';

export const remoteInvalidUrl = defineRule({
  id: 'remote/invalid-url',
  severity: 'error',
  summary: 'Kustomize must read a remote URL as it was meant.',
  details:
    'URLs are parsed as kustomize 5 does, or as 4 does when the Argo CD version bundles it. The message says what kustomize would really clone, and the help gives the right spelling.',
  dependsOnArgoVersion: true,
  belongsTo: 'kustomization',
  *check(model) {
    for (const { use, entry } of entriesOf(model)) {
      if (entry.target.kind !== 'misread') continue;
      const { effect, spelling, advice } = entry.target.misreading;
      const help = [spelling && `Write "${spelling}".`, advice, 'Kustomize would report: accumulating resources']
        .filter(Boolean)
        .join(' ');
      yield { kustomization: use, at: entry.node, message: `"${entry.path}" is misread: kustomize ${effect}`, help };
    }
  },
});
