// The objects that a chart renders, each value traced back to the values or the template.
import { argoKindOf, type Manifest } from '../argocd/declaration.ts';
import { isPresent } from '../common/collections.ts';
import type { Span, TreeFile } from '../common/file.ts';
import { lazy, memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import { chartFiles, isPartialTemplate } from '../helm/files.ts';
import type { ChartFiles, Helm } from '../helm/run.ts';
import type { Release } from '../helm/values.ts';
import { objectsIn } from '../kube/object.ts';
import type { Node } from '../yaml/node.ts';
import { firstNode, parseYaml, textOfFile } from '../yaml/read.ts';
import { traceRendered } from '../yaml/trace.ts';
import { declarationIn, isOfKnownChart, mayDeclare } from './declaring-templates.ts';

export interface Output {
  readonly manifests: readonly Manifest[];
  /** The templates that have yielded one of Argo CD's objects. */
  readonly productive: ReadonlySet<TreeFile>;
  /** Templates with a document that helm accepted and that cannot be read here. */
  readonly unread: ReadonlyMap<TreeFile, UnverifiedReason>;
}

export type RenderOutcome = Output | { readonly failure: string } | { readonly why: UnverifiedReason };

export const GUESSED: UnverifiedReason = {
  reason: 'helm-values',
  message: 'no Application here loads the chart, so its values may be set elsewhere',
};

/** Any cluster that runs Argo CD has its CRDs. */
const ARGO_API_VERSIONS = ['', '/Application', '/ApplicationSet', '/AppProject'].map(
  (kind) => `--api-versions=argoproj.io/v1alpha1${kind}`,
);

const readChart = memoize(async (chart: Chart): Promise<ChartFiles | UnverifiedReason> => {
  const paths = [...(await chartFiles(chart))];
  const files = await Promise.all(paths.map(([, path]) => chart.tree.read(path)));
  const unread = files.find((file) => 'reason' in file);
  return unread ?? new Map(paths.map(([relative], index) => [relative, files[index] as TreeFile]));
});

const wholeOf = memoize(
  (file: TreeFile): Span => ({ file: textOfFile(file), start: 0, end: textOfFile(file).text.length }),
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
  if (absent) {
    const message = `the chart's dependency "${absent.name}" is not under charts/`;
    return { why: { reason: 'helm-dependency', message } };
  }
  const files = await readChart(chart);
  if ('reason' in files) return { why: files };
  const capabilities = [...ARGO_API_VERSIONS, ...(release.capabilities ?? [])];
  const rendered = await helm.render(files, { ...release, capabilities });
  if ('text' in rendered) return outputOf(rendered.text, files, values, isGuess);
  if ('why' in rendered) return rendered;
  const { failure } = rendered;
  if (failure.includes('missing in charts/ directory')) return { why: { reason: 'helm-dependency', message: failure } };
  return isGuess
    ? { why: { ...GUESSED, message: `the chart does not render with its own values: ${failure}` } }
    : rendered;
}

function outputOf(stdout: string, files: ChartFiles, values: Node | undefined, isGuess: boolean): Output {
  const assumption = (isInValues: boolean): UnverifiedReason | undefined =>
    isGuess && !isInValues ? GUESSED : undefined;
  const manifests: Manifest[] = [];
  const productive = new Set<TreeFile>();
  const unread = new Map<TreeFile, UnverifiedReason>();
  const [, ...parts] = stdout.split(/^---\r?\n# Source: [^/\n]+\/(.*)\r?\n/m);
  for (let index = 0; index < parts.length; index += 2) {
    const [name = '', text = ''] = parts.slice(index, index + 2);
    const path = pathOfSource(name, files);
    const file = files.get(path);
    // A known chart's objects are read from its values, where the lines are exact.
    if (!file || isOfKnownChart(name)) continue;
    const data = [values, subchartDefaults(path, files)].filter(isPresent);
    const { documents } = parseYaml({ ...textOfFile(file), text });
    const problem = documents.find((document) => document.problem)?.problem;
    if (problem && mayDeclare(text))
      unread.set(file, { reason: 'limit', message: `what it renders cannot be read: ${problem.message}` });
    for (const { id, body } of documents.flatMap(objectsIn)) {
      const isArgos = argoKindOf(id) !== undefined;
      const written = isArgos ? declaringFile(file, id.kind, files) : file;
      if (isArgos) productive.add(file).add(written);
      const template = wholeOf(written);
      const traced = lazy(() => {
        const node = body();
        return node && traceRendered(node, { template, data, assumption });
      });
      manifests.push({ id, at: template, body: traced, isPartial: isGuess && isArgos });
    }
  }
  return { manifests, productive, unread };
}

/** Helm names a subchart by its alias, not its folder. A template in an archive has no line here but Chart.yaml. */
function pathOfSource(name: string, files: ChartFiles): string {
  if (files.has(name)) return name;
  const anonymous = (path: string): string => path.replace(/charts\/[^/]+\//g, 'charts/*/');
  return [...files.keys()].find((path) => anonymous(path) === anonymous(name)) ?? 'Chart.yaml';
}

function subchartDefaults(path: string, files: ChartFiles): Node | undefined {
  const folder = /^(charts\/[^/]+\/)+/.exec(path)?.[0];
  return folder ? firstNode(files.get(`${folder}values.yaml`)) : undefined;
}

const declaringPartials = memoize((files: ChartFiles): TreeFile[] =>
  [...files].filter(([path, file]) => isPartialTemplate(path) && declarationIn(file)).map(([, file]) => file),
);

/** A template may only include the object, from a partial that defines it. */
function declaringFile(file: TreeFile, kind: string, files: ChartFiles): TreeFile {
  if (declarationIn(file)) return file;
  const included = [...textOfFile(file).text.matchAll(/\b(?:include|template)\s+("[^"]+")/g)].map(
    ([, name = '']) => name,
  );
  const partials = declaringPartials(files).filter((partial) =>
    new RegExp(`kind:\\s*["']?${kind}\\b`).test(textOfFile(partial).text),
  );
  const isIncluded = (partial: TreeFile): boolean => included.some((name) => textOfFile(partial).text.includes(name));
  return partials.find(isIncluded) ?? file;
}
