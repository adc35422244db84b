import { didYouMean } from '../../common/suggest.ts';
import { defineRule } from '../rule.ts';
import { blameOfRelease, causeOfBump } from '../shared/releases.ts';

export const helmValuesUnknown = defineRule({
  id: 'helm/values-unknown',
  severity: 'warning',
  summary: "A chart's new version should still read the values that are set.",
  details:
    'It needs a change that moves a chart, or a dependency, to another version. Helm is run with and without the key: it makes a difference to the old version and none to the new one, so the setting is silently lost.',
  needsChange: true,
  *check(model) {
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
