// A custom resource is checked together with its CRD and its webhooks. A change to one of them renders the unchanged
// charts that hold the others.

import type { Source } from '../argocd/application.ts';
import { argoKindOf } from '../argocd/declaration.ts';
import { groupBy, unique } from '../common/collections.ts';
import { byText, cached, memoize } from '../common/memo.ts';
import { groupDefinedBy, projectOf } from '../kube/crd.ts';
import { objectKey } from '../kube/key.ts';
import { groupOf, type KubeObject } from '../kube/object.ts';
import { BUILT_IN_KINDS, isCrd } from '../kube/scope.ts';
import type { RenderOutput } from '../render/output.ts';
import { isSameData } from '../yaml/edit.ts';
import { get, type Node } from '../yaml/node.ts';
import type { GroupSigns } from './group-signs.ts';
import type { Model } from './model.ts';
import { syncInputsIn } from './sync-inputs.ts';
import type { Workload } from './workload.ts';

/** One side of a change, with what has been rendered of it so far. */
export interface RenderedSide {
  readonly model: Model;
  outputOf(source: Source): RenderOutput | undefined;
}

const BUILT_IN_GROUPS: ReadonlySet<string> = new Set(BUILT_IN_KINDS.map(({ group }) => group));

/** The custom resources of the wanted groups, by their key and by what decides how they are checked. */
function objectsOf({ model, outputOf }: RenderedSide, isWanted: (group: string) => boolean): Map<string, KubeObject[]> {
  const syncInputsOf = syncInputsIn(model);
  const wantedIn = memoize(({ objects }: RenderOutput) =>
    objects.filter(({ id }) => !BUILT_IN_GROUPS.has(groupOf(id)) && !argoKindOf(id) && isWanted(groupOf(id))),
  );
  const found = new Map<string, KubeObject[]>();
  for (const source of model.sources) {
    const output = outputOf(source);
    const objects = output ? wantedIn(output) : [];
    if (objects.length === 0) continue;
    const syncInputs = syncInputsOf(source.app);
    for (const object of objects) cached(found, `${objectKey(object.id)} ${syncInputs}`, () => []).push(object);
  }
  return found;
}

/** Those of the wanted groups in which the head has an object that the base lacks. */
function changedGroups(head: RenderedSide, base: RenderedSide, isWanted: (group: string) => boolean): string[] {
  const onBase = objectsOf(base, isWanted);
  const added = [...objectsOf(head, isWanted)].flatMap(([key, objects]) => {
    const namesakes = new Set(onBase.get(key)?.map(({ body }) => body()));
    const isOld = ({ body }: KubeObject): boolean =>
      namesakes.has(body()) || [...namesakes].some((old) => isSameData(old, body()));
    return objects.filter((object) => !isOld(object));
  });
  return unique(added.map(({ id }) => groupOf(id)));
}

function crdsOf({ model, outputOf }: RenderedSide): KubeObject[] {
  const outputs = new Set(model.sources.map(outputOf));
  return [...outputs].flatMap((output) => output?.objects.filter(({ id }) => isCrd(id)) ?? []);
}

const versionsOf = ({ body }: KubeObject): Node | undefined => get(body(), 'spec', 'versions');

/** The groups in which the head has a CRD that the base lacks, or has with other versions or schemas. */
function redefinedGroups(head: RenderedSide, base: RenderedSide): string[] {
  const onBase = groupBy(crdsOf(base), ({ id }) => id.name);
  const isOld = (crd: KubeObject): boolean => {
    const namesakes = onBase.get(crd.id.name) ?? [];
    // A CRD is large, and the sides share the nodes of a file that is not edited.
    if (namesakes.some((old) => old.body === crd.body)) return true;
    return namesakes.some((old) => isSameData(versionsOf(old), versionsOf(crd)));
  };
  const changed = crdsOf(head).filter((crd) => !isOld(crd));
  return unique(changed.map(({ id }) => groupDefinedBy(id)));
}

/** Those of the unchanged workloads that may define or mutate a changed object, or hold an object of a changed CRD. */
export function holdingNeededCrds(
  unchanged: readonly Workload[],
  signs: ReadonlyMap<Source, GroupSigns>,
  head: RenderedSide,
  base: RenderedSide,
): Workload[] {
  if (signs.size === 0) return [];
  const isGoverned = byText((group) => [...signs.values()].some(({ mayGovern }) => mayGovern(group)));
  const redefined = redefinedGroups(head, base);
  const needed = [...changedGroups(head, base, isGoverned), ...redefined];
  const isNeeded = (source: Source): boolean => {
    const own = signs.get(source);
    return own !== undefined && (needed.some(own.mayGovern) || redefined.some(own.mayUse));
  };
  return unchanged.filter(({ sources }) => sources.some(isNeeded));
}

/** Those of the skipped downloads that may hold the CRD of a changed object. Nothing but their URLs and names can tell. */
export function downloadsOfNeededCrds(skipped: readonly string[], head: Model, base: Model): string[] {
  const downloadsOf = byText((group) => {
    const project = projectOf(group);
    return project ? skipped.filter((key) => key.includes(project)) : [];
  });
  const sideOf = (model: Model): RenderedSide => ({ model, outputOf: model.outputOf });
  return changedGroups(sideOf(head), sideOf(base), (group) => downloadsOf(group).length > 0).flatMap(downloadsOf);
}
