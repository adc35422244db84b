import { onlyAssumesRow } from '../../argocd/appset/assumption.ts';
import { isTakenByPlugin } from '../../argocd/install/plugin-use.ts';
import { groupBy } from '../../common/collections.ts';
import type { Fault, FaultKind } from '../../common/fault.ts';
import { mayQuote } from '../../common/file.ts';
import { memoize } from '../../common/memo.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { type Chart, nameOfChart } from '../../helm/chart.ts';
import type { VersionMove } from '../../load/bumps.ts';
import type { ChartRelease, Model } from '../../load/model.ts';
import { lineThatLoads } from '../../load/release-lines.ts';
import { GUESSED } from '../../render/helm-output.ts';
import { describeDownloaded } from '../../yaml/position.ts';
import { type Diagnostic, errorIf } from '../diagnostic.ts';

const GUESS_RENDERED =
  'The values are a guess, with which it rendered before. If its real ones differ, state them under charts in the config file. ';

type ReleaseBlame = Pick<Diagnostic, 'sources' | 'kustomization' | 'unloadedChart'>;

const usesIn = memoize(({ kustomizations }: Model) => groupBy(kustomizations, ({ kustomization }) => kustomization));

/** One entry for each source or kustomization that loads the release, or else one for the chart itself. */
export function blameOfRelease({ input, sources, inflatedBy }: ChartRelease, model: Model): ReleaseBlame[] {
  if (inflatedBy) return (usesIn(model).get(inflatedBy.owner) ?? []).map((kustomization) => ({ kustomization }));
  if (sources.length === 0) return [{ unloadedChart: input.chart }];
  return sources.filter((source) => !isTakenByPlugin(source, model)).map((source) => ({ sources: [source] }));
}

export const causeOfBump = (moves: readonly VersionMove[]): string =>
  `this change moves ${moves.map(({ name, from, to }) => `the chart ${name} from ${from} to ${to}`).join(', and ')}`;

/** The faults of these kinds that helm ran into, for every release. */
export function* releaseFaults(
  model: Model,
  kinds: readonly FaultKind[],
  subject: (chart: string) => string,
): Generator<Diagnostic> {
  for (const release of model.releases) {
    const { input, output, bump } = release;
    for (const fault of output.faults.filter(({ kind }) => kinds.includes(kind))) {
      const message = subject(nameOfChart(input.chart)) + wordingOf(fault, input.chart);
      const why = whyUncertain(fault, release, model);
      const common = {
        message,
        help: (input.areValuesGuessed && release.rendersOnBase ? GUESS_RENDERED : '') + fault.help,
        severity: errorIf(!fault.isUncertain),
        related: fault.related?.at.file.origin.download ? [] : [fault.related],
        fingerprint: fault.message,
        cause: bump?.breaksIt ? causeOfBump(bump.moves) : undefined,
        unverified:
          why && (onlyAssumesRow(why) ? why : { reason: why.reason, message: `${message}, but ${why.message}` }),
      };
      for (const blame of blameOfRelease(release, model)) {
        const isElsewhere = fault.isOfSource || fault.at.file.origin.download;
        const at = (isElsewhere && lineThatLoads(fault.at, release, blame.sources?.[0])) || fault.at;
        yield { ...common, ...blame, at };
      }
    }
  }
}

/** Helm's error may quote any part of the chart, so it is withheld if the chart or a dependency is private. */
function wordingOf({ message, at, related, isOfSource }: Fault, { tree, dependencies }: Chart): string {
  const pulled = dependencies.flatMap(({ remote }) => (remote?.pulled.status === 'found' ? remote.pulled.tree : []));
  const withheld = [tree, ...pulled].find(({ origin }) => !mayQuote(origin));
  const template = isOfSource ? undefined : [at, related?.at].find((span) => span?.file.origin.download);
  const where = template ? ` (${describeDownloaded(template)})` : '';
  if (!withheld) return message + where;
  const { download } = withheld.origin;
  const because = download ? `${download.name} needs a login` : 'the chart is in another repository';
  return `the reason is not quoted, since ${because}${where}`;
}

function whyUncertain(
  fault: Fault,
  { input, sources, rendersOnBase }: ChartRelease,
  model: Model,
): UnverifiedReason | undefined {
  // A template that does not parse fails with any values.
  if (fault.kind === 'syntax') return undefined;
  // If the base rendered with the same values, then the change is what broke it.
  if (rendersOnBase && (!fault.unverified || fault.mayBeSettledByBase)) return undefined;
  if (fault.unverified) return fault.unverified;
  const possiblePlugin = sources.flatMap(model.pluginUses).find((use) => use.kind === 'unverified');
  if (possiblePlugin) return possiblePlugin.why;
  return input.areValuesGuessed ? (sources[0]?.app.assumption ?? GUESSED) : undefined;
}
