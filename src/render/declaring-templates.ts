// Which of a chart's files declare Argo CD's objects, told from their text alone.

import { isPresent, unique } from '../common/collections.ts';
import type { Span, TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import { chartFiles, isPartialTemplate, isTemplate } from '../helm/files.ts';
import { filesOfRelease, type Release } from '../helm/values.ts';
import { readFileAt } from '../tree/read.ts';
import { readYaml, textOfFile } from '../yaml/read.ts';
import { isKnownDependency } from './known-charts.ts';

const DECLARES = /^[ \t-]*kind:[ \t]*["']?(Application|ApplicationSet|AppProject)["']?[ \t]*(#.*)?\r?$/m;
const COMPUTES_KIND = /^[ \t]*apiVersion:[ \t]*["']?argoproj\.io\/v1alpha1["']?\s*\n[ \t]*kind:[ \t]*["']?\{\{.*/m;

export const mayDeclare = (text: string): boolean => /argoproj\.io|argocd\.crossplane\.io/.test(text);

/** Where a file declares one of Argo CD's objects, if it does. */
export const declarationIn = memoize((file: TreeFile): Span | null => {
  const fileText = textOfFile(file);
  const match = mayDeclare(fileText.text) && (DECLARES.exec(fileText.text) ?? COMPUTES_KIND.exec(fileText.text));
  return match ? { file: fileText, start: match.index, end: match.index + match[0].trimEnd().length } : null;
});

const HOLDS_OBJECT = /apiVersion:[ \t]*["']?argoproj\.io\/v1alpha1["']?\s*\n[ \t]*kind:[ \t]*["']?Application(Set)?\b/;

/** Where a file of values holds a whole Application or ApplicationSet, for a template to print. */
function objectInValues(file: TreeFile): Span | undefined {
  const fileText = textOfFile(file);
  const match = HOLDS_OBJECT.exec(fileText.text);
  return match ? { file: fileText, start: match.index, end: match.index + match[0].length } : undefined;
}

export interface Template {
  readonly file: TreeFile;
  /** Where it declares the object. */
  readonly at: Span;
  /** Helm always passes it on as it is, so it needs no helm. */
  readonly isPlain: boolean;
}

export const declaringTemplates = memoize(async (chart: Chart): Promise<Template[]> => {
  // What a known chart declares can be read without helm.
  const known = chart.dependencies.filter(isKnownDependency).map(({ name }) => `charts/${name}/`);
  const mayCount = (name: string): boolean =>
    isTemplate(name) && !name.endsWith('NOTES.txt') && !known.some((folder) => name.startsWith(folder));
  const paths = [...chartFiles(chart)].filter(([name]) => mayCount(name));
  const templates = paths.map(async ([name, { tree, path }]) => {
    const file = await readFileAt(tree, path);
    const at = file && declarationIn(file);
    if (!at) return undefined;
    // A subchart may be switched off.
    return {
      file,
      at,
      isPlain: name.startsWith('templates/') && !isPartialTemplate(name) && !at.file.text.includes('{{'),
    };
  });
  return (await Promise.all(templates)).filter(isPresent);
});

const wrapsKnownChart = ({ dependencies }: Chart): boolean => dependencies.some(isKnownDependency);

/** What a known chart's values declare is read without helm, so it is left out here. */
function objectsInValues(chart: Chart, valueFiles: readonly TreeFile[]): Span[] {
  if (wrapsKnownChart(chart)) return [];
  return unique([...chart.files, ...valueFiles]).flatMap((file) => objectInValues(file) ?? []);
}

/** Whether the chart may yield an app, a project or an install of Argo CD. */
export const mayYieldArgoObjects = async (chart: Chart, valueFiles: readonly TreeFile[] = []): Promise<boolean> =>
  wrapsKnownChart(chart) ||
  objectsInValues(chart, valueFiles).length > 0 ||
  (await declaringTemplates(chart)).length > 0;

const isReadableAsWritten = ({ file, isPlain }: Template): boolean =>
  isPlain && !readYaml(file).documents.some(({ problem }) => problem);

/** Where the chart or its values declare Argo CD's objects that only helm can print. */
export async function templatedDeclarations(chart: Chart, release: Release | UnverifiedReason): Promise<Span[]> {
  const templates = (await declaringTemplates(chart)).filter((template) => !isReadableAsWritten(template));
  const inValues = objectsInValues(chart, isUnverified(release) ? [] : filesOfRelease(release));
  return [...templates.map(({ at }) => at), ...inValues];
}
