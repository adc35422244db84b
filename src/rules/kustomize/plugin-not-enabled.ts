import { builtinKind } from '../../kustomize/references.ts';
import { getString } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { flagHelp, gradeFlag } from '../shared/build-flags.ts';

export const kustomizePluginNotEnabled = defineRule({
  id: 'kustomize/plugin-not-enabled',
  severity: 'error',
  summary: 'A generator or transformer that is not builtin, such as ksops, needs build flags.',
  details:
    'Without `--enable-alpha-plugins` the build fails. An exec function also needs `--enable-exec`; without it the build passes and leaves its output out, which is a warning.',
  belongsTo: 'kustomization',
  *check(model) {
    for (const use of model.kustomizations) {
      for (const { entry, object } of use.kustomization.plugins) {
        if (builtinKind(object) !== undefined) continue;
        const kind = getString(object, 'kind');
        const annotations = ['config.kubernetes.io/function', 'config.k8s.io/function'].map((key) =>
          getString(object, 'metadata', 'annotations', key),
        );
        const isExec = annotations.some((text) => /\bexec"?:/.test(text));
        const flags = isExec ? '--enable-alpha-plugins --enable-exec' : '--enable-alpha-plugins';
        const fails = gradeFlag(use, model, ({ plugins }) => plugins);
        const skips = isExec && gradeFlag(use, model, ({ exec }) => exec);
        if (fails) {
          yield {
            kustomization: use,
            ...fails,
            at: entry.node,
            message: `the plugin ${kind} needs ${flags}, ${fails.because}`,
            help: flagHelp(flags, 'external plugins disabled'),
          };
        } else if (skips) {
          const help =
            'Add --enable-exec to kustomize.buildOptions in argocd-cm. Kustomize reports nothing, and leaves out what the function would make.';
          yield {
            kustomization: use,
            ...skips,
            severity: 'warning',
            at: entry.node,
            message: `the function ${kind} is skipped without --enable-exec, ${skips.because}`,
            help,
          };
        }
      }
    }
  },
});
