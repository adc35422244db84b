// `helm template` on a chart of a tree, with the output cut into what each template printed.

import { groupBy } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import { toData } from '../yaml/edit.ts';
import type { Chart } from './chart.ts';
import { chartFiles } from './files.ts';
import type { HelmResult } from './process.ts';
import type { ChartFiles, Helm } from './run.ts';
import type { Release } from './values.ts';

export interface PrintedTemplate {
  /** As Helm names it, from the chart's folder. A subchart goes by its alias. */
  readonly name: string;
  /** Its key in the chart's files. */
  readonly path: string;
  readonly file: TreeFile;
  readonly text: string;
  /** What a second run printed. Only a chart that may print random values is run twice. */
  readonly secondText?: string | undefined;
}

export interface PrintedChart {
  readonly files: ChartFiles;
  readonly templates: readonly PrintedTemplate[];
}

const readChart = memoize(async (chart: Chart): Promise<ChartFiles | UnverifiedReason> => {
  const paths = [...(await chartFiles(chart))];
  const contents = await Promise.all(paths.map(async ([name, path]) => ({ name, file: await chart.tree.read(path) })));
  const files = new Map<string, TreeFile>();
  for (const { name, file } of contents) {
    if (isUnverified(file)) return file;
    files.set(name, file);
  }
  return files;
});

export async function helmTemplate(
  helm: Helm,
  chart: Chart,
  release: Release,
): Promise<PrintedChart | Exclude<HelmResult, { text: string }>> {
  const absent = chart.dependencies.find(({ isVendored, local }) => !isVendored && (!local || local.fault));
  if (absent) return missingDependency(`the chart's dependency "${absent.name}" is not under charts/`);
  const files = await readChart(chart);
  if (isUnverified(files)) return { why: files };

  const result = await helm.render(files, release);
  if ('text' in result) {
    if (!holdsManifests(result.text)) return { why: NOT_MANIFESTS };
    const templates = splitOutput(result.text, files);
    return {
      files,
      templates: mayPrintRandom(files, release) ? await runAgain(helm, files, release, templates) : templates,
    };
  }
  const lacksDependency = 'failure' in result && result.failure.includes('missing in charts/ directory');
  return lacksDependency ? missingDependency(result.failure) : result;
}

const NOT_MANIFESTS: UnverifiedReason = {
  reason: 'helm-missing',
  message: 'the helm on PATH printed something other than manifests',
};

/** A chart may render nothing. A wrapper or a plugin may print a line before the manifests. */
const holdsManifests = (stdout: string): boolean => stdout.trim() === '' || SOURCE_COMMENT.test(stdout);

const RANDOM_FUNCTION = /\{\{[^}]*(?<![.\w$"])(rand[A-Z]\w+|uuidv4|shuffle|now|gen[A-Z]\w+|htpasswd|bcrypt)\b/;

const callsRandom = memoize(({ bytes }: TreeFile): boolean => RANDOM_FUNCTION.test(bytes.toString()));

/** Values count too, since `tpl` may render them. */
const mayPrintRandom = (files: ChartFiles, release: Release): boolean =>
  [...files.values(), ...release.files].some(callsRandom) ||
  RANDOM_FUNCTION.test(JSON.stringify(toData(release.inline)));

async function runAgain(
  helm: Helm,
  files: ChartFiles,
  release: Release,
  first: readonly PrintedTemplate[],
): Promise<readonly PrintedTemplate[]> {
  // Equal releases share one run. No chart asks for this API, so it changes nothing else.
  const capabilities = [...(release.capabilities ?? []), '--api-versions=gitops-lint.invalid/second-run'];
  const result = await helm.render(files, { ...release, capabilities });
  if (!('text' in result)) return first;
  const second = groupBy(splitOutput(result.text, files), ({ name }) => name);
  return first.map((template) => ({ ...template, secondText: second.get(template.name)?.shift()?.text }));
}

const missingDependency = (message: string): { why: UnverifiedReason } => ({
  why: { reason: 'helm-dependency', message },
});

/** Helm prints this above each document, with the chart's name before the template's. */
const SOURCE_COMMENT = /^---\r?\n# Source: [^/\n]+\/(.*)\r?\n/m;

function splitOutput(stdout: string, files: ChartFiles): PrintedTemplate[] {
  const [, ...parts] = stdout.split(SOURCE_COMMENT);
  const templates: PrintedTemplate[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const [name = '', text = ''] = parts.slice(index, index + 2);
    const path = pathOfTemplate(name, files);
    const file = files.get(path);
    if (file) templates.push({ name, path, file, text });
  }
  return templates;
}

/** Helm names a subchart by its alias, not its folder. A template in an archive has no line here but Chart.yaml. */
function pathOfTemplate(name: string, files: ChartFiles): string {
  if (files.has(name)) return name;
  const anonymous = (path: string): string => path.replace(/charts\/[^/]+\//g, 'charts/*/');
  return [...files.keys()].find((path) => anonymous(path) === anonymous(name)) ?? 'Chart.yaml';
}
