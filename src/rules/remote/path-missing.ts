import type { Absence } from '../../kustomize/kustomization.ts';
import { defineRule } from '../rule.ts';
import { entriesOf, NO_KUSTOMIZATION } from '../shared/uses.ts';

function problemOf(why: Absence): string {
  if (why === 'no-kustomization') return 'has no kustomization';
  return why === 'is-file' ? 'is a file, not a folder,' : 'does not exist';
}

export const remotePathMissing = defineRule({
  id: 'remote/path-missing',
  severity: 'error',
  summary: 'A git base must name a folder that has a kustomization at its ref.',
  details:
    'Bases are followed into their repositories, nested ones and this repository included. A fault inside one is reported on the entry here that leads to it.',
  belongsTo: 'kustomization',
  *check(model) {
    for (const { use, entry } of entriesOf(model)) {
      const { remote, target, node: at } = entry;
      if (!remote || target.kind !== 'missing') continue;
      const { tree, path, why } = target;
      const quote = why === 'no-kustomization' ? NO_KUSTOMIZATION : 'no such file or directory';
      const index = at.value.split('?', 1)[0]?.lastIndexOf(path) ?? -1;
      const spell = (other: string): string => at.value.slice(0, index) + other + at.value.slice(index + path.length);
      yield {
        kustomization: use,
        at,
        message: `"${remote.path || '.'}" ${problemOf(why)} at ${remote.ref || 'HEAD'} of ${remote.cloneUrl}`,
        help: `Kustomize would report: ${quote}`,
        missingPath: why === 'absent' && index >= 0 ? { tree, path, wants: 'directory', spell } : undefined,
      };
    }
  },
});
