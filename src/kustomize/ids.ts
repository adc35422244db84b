// Patches and replacements may take an object's name away, or give it another's. Kustomize notices only at some steps.

import { objectKey } from '../kube/key.ts';
import { arrivalOf, type Step, update } from './accumulator.ts';
import { describeObject, isCertain, type Resource } from './resource.ts';

/** Reports and drops the later of two objects with one id. */
function dropDuplicates({ into, fail }: Step): void {
  const seen = new Map<string, Resource>();
  update(into, (resource) => {
    if (!isCertain(resource)) return resource;
    const key = objectKey(resource.id);
    const first = seen.get(key);
    seen.set(key, first ?? resource);
    if (!first) return resource;
    fail({
      kind: 'duplicate',
      at: arrivalOf(into, resource),
      message: `two objects end up as ${describeObject(resource)}`,
      help: 'Give each a name of its own. Kustomize would report: may not add resource with an already registered id',
      related: { at: first.at, message: 'the first of them' },
    });
    return undefined;
  });
}

/** For a step that puts the objects into a new list: the end of a component, and most strategic-merge patches. */
export function checkRenamed(step: Step): void {
  if (step.into.resources.some(({ notes }) => notes.isRenamedByEdit)) dropDuplicates(step);
}

export function checkIds(step: Step): void {
  dropDuplicates(step);
  for (const resource of step.into.resources.filter(isCertain)) {
    const { kind, name } = resource.id;
    if (kind && (name || kind.endsWith('List'))) continue;
    const field = kind ? 'metadata.name' : 'kind';
    step.fail({
      kind: 'invalid',
      at: arrivalOf(step.into, resource),
      message: `an edit leaves an object with no ${field}`,
      help: `Kustomize would report: missing ${field} in object`,
      related: { at: resource.at, message: 'the object' },
    });
  }
}
