import { revisionLabel, type Source } from '../../argocd/application.ts';
import { isApplied } from '../../argocd/install/exclusions.ts';
import type { DirectoryContents } from '../../argocd/source/directory.ts';
import { rendersNothing } from '../../argocd/source/spec.ts';
import type { TreeFile } from '../../common/file.ts';
import { memoize } from '../../common/memo.ts';
import { isChart } from '../../helm/chart.ts';
import { groupOf, type KubeObject } from '../../kube/object.ts';
import { KUSTOMIZATION_NAMES, kustomizationFilesIn } from '../../kustomize/file.ts';
import type { Model } from '../../load/model.ts';
import { baseName, dirName } from '../../tree/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import { getRaw } from '../../yaml/edit.ts';
import { keyOf } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { consequence, isRawOverTool, mayBeRenderedByPlugin } from '../shared/sources.ts';
import { NO_KUSTOMIZATION } from '../shared/uses.ts';

interface Wording {
  readonly message: string;
  readonly advice: string;
  readonly quote: string;
  /** The names of the file that the folder needs. */
  readonly lacking?: readonly string[];
}

function missingFile({ tooling }: Source, tree: Tree, folder: string, where: string): Wording | undefined {
  if (tooling.tool === 'kustomize' && kustomizationFilesIn(tree, folder).length === 0) {
    return {
      message: `kustomize is set, but ${where} has no kustomization`,
      advice: 'Remove the key, or add a kustomization.yaml. ',
      lacking: KUSTOMIZATION_NAMES,
      quote: NO_KUSTOMIZATION,
    };
  }
  if (tooling.tool !== 'helm' || isChart(tree, folder)) return undefined;
  const quote = 'error reading helm chart from';
  if (tooling.keys.length > 0) {
    const advice = 'Remove the key, or point at the chart. ';
    return { message: `helm is set, but ${where} has no Chart.yaml`, advice, quote, lacking: ['Chart.yaml'] };
  }
  const message = `a file whose name ends in Chart.yaml makes ${where} a chart, but it has no Chart.yaml`;
  return { message, advice: 'Rename that file. ', quote, lacking: ['Chart.yaml'] };
}

const kustomizationsIn = memoize(({ files }: DirectoryContents): { file: TreeFile; object: KubeObject }[] =>
  files.flatMap(({ file, objects }) =>
    objects.filter(({ id }) => groupOf(id) === 'kustomize.config.k8s.io').map((object) => ({ file, object })),
  ),
);

function readAsPlain(source: Source, where: string, model: Model): Wording | undefined {
  const { tooling, contents, app } = source;
  const [key] = tooling.keys;
  // An empty key lasts only until the provider has created the app, so nothing is applied under it.
  const lasts = !(key?.isZero && app.isCrossplane && !source.isInList);
  const candidates = lasts && contents.directory ? kustomizationsIn(contents.directory) : [];
  const applied = candidates.find(({ object }) => isApplied(object, model.installsOf(app)))?.file;
  if (applied) {
    const name = applied.origin.kind === 'foreign' ? 'a kustomization' : applied.path;
    return {
      message: `${where} is read as plain files, so ${name} is applied as a resource`,
      lacking: key ? [] : KUSTOMIZATION_NAMES,
      advice: key ? 'Remove the key, or exclude that file. ' : 'Name the file kustomization.yaml. ',
      quote: 'The Kubernetes API could not find kustomize.config.k8s.io/Kustomization',
    };
  }
  if (!isRawOverTool(source)) return undefined;
  const message = `directory is set, so the ${tooling.detected} files in ${where} are read as plain manifests`;
  return { message, advice: 'Remove the key. ', quote: 'Failed to unmarshal' };
}

export const sourceTypeMismatch = defineRule({
  id: 'source/type-mismatch',
  severity: 'error',
  summary: 'A source may name one tool, and its folder must have the files for it.',
  details:
    'Any of `helm`, `kustomize`, `directory` and `plugin` turns detection off, also when it comes from an `.argocd-source.yaml`. Under `source`, a key with no settings does not count.',
  *check(model) {
    for (const source of model.sources) {
      const { tooling, folder, app } = source;
      if (rendersNothing(source)) continue;
      const known = tooling.keys.filter(({ node }) => node.kind !== 'unknown');
      const [first, second] = known;
      if (first && second) {
        yield {
          at: keyOf(second.node),
          affectedSources: [source],
          message: `the source sets both ${first.tool} and ${second.tool}`,
          help: `Keep one. ${consequence(app, 'multiple application sources defined')}`,
        };
      }
      if (second || folder?.kind !== 'found' || known.length < tooling.keys.length) continue;
      const where = `"${getRaw(source.path)}" at ${revisionLabel(source)}`;
      const fault = missingFile(source, folder.tree, folder.path, where) ?? readAsPlain(source, where, model);
      // Only without a key can a plugin take the source.
      if (!fault || (!first && mayBeRenderedByPlugin(source, model))) continue;
      const at = first ? keyOf(first.node) : (source.path ?? source.node);
      const wouldBeFixedBy = (file: string): boolean =>
        dirName(file) === folder.path && (fault.lacking ?? []).includes(baseName(file));
      yield {
        at,
        sources: [source],
        wouldBeFixedBy,
        message: fault.message,
        help: fault.advice + consequence(app, fault.quote),
      };
    }
  },
});
