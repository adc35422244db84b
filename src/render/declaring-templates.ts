// Which of a chart's files declare Argo CD's objects, told from their text alone.

import { isPresent } from '../common/collections.ts';
import type { Span, TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { Chart } from '../helm/chart.ts';
import { chartFiles, isPartialTemplate, isTemplate } from '../helm/files.ts';
import { readFileAt } from '../tree/read.ts';
import { textOfFile } from '../yaml/read.ts';
import { isKnownChart } from './known-charts.ts';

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
export function objectInValues(file: TreeFile): Span | undefined {
  const fileText = textOfFile(file);
  const match = HOLDS_OBJECT.exec(fileText.text);
  return match ? { file: fileText, start: match.index, end: match.index + match[0].length } : undefined;
}

export const isOfKnownChart = (path: string): boolean => isKnownChart(/^charts\/([^/]+)\//.exec(path)?.[1] ?? '');

export interface Template {
  readonly file: TreeFile;
  /** Where it declares the object. */
  readonly at: Span;
  /** Helm always passes it on as it is, so it needs no helm. */
  readonly isPlain: boolean;
}

export const declaringTemplates = memoize(async (chart: Chart): Promise<Template[]> => {
  const files = await chartFiles(chart);
  const paths = [...files].filter(([name]) => isTemplate(name) && !name.endsWith('NOTES.txt') && !isOfKnownChart(name));
  const templates = paths.map(async ([name, path]) => {
    const file = await readFileAt(chart.tree, path);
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
