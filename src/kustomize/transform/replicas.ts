import { didYouMean, nearest } from '../../common/suggest.ts';
import { getRaw, newScalar } from '../../yaml/edit.ts';
import { get, type Node } from '../../yaml/node.ts';
import { hasPlaceholder, unfilledPlaceholder } from '../../yaml/placeholder.ts';
import { addValueGap, knowsEveryName, type Step, update } from '../accumulator.ts';
import { allIdsOf } from '../resource.ts';
import { rewrite, wrongShape } from '../rewrite.ts';
import { type BuiltScalar, overwrite } from '../scalars.ts';
import { editEachField, type FieldSpec, fitsGvk } from './field-specs.ts';

export function setReplicas(step: Step, replica: Node, specs: readonly FieldSpec[]): void {
  const { into } = step;
  const name = getRaw(replica, 'name');
  const count = get(replica, 'count') ?? newScalar(replica, 0);
  const set = (field: Node): Node => {
    if (field.kind !== 'scalar') throw wrongShape(field, 'replicas', 'a number');
    if (count.kind !== 'scalar') return count;
    const number: BuiltScalar = { ...count, text: String(count.value), isQuoted: false };
    return overwrite(field, number);
  };
  let isFound = false;
  update(into, (resource) => {
    const ids = allIdsOf(resource).filter((id) => id.name === name);
    const named = specs.filter((spec) => ids.some((id) => fitsGvk(spec, id)));
    if (named.length === 0) return resource;
    isFound = true;
    const own = named.filter((spec) => fitsGvk(spec, resource.id));
    const change = (body: Node): Node => editEachField(body, own, { set, creation: { kind: 'scalar', at: count } });
    return rewrite(step, resource, { at: count, change });
  });
  if (isFound) return;
  const at = get(replica, 'name') ?? replica;
  if (!knowsEveryName(into) || hasPlaceholder(name) || at.kind === 'unknown') {
    addValueGap(into, at, at.kind === 'unknown' ? at.why : unfilledPlaceholder(name));
    return;
  }
  const workloads = into.resources.filter(
    (resource) => resource.at.file.origin.kind !== 'foreign' && specs.some((spec) => fitsGvk(spec, resource.id)),
  );
  const names = workloads.map(({ id }) => id.name);
  step.fail({
    kind: 'unmatched',
    at,
    message: `replicas names "${name}", which is no workload of the build`,
    help: `${didYouMean(nearest(name, names))}Kustomize would report: does not match a config with the following GVK`,
  });
}
