import { defineRule } from '../rule.ts';
import { flagHelp, gradeFlag } from '../shared/build-flags.ts';

export const kustomizeHelmNotEnabled = defineRule({
  id: 'kustomize/helm-not-enabled',
  severity: 'error',
  summary: '`helmCharts` needs `--enable-helm`.',
  details:
    "It is an error when the install's build options are known and lack the flag. `--enable-alpha-plugins` turns Helm on too.",
  belongsTo: 'kustomization',
  *check(model) {
    for (const use of model.kustomizations) {
      const { charts } = use.kustomization;
      const grade = charts.length > 0 ? gradeFlag(use, model, ({ helm }) => helm) : undefined;
      for (const at of grade ? new Set(charts.map((chart) => chart.at)) : []) {
        yield {
          kustomization: use,
          ...grade,
          at,
          message: `inflating a chart needs --enable-helm, ${grade?.because}`,
          help: flagHelp('--enable-helm', 'must specify --enable-helm'),
        };
      }
    }
  },
});
