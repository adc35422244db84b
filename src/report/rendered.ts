// How far each source was rendered, and what says why not.
import type { Source } from '../argocd/application.ts';
import { isTakenByPlugin } from '../argocd/install/plugin-use.ts';
import { rendersNothing } from '../argocd/source/spec.ts';
import { isCertainFailure } from '../common/fault.ts';
import { mayQuote } from '../common/file.ts';
import { maskCredentials } from '../common/mask.ts';
import { memoize } from '../common/memo.ts';
import { rankOf } from '../common/severity.ts';
import { knownOutputOf } from '../load/known-output.ts';
import type { Model } from '../load/model.ts';
import type { UnverifiedItem } from './finding.ts';
import { type Finding, mayStopRendering, type RuleResults, sourcesOfAll, sourcesOfBlame } from './finding.ts';

export interface RenderStatus {
  readonly rendered: 'full' | 'partial' | 'none' | 'unchanged';
  /** For `partial` and `none`: an unverified reason, or a rule's id. */
  readonly reason?: string;
  /** That item's or finding's message. */
  readonly why?: string;
}

type Explanation = Omit<RenderStatus, 'rendered'>;

/** For each source, its first unverified item. */
function explanationsByItem(unverified: readonly UnverifiedItem[]): Map<Source, Explanation> {
  const explanations = new Map<Source, Explanation>();
  for (const item of unverified.toReversed()) {
    for (const source of sourcesOfBlame(item))
      explanations.set(source, { reason: item.why.reason, why: maskCredentials(item.why.message) });
  }
  return explanations;
}

/** For each source, its gravest finding: an error over a warning, and one in the source over one in its app. */
function explanationsByFinding(findings: readonly Finding[]): Map<Source, Explanation> {
  const weightOf = (finding: Finding): number => 2 * rankOf(finding) + Number(finding.sources.length > 0);
  const gravestLast = findings.filter(mayStopRendering).toSorted((a, b) => weightOf(a) - weightOf(b));
  // Many findings may share one long list of sources, which is then walked only for the last of them.
  const lastOfEachList = new Map(gravestLast.map((finding) => [sourcesOfBlame(finding), finding]));
  const winners = new Set(lastOfEachList.values());
  const explanations = new Map<Source, Explanation>();
  for (const finding of gravestLast.filter((one) => winners.has(one))) {
    for (const source of sourcesOfBlame(finding))
      explanations.set(source, { reason: finding.rule.id, why: maskCredentials(finding.message) });
  }
  return explanations;
}

/** `findings` must include the suppressed ones. */
export function renderStatuses(model: Model, { findings, unverified }: RuleResults): (source: Source) => RenderStatus {
  const byItem = explanationsByItem(unverified);
  const byFinding = explanationsByFinding(findings);
  const failingBuilds = sourcesOfAll(
    findings.filter(
      ({ severity, kustomization, rule }) => kustomization && severity === 'error' && !rule.checksObjects,
    ),
  );

  return memoize((source: Source): RenderStatus => {
    if (model.isUnchanged(source)) return { rendered: 'unchanged' };
    if (rendersNothing(source) && source.revision.kind === 'found') return { rendered: 'full' };
    const output = knownOutputOf(source, model);
    const isOfPlugin = isTakenByPlugin(source, model);
    const hasFault =
      failingBuilds.has(source) ||
      output?.faults.some(isCertainFailure) ||
      output?.gaps.some(({ why }) => why === 'fault');
    const [gap] = output?.gaps.map(({ why }) => why).filter((why) => why !== 'fault') ?? [];
    if (output && !hasFault && !gap && !isOfPlugin) return { rendered: 'full' };

    const ofGap = gap && { reason: gap.reason, why: isForeign(source) ? NOT_QUOTED : maskCredentials(gap.message) };
    const ofFinding = byFinding.get(source);
    const ofItem = byItem.get(source);
    const mayFollowFromFinding = gap?.reason === 'helm-values' || gap?.reason === 'helm-dependency';
    let explanation = ofGap ?? ofItem ?? ofFinding;
    if (hasFault) explanation = ofFinding ?? ofItem ?? ofGap;
    else if (mayFollowFromFinding) explanation = ofFinding ?? ofGap;

    const hasObjects = output && output.objects.length > 0 && source.revision.kind !== 'registry';
    return { rendered: hasObjects ? 'partial' : 'none', ...(explanation ?? UNREPORTED) };
  });
}

const NOT_QUOTED = 'something that it loads from another repository could not be rendered';

const isForeign = ({ folder }: Source): boolean => folder?.kind === 'found' && !mayQuote(folder.tree.origin);

const UNREPORTED = {
  reason: 'unreadable',
  why: 'it does not load, for a reason that the config file keeps from being reported',
};
