// The objects that a chart renders, each value traced back to the values or the template.
import { argoKindOf, type Manifest } from '../argocd/declaration.ts';
import { objectsIn } from '../argocd/source/directory.ts';
import { lazy, memoize } from '../memo.ts';
import type { TreeFile } from '../tree/tree.ts';
import type { Doubt } from '../unverified.ts';
import type { Node, Spot } from '../yaml/node.ts';
import { parseYaml, sourceOf } from '../yaml/read.ts';
import { traceRendered } from '../yaml/trace.ts';
import { type Chart, chartFiles } from './chart.ts';
import type { Helm } from './run.ts';
import type { Release } from './values.ts';

export type RenderOutcome =
  { readonly manifests: readonly Manifest[] } | { readonly failure: string } | { readonly doubt: Doubt };

const GUESSED: Doubt = {
  reason: 'helm-values',
  message: 'no Application here loads the chart, so its values may be set elsewhere',
};

const readChart = memoize(async (chart: Chart): Promise<Map<string, TreeFile> | Doubt> => {
  const paths = [...(await chartFiles(chart))];
  const files = await Promise.all(paths.map(([, path]) => chart.tree.read(path)));
  return (
    files.find((file) => 'reason' in file) ??
    new Map(paths.map(([relative], index) => [relative, files[index] as TreeFile]))
  );
});

const wholeOf = memoize(
  (file: TreeFile): Spot => ({ file: sourceOf(file), start: 0, end: sourceOf(file).text.length }),
);

/** `isGuess`: no app says which values the chart gets, so only what is written out literally can be blamed. */
export async function renderChart(
  helm: Helm,
  chart: Chart,
  release: Release,
  values: Node | undefined,
  isGuess: boolean,
): Promise<RenderOutcome> {
  const absent = chart.dependencies.find(({ isVendored, local }) => !isVendored && (!local || local.fault));
  if (absent)
    return {
      doubt: { reason: 'helm-dependency', message: `the chart's dependency "${absent.name}" is not under charts/` },
    };
  const files = await readChart(chart);
  if ('reason' in files) return { doubt: files };
  const rendered = await helm.render(files, release);
  if ('failure' in rendered && /missing in charts\/ directory/.test(rendered.failure))
    return { doubt: { reason: 'helm-dependency', message: rendered.failure } };
  if ('failure' in rendered && isGuess)
    return { doubt: { ...GUESSED, message: `the chart does not render with its own values: ${rendered.failure}` } };
  if (!('text' in rendered)) return rendered;

  const doubt = (isInValues: boolean): Doubt | undefined => (isGuess && !isInValues ? GUESSED : undefined);
  const [, ...parts] = rendered.text.split(/^---\r?\n# Source: [^/\n]+\/(.*)\r?\n/m);
  const manifests: Manifest[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const [name = '', text = ''] = parts.slice(index, index + 2);
    const file =
      files.get(name) ??
      [...files].find(([path]) => path.endsWith(name.slice(name.indexOf('/templates/'))))?.[1] ??
      files.get('Chart.yaml');
    if (!file) continue;
    const template = wholeOf(file);
    for (const { head, body } of parseYaml({ ...template.file, text }).documents.flatMap(objectsIn)) {
      const traced = lazy(() => {
        const node = body();
        return node && traceRendered(node, { template, data: values ? [values] : [], doubt });
      });
      manifests.push({ head, at: template, body: traced, isPartial: isGuess && argoKindOf(head) !== undefined });
    }
  }
  return { manifests };
}
