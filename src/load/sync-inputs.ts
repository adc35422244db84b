// What decides how rendered objects are checked, though it does not change them. A change to it is worth a render.

import type { App } from '../argocd/application.ts';
import { KIND_LIST_KEYS } from '../argocd/project-kinds.ts';
import { groupBy, unique } from '../common/collections.ts';
import { byText, memoize } from '../common/memo.ts';
import { isUnverified } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import { isTemplate } from '../helm/files.ts';
import { readChart } from '../helm/template.ts';
import { getRaw, toData } from '../yaml/edit.ts';
import { get } from '../yaml/node.ts';
import { textOfFile } from '../yaml/read.ts';
import type { Model } from './model.ts';

/** An app's destination and its version, its sync options, and the kinds that its project permits. */
export function syncInputsIn({ declarations }: Model): (app: App) => string {
  const projects = groupBy(
    declarations.filter(({ kind }) => kind === 'AppProject'),
    ({ name }) => getRaw(name),
  );
  const listsOf = byText((name) =>
    JSON.stringify(projects.get(name)?.map(({ spec }) => KIND_LIST_KEYS.map((key) => toData(get(spec, key))))),
  );
  return ({ spec, kubeVersion }) => {
    const project = getRaw(spec, 'project');
    const own = [get(spec, 'destination'), get(spec, 'syncPolicy', 'syncOptions')].map(toData);
    return `${JSON.stringify([project, own, kubeVersion])} ${listsOf(project)}`;
  };
}

const hasNamespaceTemplate = memoize(async (chart: Chart): Promise<boolean> => {
  const files = await readChart(chart);
  if (isUnverified(files)) return false;
  return [...files].some(([path, file]) => isTemplate(path) && /kind: *["']?Namespace\b/.test(textOfFile(file).text));
});

const destinationNamespaces = memoize(({ apps }: Model): string =>
  unique(apps.map(({ spec }) => getRaw(spec, 'destination', 'namespace')))
    .sort()
    .join(),
);

/** A chart that makes namespaces may make the one that a change starts to deploy to. */
export const namespacesAskedOf = async (chart: Chart, model: Model): Promise<string> =>
  (await hasNamespaceTemplate(chart)) ? destinationNamespaces(model) : '';
