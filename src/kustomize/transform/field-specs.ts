// Fields that a transformer is pointed at, but whose new value we do not compute.

import { LIMITS } from '../../common/limits.ts';
import { groupOf, versionOf } from '../../kube/object.ts';
import { compose, newSequence, newUnknown, withField } from '../../yaml/edit.ts';
import { getFields, getItems, getString, getTexts, isTrue, type Node } from '../../yaml/node.ts';
import { type Accumulator, type FieldSpec, type Step, unmodelled, update } from '../accumulator.ts';
import { yamlOf } from '../kustomization.ts';
import { edit, type Resource } from '../resource.ts';

export function fitsFieldSpec(spec: Node, { id }: Resource): boolean {
  const fits = (key: string, value: string): boolean => ['', value].includes(getString(spec, key));
  return fits('kind', id.kind) && fits('group', groupOf(id)) && fits('version', versionOf(id));
}

function hide(node: Node, steps: readonly string[], spec: Node): Node {
  const unknown = (): Node =>
    newUnknown(spec, unmodelled(`a transformer is configured to change ${getString(spec, 'path')}`));
  const [step, ...rest] = steps;
  if (step === undefined) return unknown();
  if (node.kind === 'list')
    return newSequence(
      node,
      node.items.map((item) => hide(item, steps, spec)),
    );
  if (node.kind !== 'map') return node;
  const child = node.fields.get(step);
  if (child) return withField(node, step, hide(child, rest, spec));
  if (!isTrue(spec, 'create') || (getString(spec, 'path').includes('[]') && rest.length > 0)) return node;
  return withField(node, step, hide(compose(spec, {}), rest, spec));
}

export function hideFields(into: Accumulator, specs: readonly Node[]): void {
  for (const spec of specs) {
    const path = getString(spec, 'path');
    const steps = path
      .replaceAll('[]', '')
      .split(/(?<!\\)\//)
      .filter(Boolean)
      .map((step) => step.replaceAll('\\/', '/'));
    const renames = /^\/?metadata\/name(space)?$/.test(path);
    if (steps.length === 0 || steps.length > LIMITS.nesting) continue;
    update(into, (resource) => {
      if (!fitsFieldSpec(spec, resource)) return resource;
      return { ...edit(resource, (body) => hide(body, steps, spec)), isUnsure: resource.isUnsure || renames };
    });
  }
}

/** The field specs of a kustomization's `configurations`, which stay in force for its overlays. */
export function configuredFields(step: Step, kustomization: Node): FieldSpec[] {
  return getTexts(kustomization, 'configurations').flatMap((path) => {
    const config = yamlOf(step.entryAt(path))
      ?.documents.find(({ shape }) => shape === 'map')
      ?.node();
    return [...getFields(config)].flatMap(([section, list]) => {
      const specs =
        section === 'nameReference'
          ? getItems(list).flatMap((target) => getItems(target, 'fieldSpecs'))
          : getItems(list);
      return specs.map((node) => ({ node, section }));
    });
  });
}
