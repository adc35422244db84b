import { assumptionIn } from '../../argocd/application.ts';
import { featureHolds } from '../../argocd/version.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { isConstraint, isVersion } from '../../golang/semver.ts';
import { getRaw } from '../../yaml/edit.ts';
import { defineRule } from '../rule.ts';
import { setFaults } from '../shared/sets.ts';
import { consequence } from '../shared/sources.ts';

function refMeantBy(name: string, refs: readonly string[]): string | undefined {
  if (name.toUpperCase() === 'HEAD') return 'HEAD';
  const spellings = [name.replace(/^(origin|heads|tags)\//, ''), `v${name}`];
  if (name === 'master') spellings.push('main');
  if (name === 'main') spellings.push('master');
  return spellings.find((ref) => refs.includes(ref)) ?? nearest(name, refs);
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
      const rangeAdvice = isTooOld ? 'Version ranges need Argo CD 2.12. ' : '';
      const advice = isRange ? rangeAdvice : didYouMean(refMeantBy(name, revision.refs));
      const problem = isRange && !isTooOld ? 'matches no tag' : 'is not a branch, tag or commit';
      yield {
        at: targetRevision ?? node,
        affectedSources: [source],
        unverified: assumptionIn([repoURL]),
        message: `"${name}" ${problem} of ${getRaw(repoURL).trim()}`,
        help: advice + consequence(app, `unable to resolve '${name}' to a commit SHA`),
      };
    }
    yield* setFaults(model, 'revision');
  },
});
