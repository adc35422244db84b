// Fields that a transformer is pointed at, but whose new value we do not compute.

import { LIMITS } from '../../common/limits.ts';
import { groupOf, versionOf } from '../../kube/object.ts';
import { compose, sequenceAt, unknownAt, withField } from '../../yaml/edit.ts';
import { fieldsAt, isTrue, itemsAt, type Node, stringAt, textsAt } from '../../yaml/node.ts';
import { type Accumulator, type FieldSpec, type Step, unmodelled, update } from '../accumulator.ts';
import { yamlOf } from '../kustomization.ts';
import { edit, type Resource } from '../resource.ts';

export function fitsFieldSpec(spec: Node, { head }: Resource): boolean {
  const fits = (key: string, value: string): boolean => ['', value].includes(stringAt(spec, key));
  return fits('kind', head.kind) && fits('group', groupOf(head)) && fits('version', versionOf(head));
}

function hide(node: Node, steps: readonly string[], spec: Node): Node {
  const unknown = (): Node =>
    unknownAt(spec, unmodelled(`a transformer is configured to change ${stringAt(spec, 'path')}`));
  const [step, ...rest] = steps;
  if (step === undefined) return unknown();
  if (node.kind === 'list')
    return sequenceAt(
      node,
      node.items.map((item) => hide(item, steps, spec)),
    );
  if (node.kind !== 'map') return node;
  const child = node.fields.get(step);
  if (child) return withField(node, step, hide(child, rest, spec));
  if (!isTrue(spec, 'create') || (stringAt(spec, 'path').includes('[]') && rest.length > 0)) return node;
  return withField(node, step, hide(compose(spec, {}), rest, spec));
}

export function hideFields(into: Accumulator, specs: readonly Node[]): void {
  for (const spec of specs) {
    const path = stringAt(spec, 'path');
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
  return textsAt(kustomization, 'configurations').flatMap((path) => {
    const config = yamlOf(step.entryAt(path))
      ?.documents.find(({ shape }) => shape === 'map')
      ?.node();
    return [...fieldsAt(config)].flatMap(([section, list]) => {
      const specs =
        section === 'nameReference' ? itemsAt(list).flatMap((target) => itemsAt(target, 'fieldSpecs')) : itemsAt(list);
      return specs.map((node) => ({ node, section }));
    });
  });
}
