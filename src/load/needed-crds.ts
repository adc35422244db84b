// A change to a custom resource is checked against its CRD, so the unchanged chart that holds that is rendered too.

import type { Source } from '../argocd/application.ts';
import { memoize } from '../common/memo.ts';
import { isUnverified } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import { readChart } from '../helm/template.ts';
import { groupOf } from '../kube/object.ts';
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

/** Each object of these groups as text, together with what decides how it is judged, and its group. */
function objectsOf({ model, outputOf }: RenderedSide, groups: ReadonlySet<string>): Map<string, string> {
  const syncInputsOf = syncInputsIn(model);
  const textsIn = memoize(({ objects }: RenderOutput) =>
    objects
      .filter(({ id }) => groups.has(groupOf(id)))
      .map(({ id, body }) => [JSON.stringify(toData(body())), groupOf(id)] as const),
  );
  return new Map(
    model.sources.flatMap((source) => {
      const output = outputOf(source);
      return (output ? textsIn(output) : []).map(([text, group]) => [`${syncInputsOf(source.app)} ${text}`, group]);
    }),
  );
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
  const old = objectsOf(base, groups);
  const needed = new Set([...objectsOf(head, groups)].filter(([text]) => !old.has(text)).map(([, group]) => group));
  return ofApps.filter((_, index) => defined[index]?.some((group) => needed.has(group)));
}
