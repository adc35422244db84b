// An object on its way through a build. Its identity is always current; its body is patched only if someone asks for it.

import type { Spot } from '../common/file.ts';
import { lazy } from '../common/memo.ts';
import type { Doubt } from '../common/unverified.ts';
import { effectiveNamespace } from '../kube/key.ts';
import type { KubeObject } from '../kube/object.ts';
import type { ObjectId } from '../yaml/document.ts';
import { setIn, unknownAt } from '../yaml/edit.ts';
import { headOf } from '../yaml/head.ts';
import { get, type Node } from '../yaml/node.ts';
import { hasPlaceholder } from '../yaml/placeholder.ts';

export interface Resource extends KubeObject {
  /** What it was called before, oldest first. A patch may use any of these. */
  readonly formerHeads: readonly ObjectId[];
  /** Only a part of the real object: a patch of something that was not loaded, or a stand-in for it. */
  readonly isPartial: boolean;
  /** A step that is not modelled may have renamed or removed it. */
  readonly isUnsure: boolean;
  /** How many edits wait behind `body`. */
  readonly pending: number;
}

export const resourceOf = ({ head, at, body }: KubeObject, isPartial = false): Resource => ({
  head,
  at,
  body,
  formerHeads: [],
  isPartial,
  isUnsure: false,
  pending: 0,
});

// Keeps a long chain of waiting edits from overflowing the stack.
const MOST_PENDING = 500;

export function edit(resource: Resource, change: (body: Node) => Node, head = resource.head): Resource {
  const { at, isPartial, isUnsure, formerHeads } = resource;
  const body = lazy(() => {
    const before = resource.body();
    return before && change(before);
  });
  const pending = resource.pending < MOST_PENDING ? resource.pending + 1 : 0;
  if (pending === 0) body();
  return { head, at, body, formerHeads, isPartial, isUnsure, pending };
}

/** For an edit that may rename the object, and so cannot wait. */
export function editNow(resource: Resource, change: (body: Node) => Node): Resource {
  const before = resource.body();
  const body = before && change(before);
  const parts = [get(body, 'kind'), get(body, 'metadata', 'name'), get(body, 'metadata', 'namespace')];
  const edited = { ...resource, body: () => body, pending: 0 };
  return !body || parts.some((part) => part?.kind === 'unknown')
    ? { ...edited, isUnsure: true }
    : { ...edited, head: headOf(body) };
}

/** Notes the current name, as most steps that may rename do. Replacements and `patchesJson6902` do not. */
export function remember(resource: Resource): Resource {
  const { head, at, body, formerHeads, isPartial, isUnsure, pending } = resource;
  if (formerHeads.at(-1) === head) return resource;
  return { head, at, body, formerHeads: [...formerHeads, head], isPartial, isUnsure, pending };
}

export const isCertain = ({ isPartial, isUnsure }: Resource): boolean => !isPartial && !isUnsure;

/** Another tool may still give it any name. */
export const isTemplated = ({ name, namespace }: ObjectId): boolean =>
  hasPlaceholder(name) || hasPlaceholder(namespace);

/** Keeps the object's name, and makes unknown everything that it says. */
export function obscure(body: Node, at: Spot, doubt: Doubt): Node {
  const parts = ['spec', 'data', 'stringData'].filter((key) => key === 'spec' || get(body, key));
  return parts.reduce((node, key) => setIn(node, [key], unknownAt(at, doubt)), body);
}

/** Names an object for a message. Another repository's files are never quoted. */
export function describe({ head: { kind, name, namespace }, at }: Pick<KubeObject, 'head' | 'at'>): string {
  if (at.file.place.kind === 'foreign') return 'an object of another repository';
  return `${kind} "${name}"${namespace && ` in ${namespace}`}`;
}

export const headsOf = (resource: Resource): ObjectId[] => [...resource.formerHeads, resource.head];

/** Whether an untargeted patch or a generator with this head means this resource. */
export function answersTo(resource: Resource, wanted: ObjectId): boolean {
  const matches = (head: ObjectId): boolean =>
    head.name === wanted.name && head.kind === wanted.kind && effectiveNamespace(head) === effectiveNamespace(wanted);
  return (
    resource.head.apiVersion === wanted.apiVersion && (matches(resource.head) || resource.formerHeads.some(matches))
  );
}
