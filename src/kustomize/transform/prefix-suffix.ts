import { groupOf } from '../../kube/object.ts';
import type { Node, Scalar } from '../../yaml/node.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import { type Step, update } from '../accumulator.ts';
import { originalIdOf, type Resource, rename, storePreviousId, withNotes } from '../resource.ts';
import { rewrite, wrongShape } from '../rewrite.ts';
import { overwrite, untagged } from '../scalars.ts';
import { editFields, type FieldSpec, fitsGvk, isForId } from './field-specs.ts';

const keepsItsName = (id: ObjectId): boolean =>
  id.kind === 'CustomResourceDefinition' ||
  id.kind === 'Namespace' ||
  (id.kind === 'APIService' && groupOf(id) === 'apiregistration.k8s.io');

export function addAffix(
  step: Step,
  side: 'prefixes' | 'suffixes',
  affix: Node | undefined,
  specs: readonly FieldSpec[],
): void {
  if (affix?.kind !== 'scalar' || affix.text === '') return;
  const extend = (text: string): string => (side === 'prefixes' ? affix.text + text : text + affix.text);
  const apply = (resource: Resource, spec: FieldSpec): Resource => {
    if (spec.path !== 'metadata/name') return addToField(step, resource, spec, affix, extend);
    const noted = withNotes(storePreviousId(resource), { [side]: [...(resource.notes[side] ?? []), affix.text] });
    return resource.id.name && fitsGvk(spec, resource.id) ? rename(noted, 'name', extend(resource.id.name)) : noted;
  };
  update(step.into, (resource) => {
    const original = originalIdOf(resource);
    return keepsItsName(original) ? resource : specs.filter((spec) => fitsGvk(spec, original)).reduce(apply, resource);
  });
}

function addToField(
  step: Step,
  resource: Resource,
  spec: FieldSpec,
  affix: Scalar,
  extend: (text: string) => string,
): Resource {
  if (!fitsGvk(spec, resource.id)) return resource;
  const set = (field: Node): Node => {
    if (field.kind !== 'scalar') throw wrongShape(field, spec.path, 'a string');
    return overwrite(field, untagged(field, extend(field.text)));
  };
  const change = (body: Node): Node => editFields(body, spec, { set, creation: { kind: 'scalar', at: affix } });
  return rewrite(step, resource, { at: affix, change, touchesId: isForId(spec) });
}
