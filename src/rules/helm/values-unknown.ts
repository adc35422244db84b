import { lineOfSource, type Source } from '../../argocd/application.ts';
import { didYouMean } from '../../common/suggest.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { changedAppsOf } from '../../impact/app-change.ts';
import { chartMovesOf } from '../../impact/moves.ts';
import { withAllBases } from '../../kustomize/kustomization.ts';
import type { Model } from '../../load/model.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { blameOfRelease, causeOfBump } from '../shared/releases.ts';

function whyChartsAreAbsent({ revision, contents }: Source): UnverifiedReason[] {
  const entries = contents.kustomization ? withAllBases(contents.kustomization).flatMap(({ charts }) => charts) : [];
  const pulls = [...(contents.chart?.dependencies ?? []), ...entries].flatMap(({ remote }) => remote?.pulled ?? []);
  const ownPull = revision.kind === 'registry' ? [revision.pulled] : [];
  return [...ownPull, ...pulls].flatMap((pulled): UnverifiedReason[] => {
    if (pulled.status === 'found') return [];
    return [pulled.status === 'unverified' ? pulled.why : { reason: 'revision', message: 'it is not published' }];
  });
}

/** The apps whose chart moves to another version, where only the old version could not be pulled. */
function* uncomparedBumps(model: Model): Generator<Diagnostic> {
  for (const change of changedAppsOf(model)) {
    const [move] = chartMovesOf(change);
    const { before, after } = change;
    if (!move || !before || !after) continue;
    const source = after.sources.find((one) => model.outputOf(one)?.isPrinted || one.contents.kustomization);
    const [why] = before.sources.flatMap(whyChartsAreAbsent);
    const lacksNewChart = after.sources.flatMap(whyChartsAreAbsent).length > 0;
    if (!source || !why || lacksNewChart) continue;
    const message = `the values were not compared with ${move.name} ${move.from}: ${why.message}`;
    yield {
      at: lineOfSource(source),
      sources: [source],
      message,
      help: '',
      unverified: { reason: why.reason, message },
    };
  }
}

export const helmValuesUnknown = defineRule({
  id: 'helm/values-unknown',
  severity: 'warning',
  summary: "A chart's new version should still read the values that are set.",
  details:
    'It needs a change that moves a chart, or a dependency, to another version. Helm is run with and without the key: it makes a difference to the old version and none to the new one, so the setting is silently lost.',
  needsChange: true,
  *check(model) {
    if (model.base) yield* uncomparedBumps(model);
    for (const release of model.releases) {
      const { bump } = release;
      for (const { at, keys, movedTo, chart } of bump?.unreadKeys ?? []) {
        const message = `${chart.name} ${chart.to} no longer reads "${keys.join('.')}", as ${chart.from} did`;
        const help = `${didYouMean(movedTo?.join('.'))}See the chart's upgrade notes, and move or remove it.`;
        for (const blame of blameOfRelease(release, model))
          yield { ...blame, at, message, help, cause: causeOfBump([chart]) };
      }
    }
  },
});
