import type { Span } from '../../common/file.ts';
import { isAppOverlay } from '../../kustomize/kustomization.ts';
import { readsValuesFile } from '../../kustomize/references.ts';
import { isWithin } from '../../tree/paths.ts';
import { getText } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { flagHelp, gradeFlag } from '../shared/build-flags.ts';

const FLAG = '--load-restrictor LoadRestrictionsNone';

export const kustomizeLoadRestriction = defineRule({
  id: 'kustomize/load-restriction',
  severity: 'error',
  summary: "A file outside a kustomization's folder needs a build flag.",
  details:
    'Symlinks are resolved first. A folder with a kustomization of its own may lie anywhere. Inside a remote base no flag lifts the restriction.',
  belongsTo: 'kustomization',
  *check(model) {
    for (const use of model.kustomizations) {
      const { entries, charts, directory, file } = use.kustomization;
      const outside: { at: Span; what: string }[] = [];
      if (file && !isAppOverlay(use.kustomization) && !isWithin(file.at.file.path, directory)) {
        outside.push({
          at: { ...file.at, file: { ...file.at.file, path: use.kustomization.paths[0] ?? '' } },
          what: 'the file that this link points to',
        });
      }
      for (const { target, node, path } of entries)
        if (target.kind === 'file' && target.isOutsideRoot) outside.push({ at: node, what: `"${path}"` });
      for (const { node, chartHome, path } of charts) {
        const readsDefaults = !getText(node, 'valuesFile') && readsValuesFile(node);
        if (chartHome && readsDefaults && !isWithin(path, directory))
          outside.push({
            at: chartHome,
            what: "the chart's values.yaml, which kustomize reads unless valuesFile is set,",
          });
      }
      const grade =
        outside.length === 0
          ? undefined
          : use.isCloned
            ? { because: 'which does not apply inside a remote base' }
            : gradeFlag(use, model, (options) => options.loadsOutsideRoot);
      for (const { at, what } of grade ? outside : []) {
        const help = `Put it in a base or a component. Or: ${flagHelp(FLAG, 'security; file is not in or below')}`;
        yield {
          kustomization: use,
          ...grade,
          at,
          message: `${what} is outside the kustomization's folder and needs ${FLAG}, ${grade?.because}`,
          help,
        };
      }
    }
  },
});
