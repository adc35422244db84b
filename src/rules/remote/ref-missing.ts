import { didYouMean, nearest } from '../../common/suggest.ts';
import { defineRule } from '../rule.ts';
import { entriesOf } from '../shared/uses.ts';

export const remoteRefMissing = defineRule({
  id: 'remote/ref-missing',
  severity: 'error',
  summary: "A git base's repository must have its ref.",
  details:
    'Kustomize hands the ref to `git fetch`, so it must be a branch, a tag or a full commit. A short commit or a version range does not work.',
  belongsTo: 'kustomization',
  *check(model) {
    for (const { use, entry } of entriesOf(model)) {
      const { remote, target, node: at } = entry;
      if (!remote || target.kind !== 'ref-missing') continue;
      const { ref, cloneUrl } = remote;
      const advice = /^[0-9a-f]{7,39}$/.test(ref)
        ? 'Write the full commit. '
        : didYouMean(target.refs.includes(`v${ref}`) ? `v${ref}` : nearest(ref, target.refs));
      yield {
        kustomization: use,
        at,
        message: `${cloneUrl} has no ref "${ref || 'HEAD'}"`,
        help: `${advice}Kustomize would report: couldn't find remote ref ${ref}`,
      };
    }
  },
});
