import type { Model } from '../../load/model.ts';
import type { KustomizationUse } from '../../load/uses.ts';
import { defineRule } from '../rule.ts';
import { type FlagGrade, flagHelp, gradeFlag } from '../shared/build-flags.ts';

const gradeOf = (use: KustomizationUse, model: Model): FlagGrade | undefined =>
  use.kustomization.charts.length > 0 ? gradeFlag(use, model, ({ helm }) => helm) : undefined;

export const kustomizeHelmNotEnabled = defineRule({
  id: 'kustomize/helm-not-enabled',
  severity: 'error',
  summary: '`helmCharts` needs `--enable-helm`.',
  details:
    "It is an error when the install's build options are known and lack the flag. `--enable-alpha-plugins` turns Helm on too. Where that is not certain and the base of a change already inflates a chart, it evidently works, and this is a notice.",
  belongsTo: 'kustomization',
  *check(model) {
    const { base } = model;
    const isInUse = base?.kustomizations.some((use) => gradeOf(use, base)?.severity === 'warning');
    for (const use of model.kustomizations) {
      const grade = gradeOf(use, model);
      if (!grade) continue;
      for (const at of new Set(use.kustomization.charts.map((chart) => chart.at))) {
        yield {
          kustomization: use,
          ...grade,
          severity: isInUse && grade.severity === 'warning' ? 'notice' : grade.severity,
          at,
          message: `inflating a chart needs --enable-helm, ${grade.because}`,
          help: flagHelp('--enable-helm', 'must specify --enable-helm'),
        };
      }
    }
  },
});
