// What `helm template` would read of a chart, and which of its templates declare Argo CD's objects.
import { isPresent, memoize } from '../memo.ts';
import { baseName } from '../tree/paths.ts';
import type { TreeFile } from '../tree/tree.ts';
import type { Spot } from '../yaml/node.ts';
import { sourceOf } from '../yaml/read.ts';
import { type Chart, filesBelow, loadChart, readFileAt } from './chart.ts';
import { isKnownChart } from './known-charts.ts';

const MOST_LOCAL_CHARTS = 200;

/** With `file://` dependencies under charts/, as if they were vendored. Helm itself reports one that is left out. */
export const chartFiles = memoize(async (root: Chart): Promise<ReadonlyMap<string, string>> => {
  const files = new Map<string, string>();
  let chartsLeft = MOST_LOCAL_CHARTS;
  const add = async (chart: Chart, prefix: string, chain: readonly string[]): Promise<void> => {
    for (const [relative, path] of filesBelow(chart.tree, chart.path)) files.set(prefix + relative, path);
    for (const { name, isVendored, local } of chart.dependencies) {
      if (isVendored || !local || local.fault || chain.includes(local.path) || chartsLeft-- <= 0) continue;
      await add(await loadChart(chart.tree, local.path), `${prefix}charts/${baseName(name)}/`, [...chain, local.path]);
    }
  };
  await add(root, '', [root.path]);
  return files;
});

const DECLARES = /^[ \t-]*kind:[ \t]*["']?(Application|ApplicationSet|AppProject)["']?[ \t]*(#.*)?\r?$/m;
const COMPUTES_KIND = /^[ \t]*apiVersion:[ \t]*["']?argoproj\.io\/v1alpha1["']?\s*\n[ \t]*kind:[ \t]*["']?\{\{.*/m;

export const mayDeclare = (text: string): boolean => /argoproj\.io|argocd\.crossplane\.io/.test(text);

/** Where a file declares one of Argo CD's objects, if it does. */
export const declarationIn = memoize((file: TreeFile): Spot | null => {
  const source = sourceOf(file);
  const match = mayDeclare(source.text) && (DECLARES.exec(source.text) ?? COMPUTES_KIND.exec(source.text));
  return match ? { file: source, start: match.index, end: match.index + match[0].trimEnd().length } : null;
});

const HOLDS_OBJECT = /apiVersion:[ \t]*["']?argoproj\.io\/v1alpha1["']?\s*\n[ \t]*kind:[ \t]*["']?Application(Set)?\b/;

/** Where a file of values holds a whole Application or ApplicationSet, for a template to print. */
export function objectInValues(file: TreeFile): Spot | undefined {
  const source = sourceOf(file);
  const match = HOLDS_OBJECT.exec(source.text);
  return match ? { file: source, start: match.index, end: match.index + match[0].length } : undefined;
}

const TEMPLATE = /^(charts\/[^/]+\/)*templates\//;

/** It only defines what other templates include. */
export const isPartialTemplate = (path: string): boolean => TEMPLATE.test(path) && baseName(path).startsWith('_');

export const isOfKnownChart = (path: string): boolean => isKnownChart(/^charts\/([^/]+)\//.exec(path)?.[1] ?? '');

export interface Template {
  readonly file: TreeFile;
  /** Where it declares the object. */
  readonly at: Spot;
  /** Helm always passes it on as it is, so it needs no helm. */
  readonly isPlain: boolean;
}

export const declaringTemplates = memoize(async (chart: Chart): Promise<Template[]> => {
  const files = await chartFiles(chart);
  const paths = [...files].filter(
    ([name]) => TEMPLATE.test(name) && !name.endsWith('NOTES.txt') && !isOfKnownChart(name),
  );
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
