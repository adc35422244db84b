// The last steps, which kustomize takes only for the kustomization that it is asked to build, and not for its bases.

import type { FileText } from '../common/file.ts';
import { lazy, memoize } from '../common/memo.ts';
import { objectKey } from '../kube/key.ts';
import { getRaw, walk } from '../yaml/edit.ts';
import { get, getFields, type Node } from '../yaml/node.ts';
import { arrivalOf, type Step, update } from './accumulator.ts';
import { describeObject, isCertain, type Resource } from './resource.ts';
import { type BuiltScalar, mapScalars, printed } from './scalars.ts';
import { applyBuildMetadata, unprintedAnnotationsOf, withStringPairs } from './transform/build-metadata.ts';
import { addHashes } from './transform/hash.ts';
import { fixNameReferences } from './transform/name-references.ts';
import { applySortOrder } from './transform/sort-order.ts';
import { resolveVars } from './transform/vars.ts';

export function finish(step: Step): void {
  const { into, kustomization } = step;
  addHashes(step);
  fixNameReferences(step);
  resolveVars(step);
  update(into, (resource) => (isLocalConfig(resource) ? undefined : resource));
  checkIds(step);
  applySortOrder(step, get(kustomization.file?.node, 'sortOptions'));
  applyBuildMetadata(step);

  const isUnprinted = unprintedAnnotationsOf(kustomization);
  const print = (body: Node | undefined): Node | undefined =>
    body && mapScalars(withStringPairs(body, 'annotations', isUnprinted), printed);
  into.resources = into.resources.map((resource) => ({ ...resource, body: lazy(() => print(resource.body())) }));
  for (const { notes, body } of into.resources) {
    for (const node of notes.hasMistyped && !notes.isOpaque ? walk(body()) : []) {
      const { mistyped } = node as BuiltScalar;
      if (mistyped) step.fail(mistyped);
    }
  }
}

const LOCAL_CONFIG = 'config.kubernetes.io/local-config';

/** Looking for the word spares most objects a parse. */
const mentionsLocalConfig = memoize(({ text }: FileText): boolean => text.includes('local-config'));

function isLocalConfig({ isAsWritten, at, content }: Resource): boolean {
  if (isAsWritten && !mentionsLocalConfig(at.file)) return false;
  const mark = getFields(content(), 'metadata', 'annotations').get(LOCAL_CONFIG);
  return mark?.kind === 'scalar' && getRaw(mark) !== 'false';
}

/** Patches and replacements may take an object's name away, or give it another's. */
function checkIds({ into, fail }: Step): void {
  const seen = new Map<string, Resource>();
  for (const resource of into.resources.filter(isCertain)) {
    const { id } = resource;
    const key = objectKey(id);
    const first = seen.get(key);
    seen.set(key, resource);
    if (!id.kind || (!id.name && !id.kind.endsWith('List'))) {
      const field = id.kind ? 'metadata.name' : 'kind';
      const help = `Kustomize would report: missing ${field} in object`;
      const related = { at: resource.at, message: 'the object' };
      fail({
        kind: 'invalid',
        at: arrivalOf(into, resource),
        message: `an edit leaves an object with no ${field}`,
        help,
        related,
      });
    } else if (first) {
      fail({
        kind: 'duplicate',
        at: arrivalOf(into, resource),
        message: `two objects end up as ${describeObject(resource)}`,
        help: 'Give each a name of its own. Kustomize would report: may not add resource with an already registered id',
        related: { at: first.at, message: 'the first of them' },
      });
    }
  }
}
