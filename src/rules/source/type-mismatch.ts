import { revisionLabel } from '../../argocd/application.ts';
import { isChart } from '../../helm/chart.ts';
import { kustomizationFilesIn } from '../../kustomize/file.ts';
import { groupOf } from '../../kustomize/resource.ts';
import { writtenAt } from '../../yaml/edit.ts';
import { keyOf } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { consequence, isRawOverTool, isRenderedByPlugin } from '../shared/sources.ts';

export const sourceTypeMismatch = defineRule({
  id: 'source/type-mismatch',
  severity: 'error',
  summary: 'A source may name one tool, and its folder must have the files for it.',
  details:
    'Any of `helm`, `kustomize`, `directory` and `plugin` turns detection off, also when it comes from an `.argocd-source.yaml`. Under `source`, a key with no settings does not count.',
  *check(model) {
    for (const source of model.sources) {
      const { tooling, folder, app, contents, chart } = source;
      const [first, second] = tooling.keys.filter(({ node }) => node.kind !== 'unknown');
      if (first && second) {
        const help = `Keep one. ${consequence(app, 'multiple application sources defined')}`;
        yield {
          at: keyOf(second.node),
          sources: [source],
          standsAlone: true,
          message: `the source sets both ${first.tool} and ${second.tool}`,
          help,
        };
      }
      if (second || chart || folder?.kind !== 'found' || tooling.keys.length > Number(first !== undefined)) continue;
      const at = first ? keyOf(first.node) : (source.path ?? source.node);
      const where = `"${writtenAt(source.path)}" at ${revisionLabel(source)}`;
      const say = (message: string, advice: string, quote: string) => ({
        at,
        sources: [source],
        message,
        help: advice + consequence(app, quote),
      });
      const applied = contents.directory?.files.find(({ objects }) =>
        objects.some(({ head }) => groupOf(head) === 'kustomize.config.k8s.io'),
      );
      if (first?.tool === 'helm' && !isChart(folder.tree, folder.path)) {
        yield say(
          `helm is set, but ${where} has no Chart.yaml`,
          'Remove the key, or point at the chart. ',
          'error reading helm chart from <path>/Chart.yaml',
        );
      } else if (first?.tool === 'kustomize' && kustomizationFilesIn(folder.tree, folder.path).length === 0) {
        yield say(
          `kustomize is set, but ${where} has no kustomization`,
          'Remove the key, or add a kustomization.yaml. ',
          "unable to find one of 'kustomization.yaml', 'kustomization.yml' or 'Kustomization'",
        );
      } else if (applied && !isRenderedByPlugin(source, model)) {
        const message = `${where} is read as plain files, so ${applied.file.place.kind === 'foreign' ? 'a kustomization' : applied.file.path} is applied as a resource`;
        yield say(
          message,
          first ? 'Remove the key, or exclude that file. ' : 'Name the file kustomization.yaml. ',
          'The Kubernetes API could not find kustomize.config.k8s.io/Kustomization',
        );
      } else if (isRawOverTool(source)) {
        yield say(
          `directory is set, so the ${tooling.detected} files in ${where} are read as plain manifests`,
          'Remove the key. ',
          'Failed to unmarshal',
        );
      }
    }
  },
});
