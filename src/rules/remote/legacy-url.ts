import { modernSpelling } from '../../kustomize/remote-spelling.ts';
import { defineRule } from '../rule.ts';
import { entriesOf } from '../shared/uses.ts';

export const remoteLegacyUrl = defineRule({
  id: 'remote/legacy-url',
  severity: 'warning',
  summary: 'A remote URL is in a legacy form.',
  details:
    'URLs with no scheme or with `git::` still build. `--fix` rewrites one when both spellings read the same on kustomize 4 and 5.',
  belongsTo: 'kustomization',
  *check(model) {
    for (const { use, entry } of entriesOf(model)) {
      const { remote, target, path, node: at } = entry;
      const modern =
        remote && target.kind !== 'missing' && target.kind !== 'ref-missing' ? modernSpelling(path) : undefined;
      if (!modern) continue;
      const fix = modern.isSafe ? modern.spelling : undefined;
      yield {
        kustomization: use,
        at,
        fix,
        message: `"${path}" is a legacy spelling`,
        help: `Write "${modern.spelling}".`,
      };
    }
  },
});
