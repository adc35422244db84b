import { tracksBranch } from '../../argocd/application.ts';
import { defineRule } from '../rule.ts';

export const sourceTracksPrBranch = defineRule({
  id: 'source/tracks-pr-branch',
  severity: 'warning',
  summary: "An app should not track the pull request's own branch.",
  details:
    'The branch is usually deleted with the merge. The rule is silent for a fork, and for a branch that an app on the base already tracks.',
  needsChange: true,
  *check({ sources, ownBranch, isSelf }) {
    if (!ownBranch) return;
    for (const source of sources) {
      if (!source.targetRevision || !tracksBranch(source, ownBranch, isSelf)) continue;
      yield {
        at: source.targetRevision,
        affectedSources: [source],
        message: `"${ownBranch}" is the branch of this change, which usually disappears after the merge`,
        help: `Track the branch that it merges into. Once the branch is gone, Argo CD would report: unable to resolve '${ownBranch}' to a commit SHA`,
      };
    }
  },
});
