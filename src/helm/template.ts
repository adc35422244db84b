// `helm template` on a chart of a tree, with the output cut into what each template printed.
import { isPresent } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import { PAST_SEARCH_LIMIT, whyUnreadable } from '../tree/read.ts';
import type { Chart, Dependency } from './chart.ts';
import { chartFiles, isArchive, isTemplate, skippedFoldersOf } from './files.ts';
import type { HelmResult } from './process.ts';
import type { ChartFiles, Helm } from './run.ts';
import { pathOfTemplate } from './template-path.ts';
import type { Release } from './values.ts';

export interface PrintedTemplate {
  /** As Helm names it, from the chart's folder. A subchart goes by its alias. */
  readonly name: string;
  /** Its key in the chart's files. A template in an archive has no file but Chart.yaml. */
  readonly path: string;
  readonly file: TreeFile;
  readonly text: string;
  /** What a second run printed. See render/random-values.ts. */
  readonly secondText?: string | undefined;
}

export type Printed = { readonly templates: readonly PrintedTemplate[] } | Exclude<HelmResult, { text: string }>;

function whyAbsent({ name, isVendored, local, remote }: Dependency): UnverifiedReason | undefined {
  if (isVendored || (local && !local.fault) || remote?.pulled.status === 'found') return undefined;
  const why = remote?.pulled.status === 'unverified' ? remote.pulled.why : undefined;
  if (!why) return { reason: 'helm-dependency', message: `the chart's dependency "${name}" is not under charts/` };
  const reason = why.reason === 'chart-registry' ? 'helm-dependency' : why.reason;
  return { ...why, reason, message: `the chart lacks its dependency "${name}": ${why.message}` };
}

/** All that Helm would read of a chart, or why it cannot be rendered here. */
export const readChart = memoize(async (chart: Chart): Promise<ChartFiles | UnverifiedReason> => {
  const absent = chart.dependencies.map(whyAbsent).find(isPresent);
  if (absent) return absent;
  const reads = [...chartFiles(chart)].map(async ([name, { tree, path }]) => ({ name, file: await tree.read(path) }));
  const contents = await Promise.all(reads);
  const files = new Map<string, TreeFile>();
  for (const { name, file } of contents) {
    if (isUnverified(file)) return file;
    // Helm parses these, and would fail on an LFS pointer or on encrypted bytes. Other files only reach `.Files`.
    const isParsed = isTemplate(name) || isArchive(name) || name === 'values.yaml';
    const unreadable = isParsed ? whyUnreadable(file) : undefined;
    if (unreadable) return unreadable;
    files.set(name, file);
  }
  return whySkippedFolderMatters(chart, files) ?? files;
});

const SUBCHART = /^(charts\/[^/]+\/)*charts(\/[^/]+)?$/;
const RENDERED = /^(charts\/[^/]+\/)*(templates|crds|values\.yaml|Chart\.yaml)(\/|$)/;

/** Without a folder that it would read, Helm may fail where Argo CD does not, or print too little. */
function whySkippedFolderMatters(chart: Chart, files: ChartFiles): UnverifiedReason | undefined {
  const readsOtherFiles = (): boolean =>
    [...files].some(([name, { bytes }]) => isTemplate(name) && bytes.includes('.Files'));
  const folder = skippedFoldersOf(chart).find(
    ({ path }) => SUBCHART.test(path) || RENDERED.test(path) || readsOtherFiles(),
  );
  if (!folder) return undefined;
  const { path, reason } = folder;
  if (reason === 'limit') return { reason, message: `the chart's "${path}" ${PAST_SEARCH_LIMIT}` };
  const message = `the chart's "${path}" is in a submodule, which is not given to helm`;
  return { reason: SUBCHART.test(path) ? 'helm-dependency' : 'submodule', message };
}

export async function helmTemplate(helm: Helm, files: ChartFiles, release: Release): Promise<Printed> {
  const result = await helm.render(files, release);
  if ('text' in result)
    return holdsManifests(result.text) ? { templates: splitOutput(result.text, files) } : NOT_MANIFESTS;
  const lacksDependency = 'failure' in result && result.failure.includes('missing in charts/ directory');
  return lacksDependency ? { why: { reason: 'helm-dependency', message: result.failure } } : result;
}

const NOT_MANIFESTS: Printed = {
  why: { reason: 'helm-missing', message: 'the helm on PATH printed something other than manifests' },
};

/** A chart may render nothing. A wrapper or a plugin may print a line before the manifests. */
const holdsManifests = (stdout: string): boolean => stdout.trim() === '' || SOURCE_COMMENT.test(stdout);

/** Helm prints this above each document, with the chart's name before the template's. */
const SOURCE_COMMENT = /^---\r?\n# Source: [^/\n]+\/(.*)\r?\n/m;

function splitOutput(stdout: string, files: ChartFiles): PrintedTemplate[] {
  const [, ...parts] = stdout.split(SOURCE_COMMENT);
  const templates: PrintedTemplate[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const [name = '', text = ''] = parts.slice(index, index + 2);
    const path = pathOfTemplate(name, files) ?? 'Chart.yaml';
    const file = files.get(path);
    if (file) templates.push({ name, path, file, text });
  }
  return templates;
}
