// Applies a JSON patch to one object.

import type { Span } from '../../common/file.ts';
import { memoize } from '../../common/memo.ts';
import { get, getString, type Node } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import { markContentUnknown, type Step } from '../accumulator.ts';
import { OVERGROWN } from '../budget.ts';
import { type Resource, storePreviousId, withBody, withNotes } from '../resource.ts';
import { reportRefusal } from '../rewrite.ts';
import { throughJson } from '../scalars.ts';
import { withAnnotations, withOwnAnnotations, withStringPairs } from './build-metadata.ts';
import { applyJsonPatch, helpWithOperation, mayRename } from './json-patch.ts';
import type { PatchFormat } from './patch-file.ts';
import type { PatchEdit } from './patches.ts';

/** Overlays patch the same objects with the same patches. */
const asJson = memoize(throughJson);

export function jsonPatchOf(step: Step, at: Span, written: readonly Node[], format: PatchFormat): PatchEdit {
  const operations = written.map(asJson);
  const apply = (selected: Resource): Resource => {
    const resource = format === 'either' ? storePreviousId(selected) : selected;
    const body = resource.body();
    if (!body) return resource;
    step.into.budget.walk(body);
    step.into.budget.visit(operations.length);
    const before = withOwnAnnotations(step, resource, throughJson(body));
    const result = applyJsonPatch(before, operations);
    if (!('operation' in result)) {
      const patched = withBody(resource, withStringPairs(result, 'annotations'));
      return withNotes(patched, { isJsonPatched: true, hasLinks: false });
    }
    const { kind, operation } = result;
    if (kind === 'overgrown') return markContentUnknown(step.into, resource, operation, OVERGROWN);
    const [verb, path] = [getString(operation, 'op'), getString(operation, 'path')];
    const reason = {
      at: get(operation, 'path') ?? operation,
      describe: (object: string) => `"${verb}" of "${path}" does not apply to ${object}`,
      help: helpWithOperation(verb),
      isTemplated: hasPlaceholder(path) || (verb === 'test' && hasPlaceholder(getString(operation, 'value'))),
      // Kustomize 4 may give every object annotations.
      since: 'operation' in applyJsonPatch(withAnnotations(before), operations) ? undefined : '5.0.0',
    };
    return reportRefusal(step, resource, { at, touchesAll: true }, reason);
  };
  return { apply, mayRename: operations.some(mayRename) };
}
