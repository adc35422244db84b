// How far each source was rendered, and what says why not.
import type { Source } from '../argocd/application.ts';
import { isTakenByPlugin } from '../argocd/install/plugin-use.ts';
import { rendersNothing } from '../argocd/source/spec.ts';
import type { Fault } from '../common/fault.ts';
import { mayQuote } from '../common/file.ts';
import { maskCredentials } from '../common/mask.ts';
import { memoize } from '../common/memo.ts';
import { rankOf } from '../common/severity.ts';
import { knownOutputOf } from '../load/known-output.ts';
import type { Model } from '../load/model.ts';
import { type Finding, mayStopRendering, type RuleResults, sourcesOfAll, sourcesOfBlame } from './finding.ts';

export interface RenderStatus {
  readonly rendered: 'full' | 'partial' | 'none' | 'unchanged';
  /** For `partial` and `none`: an unverified reason, or a rule's id. */
  readonly reason?: string;
  /** That item's or finding's message. */
  readonly why?: string;
}

/** `results` are the findings, hidden ones too, and the unverified items. */
export function renderStatuses(model: Model, { findings, unverified }: RuleResults): (source: Source) => RenderStatus {
  const causes = new Map<Source, Omit<RenderStatus, 'rendered'>>();
  for (const item of unverified.toReversed()) {
    for (const source of sourcesOfBlame(item))
      causes.set(source, { reason: item.why.reason, why: maskCredentials(item.why.message) });
  }
  const failures = new Map<Source, Omit<RenderStatus, 'rendered'>>();
  // The last one set wins: an error over a warning, and one in the source over one in its app.
  const weightOf = (finding: Finding): number => 2 * rankOf(finding) + Number(finding.sources.length > 0);
  const byWeight = findings.filter(mayStopRendering).toSorted((a, b) => weightOf(a) - weightOf(b));
  // Many findings may share one list of sources.
  const lastOfEach = new Map(byWeight.map((finding) => [sourcesOfBlame(finding), finding]));
  const winners = new Set(lastOfEach.values());
  for (const finding of byWeight.filter((one) => winners.has(one))) {
    for (const source of sourcesOfBlame(finding))
      failures.set(source, { reason: finding.rule.id, why: maskCredentials(finding.message) });
  }

  const failingBuilds = sourcesOfAll(
    findings.filter(
      ({ severity, kustomization, rule }) => kustomization && severity === 'error' && !rule.judgesObjects,
    ),
  );

  return memoize((source: Source): RenderStatus => {
    if (model.isUnchanged(source)) return { rendered: 'unchanged' };
    if (rendersNothing(source) && source.revision.kind === 'found') return { rendered: 'full' };
    const output = knownOutputOf(source, model);
    const isOfPlugin = isTakenByPlugin(source, model);
    const hasFault =
      failingBuilds.has(source) ||
      output?.faults.some(isCertainFault) ||
      output?.gaps.some(({ why }) => why === 'fault');
    const [gap] = output?.gaps.map(({ why }) => why).filter((why) => why !== 'fault') ?? [];
    if (output && !hasFault && !gap && !isOfPlugin) return { rendered: 'full' };

    const ofGap = gap && { reason: gap.reason, why: isForeign(source) ? NOT_QUOTED : maskCredentials(gap.message) };
    const [failure, listed] = [failures.get(source), causes.get(source)];
    const isBlamedOnFailure =
      hasFault || (!output && !listed) || gap?.reason === 'helm-values' || gap?.reason === 'helm-dependency';
    const cause =
      (isBlamedOnFailure ? failure : undefined) ??
      (hasFault ? listed : undefined) ??
      ofGap ??
      listed ??
      failure ??
      UNREPORTED;
    return {
      rendered: output && output.objects.length > 0 && source.revision.kind !== 'registry' ? 'partial' : 'none',
      ...cause,
    };
  });
}

/** One that only some versions of the tool mind leaves the objects as they are. */
const isCertainFault = ({ kind, since, until, isUncertain }: Fault): boolean =>
  kind !== 'ignored' && !since && !until && !isUncertain;

const NOT_QUOTED = 'something that it loads from another repository could not be rendered';

const isForeign = ({ folder }: Source): boolean => folder?.kind === 'found' && !mayQuote(folder.tree.origin);

const UNREPORTED = {
  reason: 'unreadable',
  why: 'it does not load, for a reason that the config file keeps from being reported',
};
