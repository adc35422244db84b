import { assumptionIn } from '../../argocd/application.ts';
import { featureHolds } from '../../argocd/version.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { isConstraint, isVersion } from '../../golang/semver.ts';
import { getRaw } from '../../yaml/edit.ts';
import { defineRule } from '../rule.ts';
import { setFaults } from '../shared/sets.ts';
import { consequence } from '../shared/sources.ts';

function meant(name: string, refs: readonly string[]): string | undefined {
  const tidied = [
    name.replace(/^(origin|heads|tags)\//, ''),
    `v${name}`,
    name === 'master' ? 'main' : name === 'main' ? 'master' : '',
  ];
  return name.toUpperCase() === 'HEAD' ? 'HEAD' : (tidied.find((ref) => refs.includes(ref)) ?? nearest(name, refs));
}

export const sourceRevisionMissing = defineRule({
  id: 'source/revision-missing',
  severity: 'error',
  summary: 'A target revision must resolve to a commit.',
  details:
    'A revision is missing only when the remote says so, never because a shallow clone lacks it. A version range takes the highest matching tag, from Argo CD 2.12.',
  dependsOnArgoVersion: true,
  *check(model) {
    for (const source of model.sources) {
      const { revision, targetRevision, repoURL, node, app } = source;
      if (revision.kind !== 'missing') continue;
      const name = getRaw(targetRevision) || 'HEAD';
      const isRange = /[*^~<>=|x]/.test(name) && isConstraint(name) && !isVersion(name);
      const isTooOld = isRange && featureHolds(model.versions, 'versionRanges') === 'never';
      const advice = isTooOld
        ? 'Version ranges need Argo CD 2.12. '
        : isRange
          ? ''
          : didYouMean(meant(name, revision.refs));
      yield {
        at: targetRevision ?? node,
        affectedSources: [source],
        unverified: assumptionIn([repoURL]),
        message: `"${name}" ${isRange && !isTooOld ? 'matches no tag' : 'is not a branch, tag or commit'} of ${getRaw(repoURL).trim()}`,
        help: advice + consequence(app, `unable to resolve '${name}' to a commit SHA`),
      };
    }
    yield* setFaults(model, 'revision');
  },
});
