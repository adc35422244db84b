// An object on its way through a build. Its identity is always current; its body is patched only if someone asks for it.

import type { Span } from '../common/file.ts';
import { lazy } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { effectiveNamespace } from '../kube/key.ts';
import type { KubeObject } from '../kube/object.ts';
import { newUnknown, setIn } from '../yaml/edit.ts';
import { get, type Node } from '../yaml/node.ts';
import { type ObjectId, objectIdOf } from '../yaml/object-id.ts';
import { hasPlaceholder } from '../yaml/placeholder.ts';

export interface Resource extends KubeObject {
  /** A patch may name it by any of these. */
  readonly previousIds: readonly ObjectId[];
  readonly isPartial: boolean;
  /** A step that is not modelled may have renamed or removed it. */
  readonly isUnsure: boolean;
  /** How many edits wait behind `body`. */
  readonly pending: number;
}

export const resourceOf = ({ id, at, body }: KubeObject, isPartial = false): Resource => ({
  id,
  at,
  body,
  previousIds: [],
  isPartial,
  isUnsure: false,
  pending: 0,
});

// Keeps a long chain of waiting edits from overflowing the stack.
const MOST_PENDING = 500;

export function edit(resource: Resource, change: (body: Node) => Node, id = resource.id): Resource {
  const { at, isPartial, isUnsure, previousIds } = resource;
  const body = lazy(() => {
    const before = resource.body();
    return before && change(before);
  });
  const pending = resource.pending < MOST_PENDING ? resource.pending + 1 : 0;
  if (pending === 0) body();
  return { id, at, body, previousIds, isPartial, isUnsure, pending };
}

/** For an edit that may rename the object, and so cannot wait. */
export function editNow(resource: Resource, change: (body: Node) => Node): Resource {
  const before = resource.body();
  const body = before && change(before);
  const parts = [get(body, 'kind'), get(body, 'metadata', 'name'), get(body, 'metadata', 'namespace')];
  const edited = { ...resource, body: () => body, pending: 0 };
  return !body || parts.some((part) => part?.kind === 'unknown')
    ? { ...edited, isUnsure: true }
    : { ...edited, id: objectIdOf(body) };
}

/** Notes the current name, as most steps that may rename do. Replacements and `patchesJson6902` do not. */
export function storePreviousId(resource: Resource): Resource {
  const { id, at, body, previousIds, isPartial, isUnsure, pending } = resource;
  if (previousIds.at(-1) === id) return resource;
  return { id, at, body, previousIds: [...previousIds, id], isPartial, isUnsure, pending };
}

export const isCertain = ({ isPartial, isUnsure }: Resource): boolean => !isPartial && !isUnsure;

/** Another tool may still give it any name. */
export const isTemplated = ({ name, namespace }: ObjectId): boolean =>
  hasPlaceholder(name) || hasPlaceholder(namespace);

/** Keeps the object's name, and makes unknown everything that it says. */
export function withUnknownContent(body: Node, at: Span, why: UnverifiedReason): Node {
  const parts = ['spec', 'data', 'stringData'].filter((key) => key === 'spec' || get(body, key));
  return parts.reduce((node, key) => setIn(node, [key], newUnknown(at, why)), body);
}

/** Names an object for a message. Another repository's files are never quoted. */
export function describeObject({ id: { kind, name, namespace }, at }: Pick<KubeObject, 'id' | 'at'>): string {
  if (at.file.origin.kind === 'foreign') return 'an object of another repository';
  return `${kind} "${name}"${namespace && ` in ${namespace}`}`;
}

export const allIdsOf = (resource: Resource): ObjectId[] => [...resource.previousIds, resource.id];

/** Whether an untargeted patch or a generator with this id means this resource. */
export function answersTo(resource: Resource, wanted: ObjectId): boolean {
  const matches = (id: ObjectId): boolean =>
    id.name === wanted.name && id.kind === wanted.kind && effectiveNamespace(id) === effectiveNamespace(wanted);
  return resource.id.apiVersion === wanted.apiVersion && (matches(resource.id) || resource.previousIds.some(matches));
}
