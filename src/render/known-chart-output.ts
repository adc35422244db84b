// The output of a known chart, named by a source or as a dependency of a chart in git.

import { argoKindOf } from '../argocd/declaration.ts';
import { isPresent } from '../common/collections.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import { keyOfDependency } from '../helm/chart.ts';
import type { Release } from '../helm/values.ts';
import { objectOf } from '../kube/object.ts';
import { baseName } from '../tree/paths.ts';
import { compose, getRaw, mergePatch, newText, toData } from '../yaml/edit.ts';
import { get, getItems, getString, type Node } from '../yaml/node.ts';
import type { ChartInput, KnownChartInput } from './input.ts';
import { isKnownDependency, type KnownChart, knownChartObjects } from './known-charts.ts';
import { appGap, type RenderOutput } from './output.ts';
import { valuesOf } from './releases.ts';

export function renderKnownChart({ name: at, version, release, areValuesGuessed }: KnownChartInput): RenderOutput {
  const name = baseName(getRaw(at));
  const values = valuesOf(undefined, release, at);
  const output = outputOf({ name, at, version, values, namespace: namespaceOf(release, at) }, areValuesGuessed);
  // With unknown values argocd-apps yields an unknown app, which stands for the hidden ones.
  const hidesApps = isUnverified(release) && name !== 'argocd-apps';
  return hidesApps ? { ...output, gaps: [appGap(at, release)] } : output;
}

/** `values` are those of the whole release. */
export function renderKnownDependencies(input: ChartInput, values: Node | undefined): RenderOutput[] {
  const { chart, release, areValuesGuessed } = input;
  return chart.dependencies.flatMap((dependency) => {
    const { node, name } = dependency;
    if (!isKnownDependency(dependency)) return [];
    const key = keyOfDependency(dependency);
    // Helm hands a chart's `global` values down to its dependencies.
    const global = compose(node, { global: get(values, 'global') });
    const own = mergePatch(get(values, key), global);
    if (!isEnabled(node, mergePatch(values, compose(node, { [key]: own })))) return [];
    const known = { name, at: node, version: get(node, 'version'), values: own, namespace: namespaceOf(release, node) };
    return outputOf(known, areValuesGuessed);
  });
}

/**
 * As Helm's processDependencyConditions and processDependencyTags: the first condition that is a boolean decides.
 * Without one, the dependency is off if some of its tags are false and none is true.
 */
function isEnabled(dependency: Node, values: Node | undefined): boolean {
  const booleanAt = (keys: readonly string[]): boolean | undefined => {
    const node = get(values, ...keys);
    return node?.kind === 'scalar' && typeof node.value === 'boolean' ? node.value : undefined;
  };
  const conditions = getString(dependency, 'condition').trim().split(',');
  const byCondition = conditions.map((path) => booleanAt(path.split('.'))).find(isPresent);
  if (byCondition !== undefined) return byCondition;
  const tags = getItems(dependency, 'tags').map((tag) => booleanAt(['tags', String(toData(tag))]));
  return tags.includes(true) || !tags.includes(false);
}

function outputOf(chart: KnownChart, areValuesGuessed: boolean): RenderOutput {
  const why: UnverifiedReason = { reason: 'chart-registry', message: `${chart.name} is read only from its values` };
  // A field that a guess left empty may well be set in the real values.
  const objects = knownChartObjects(chart)
    .map(objectOf)
    .map((object) => (areValuesGuessed && argoKindOf(object.id) ? { ...object, isPartial: true } : object));
  return { objects, gaps: [{ at: chart.at, why }], faults: [] };
}

const namespaceOf = (release: Release | UnverifiedReason, at: Node): Node | undefined =>
  isUnverified(release) || !release.namespace ? undefined : newText(at, release.namespace);
