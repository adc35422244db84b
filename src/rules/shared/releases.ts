import { onlyAssumesRow } from '../../argocd/appset/assumption.ts';
import { isTakenByPlugin } from '../../argocd/install/plugin-use.ts';
import { groupBy } from '../../common/collections.ts';
import type { Fault, FaultKind } from '../../common/fault.ts';
import { lazy } from '../../common/memo.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import type { ChartRelease, Model } from '../../load/model.ts';
import { GUESSED } from '../../render/helm-output.ts';
import { get } from '../../yaml/node.ts';
import { type Diagnostic, errorIf } from '../diagnostic.ts';

/** The faults of these kinds that helm ran into, for every release. */
export function* releaseFaults(
  model: Model,
  kinds: readonly FaultKind[],
  subject: (chart: string) => string,
): Generator<Diagnostic> {
  const usesOf = lazy(() => groupBy(model.kustomizations, ({ kustomization }) => kustomization));
  for (const release of model.releases) {
    const { input, output, sources, inflatedBy } = release;
    for (const fault of output.faults.filter(({ kind }) => kinds.includes(kind))) {
      // Helm's error may quote the chart, and another repository's text is never quoted.
      const isForeign = input.chart.tree.origin.kind === 'foreign';
      const said = isForeign ? 'the reason is not quoted, since the chart is in another repository' : fault.message;
      const message = subject(input.chart.path || '.') + said;
      const why = whyUncertain(fault, release, model);
      const common = {
        message,
        help: fault.help,
        severity: errorIf(!fault.isUncertain),
        related: [fault.related],
        fingerprint: fault.message,
        unverified:
          why && (onlyAssumesRow(why) ? why : { reason: why.reason, message: `${message}, but ${why.message}` }),
      };
      if (inflatedBy) {
        const at = fault.isOfSource ? (get(inflatedBy.entry.node, 'name') ?? inflatedBy.entry.node) : fault.at;
        for (const kustomization of usesOf().get(inflatedBy.owner) ?? []) yield { ...common, at, kustomization };
      } else if (sources.length === 0) {
        yield { ...common, at: fault.at, unloadedChart: input.chart };
      }
      for (const source of sources.filter((one) => !isTakenByPlugin(one, model)))
        yield { ...common, at: fault.isOfSource ? (source.path ?? source.node) : fault.at, sources: [source] };
    }
  }
}

function whyUncertain(
  fault: Fault,
  { input, sources, rendersOnBase }: ChartRelease,
  model: Model,
): UnverifiedReason | undefined {
  const mayBeDiscovered = sources.flatMap(model.pluginUses).find((use) => use.kind === 'unverified');
  // These hold for any values: the chart does not parse, or it did render with these before the change.
  if (fault.kind === 'syntax' || (rendersOnBase && !fault.unverified)) return undefined;
  if (fault.unverified || mayBeDiscovered) return fault.unverified ?? mayBeDiscovered?.why;
  return input.areValuesGuessed ? (sources[0]?.app.assumption ?? GUESSED) : undefined;
}
