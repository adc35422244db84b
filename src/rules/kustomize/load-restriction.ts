import type { Span } from '../../common/file.ts';
import { isAppOverlay, type Kustomization } from '../../kustomize/kustomization.ts';
import { readsValuesFile } from '../../kustomize/references.ts';
import { isWithin } from '../../tree/paths.ts';
import { getText } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { flagHelp, gradeFlag } from '../shared/build-flags.ts';

const FLAG = '--load-restrictor LoadRestrictionsNone';

interface OutsideFile {
  readonly at: Span;
  /** What the message calls it. */
  readonly what: string;
}

/** The files that kustomize would read from outside the kustomization's folder. */
function* filesOutside(kustomization: Kustomization): Generator<OutsideFile> {
  const { entries, charts, directory, file, paths } = kustomization;
  // The kustomization file may itself be a symlink. The finding then goes on the link, not on its target.
  if (file && !isAppOverlay(kustomization) && !isWithin(file.at.file.path, directory)) {
    const link = { ...file.at.file, path: paths[0] ?? '' };
    yield { at: { ...file.at, file: link }, what: 'the file that this link points to' };
  }
  for (const { target, node, path } of entries)
    if (target.kind === 'file' && target.isOutsideRoot) yield { at: node, what: `"${path}"` };
  for (const { node, chartHome, path } of charts) {
    const readsDefaults = !getText(node, 'valuesFile') && readsValuesFile(node);
    if (chartHome && readsDefaults && !isWithin(path, directory))
      yield { at: chartHome, what: "the chart's values.yaml, which kustomize reads unless valuesFile is set," };
  }
}

export const kustomizeLoadRestriction = defineRule({
  id: 'kustomize/load-restriction',
  severity: 'error',
  summary: "A file outside a kustomization's folder needs a build flag.",
  details:
    'Symlinks are resolved first. A folder with a kustomization of its own may lie anywhere. Inside a remote base no flag lifts the restriction.',
  belongsTo: 'kustomization',
  *check(model) {
    for (const use of model.kustomizations) {
      const outside = [...filesOutside(use.kustomization)];
      if (outside.length === 0) continue;
      const grade = use.isCloned
        ? { because: 'which does not apply inside a remote base' }
        : gradeFlag(use, model, (options) => options.loadsOutsideRoot);
      if (!grade) continue;
      for (const { at, what } of outside) {
        const help = `Put it in a base or a component. Or: ${flagHelp(FLAG, 'security; file is not in or below')}`;
        yield {
          kustomization: use,
          ...grade,
          at,
          message: `${what} is outside the kustomization's folder and needs ${FLAG}, ${grade.because}`,
          help,
        };
      }
    }
  },
});
