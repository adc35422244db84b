// The last steps, which kustomize takes only for the kustomization that it is asked to build, and not for its bases.

import { lazy } from '../common/memo.ts';
import { getRaw, walk } from '../yaml/edit.ts';
import { get, getFields, type Node } from '../yaml/node.ts';
import { type Step, update } from './accumulator.ts';
import { checkIds } from './ids.ts';
import type { Resource } from './resource.ts';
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

function isLocalConfig({ content }: Resource): boolean {
  const mark = getFields(content(), 'metadata', 'annotations').get(LOCAL_CONFIG);
  return mark?.kind === 'scalar' && getRaw(mark) !== 'false';
}
