// A change to a custom resource is checked against its CRD, so the unchanged chart that holds that is rendered too.

import type { Source } from '../argocd/application.ts';
import { argoKindOf } from '../argocd/declaration.ts';
import { byText, memoize } from '../common/memo.ts';
import { isUnverified } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import { readChart } from '../helm/template.ts';
import { groupOf } from '../kube/object.ts';
import { BUILT_IN_KINDS } from '../kube/scope.ts';
import type { RenderOutput } from '../render/output.ts';
import { toData } from '../yaml/edit.ts';
import type { Model } from './model.ts';
import { syncInputsIn } from './sync-inputs.ts';
import type { Workload } from './workload.ts';

/** One side of a change, with what has been rendered of it so far. */
export interface RenderedSide {
  readonly model: Model;
  outputOf(source: Source): RenderOutput | undefined;
}

/** The API groups that a chart's files seem to define. One too many costs only a render. */
const groupsDefinedIn = memoize(async (chart: Chart): Promise<string[]> => {
  const files = await readChart(chart);
  if (isUnverified(files)) return [];
  const definitions = [...files.values()].filter(({ bytes }) => bytes.includes('CustomResourceDefinition'));
  return definitions.flatMap(({ bytes }) =>
    [...bytes.toString().matchAll(/^ {1,4}group: *["']?([\w-]+\.[\w.-]+)/gm)].map(([, group = '']) => group),
  );
});

/** Each object of the wanted groups as text, together with what decides how it is judged, and its group. */
function objectsOf({ model, outputOf }: RenderedSide, isWanted: (group: string) => boolean): Map<string, string> {
  const syncInputsOf = syncInputsIn(model);
  const textsIn = memoize(({ objects }: RenderOutput) =>
    objects
      .filter(({ id }) => isWanted(groupOf(id)) && !argoKindOf(id))
      .map(({ id, body }) => [JSON.stringify(toData(body())), groupOf(id)] as const),
  );
  return new Map(
    model.sources.flatMap((source) => {
      const output = outputOf(source);
      return (output ? textsIn(output) : []).map(([text, group]) => [`${syncInputsOf(source.app)} ${text}`, group]);
    }),
  );
}

/** Those of the wanted groups in which the head has an object that the base lacks. */
function changedGroups(head: RenderedSide, base: RenderedSide, isWanted: (group: string) => boolean): Set<string> {
  const old = objectsOf(base, isWanted);
  return new Set([...objectsOf(head, isWanted)].filter(([text]) => !old.has(text)).map(([, group]) => group));
}

/** Those of the unchanged workloads that may define the kind of an object which only the head has. */
export async function holdingNeededCrds(
  unchanged: readonly Workload[],
  head: RenderedSide,
  base: RenderedSide,
): Promise<Workload[]> {
  const ofApps = unchanged.filter(({ sources }) => sources.length > 0);
  const defined = await Promise.all(
    ofApps.map(async ({ charts = [] }) => (await Promise.all(charts.map(groupsDefinedIn))).flat()),
  );
  const groups = new Set(defined.flat());
  if (groups.size === 0) return [];
  const needed = changedGroups(head, base, (group) => groups.has(group));
  return ofApps.filter((_, index) => defined[index]?.some((group) => needed.has(group)));
}

/** `cert-manager` of `acme.cert-manager.io`. Kubernetes' own domains name no project, so there the word before counts. */
const projectOf = (group: string): string | undefined =>
  group
    .replace(/\.(x-)?k8s(?=\.io$)/, '')
    .split('.')
    .at(-2);

/** Those of the skipped downloads that may hold such a CRD. Nothing but their URLs and names can tell. */
export function downloadsOfNeededCrds(skipped: readonly string[], head: Model, base: Model): string[] {
  const downloadsOf = byText((group) => {
    const project = projectOf(group);
    return project ? skipped.filter((key) => key.includes(project)) : [];
  });
  const sideOf = (model: Model): RenderedSide => ({ model, outputOf: model.outputOf });
  const mayBeDownloaded = (group: string): boolean => !isBuiltInGroup(group) && downloadsOf(group).length > 0;
  return [...changedGroups(sideOf(head), sideOf(base), mayBeDownloaded)].flatMap(downloadsOf);
}

const isBuiltInGroup = (group: string): boolean => BUILT_IN_KINDS.some((kind) => kind.group === group);
