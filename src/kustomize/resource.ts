// An object on its way through a build. An edit that can fail is made at once; a rename waits until the body is read.

import type { Span } from '../common/file.ts';
import { lazy } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { effectiveNamespace } from '../kube/key.ts';
import type { KubeObject } from '../kube/object.ts';
import { getRaw, newMapping, newText, newUnknown, withField, withText } from '../yaml/edit.ts';
import { get, getFields, type Node } from '../yaml/node.ts';
import { type ObjectId, objectIdOf } from '../yaml/object-id.ts';
import { hasPlaceholder } from '../yaml/placeholder.ts';

export interface Resource extends KubeObject {
  /** The body before `renames`. Overlays that only rename an object share this. */
  readonly content: () => Node | undefined;
  readonly renames: Renames | undefined;
  /** A patch may name it by any of these. */
  readonly previousIds: readonly ObjectId[];
  readonly isPartial: boolean;
  /** A step that is not modelled may have renamed or removed it. */
  readonly isUnsure: boolean;
  readonly notes: Notes;
}

/** A text takes the place of the old value, on that value's line. */
type Renames = Readonly<Partial<Record<'name' | 'namespace', Node | string>>>;

/** What few steps change. Kustomize keeps most of this in annotations of its own. */
export interface Notes {
  readonly madeBy?: 'generator' | 'chart';
  /** It came from a chart, so `namespace` left it where it was. */
  readonly isUnmoved?: boolean;
  readonly needsHash?: boolean;
  readonly prefixes?: readonly string[];
  readonly suffixes?: readonly string[];
  /** The `vars` that take their value from it. */
  readonly varNames?: readonly string[];
  /** A step could not be followed on it, so nothing is blamed on its content. */
  readonly isOpaque?: boolean;
  readonly isJsonPatched?: boolean;
  readonly isRenamedByEdit?: boolean;
  /** It may hold linked or mistyped values. See scalars.ts. */
  readonly hasLinks?: boolean;
  readonly hasMistyped?: boolean;
}

const NO_NOTES: Notes = {};
const NO_IDS: readonly ObjectId[] = [];

export const resourceOf = ({ id, at, body }: KubeObject, isPartial = false, notes = NO_NOTES): Resource => ({
  id,
  at,
  body,
  content: body,
  renames: undefined,
  previousIds: NO_IDS,
  isPartial,
  isUnsure: false,
  notes,
});

export const withNotes = (resource: Resource, notes: Notes): Resource => ({
  ...resource,
  notes: { ...resource.notes, ...notes },
});

function renamedBody(content: () => Node | undefined, renames: Renames | undefined): () => Node | undefined {
  if (!renames) return content;
  return lazy(() => {
    const body = content();
    const metadata = get(body, 'metadata');
    if (body?.kind !== 'map' || metadata?.kind !== 'map') return body;
    const fields = new Map(metadata.fields);
    for (const [key, value] of Object.entries(renames)) {
      const old = fields.get(key) ?? metadata;
      if (typeof value !== 'string') fields.set(key, value);
      else if (old.kind !== 'unknown')
        fields.set(key, old.kind === 'scalar' ? withText(old, value) : newText(old, value));
    }
    return withField(body, 'metadata', newMapping(metadata, fields));
  });
}

/** An unknown value leaves the id as it was. */
export function rename(resource: Resource, key: keyof Renames, value: Node | string): Resource {
  const renames = { ...resource.renames, [key]: value };
  const text = typeof value === 'string' ? value : getRaw(value);
  const id = text ? { ...resource.id, [key]: text } : resource.id;
  return { ...resource, id, renames, body: renamedBody(resource.content, renames) };
}

/** For an edit that leaves the object's id alone. */
export function withContent(resource: Resource, node: Node): Resource {
  const content = (): Node => node;
  return { ...resource, content, body: renamedBody(content, resource.renames) };
}

/** For an edit that may rename the object. */
export function withBody(resource: Resource, node: Node): Resource {
  const body = (): Node => node;
  const parts = [get(node, 'kind'), get(node, 'metadata', 'name'), get(node, 'metadata', 'namespace')];
  const isIdUnknown = parts.some((part) => part?.kind === 'unknown');
  const written = isIdUnknown ? resource.id : objectIdOf(node);
  const id = isSameId(written, resource.id) ? resource.id : written;
  const isUnsure = resource.isUnsure || isIdUnknown;
  const edited = { ...resource, id, body, content: body, renames: undefined, isUnsure };
  return id === resource.id ? edited : withNotes(edited, { isRenamedByEdit: true });
}

const isSameId = (a: ObjectId, b: ObjectId): boolean =>
  a.name === b.name && a.namespace === b.namespace && a.kind === b.kind && a.apiVersion === b.apiVersion;

/** Notes the current name, as most steps that may rename do. Replacements and `patchesJson6902` do not. */
export function storePreviousId(resource: Resource): Resource {
  const { id, previousIds } = resource;
  return previousIds.at(-1) === id ? resource : { ...resource, previousIds: previousIds.concat(id) };
}

export const isCertain = ({ isPartial, isUnsure }: Resource): boolean => !isPartial && !isUnsure;

/** Another tool may still give it any name. */
export const isTemplated = ({ name, namespace }: ObjectId): boolean =>
  hasPlaceholder(name) || hasPlaceholder(namespace);

/** A field with a slash is no part of the object: it marks a stub. */
const isContentField = (key: string): boolean => !/^(apiVersion|kind|metadata)$|\//.test(key);

/** Keeps the object's metadata, and makes unknown everything that it says. */
export function withUnknownContent(resource: Resource, at: Span, why: UnverifiedReason): Resource {
  const content = lazy(() => {
    const before = resource.content();
    const fields = new Map(getFields(before));
    for (const key of ['spec', ...fields.keys()].filter(isContentField)) fields.set(key, newUnknown(at, why));
    return before && newMapping(before, fields);
  });
  // A second time would say nothing new, and a long chain of them would overflow the stack.
  if (resource.notes.isOpaque) content();
  const body = renamedBody(content, resource.renames);
  return withNotes({ ...resource, content, body }, { isOpaque: true });
}

/** Names an object for a message. Another repository's files are never quoted. */
export function describeObject({ id: { kind, name, namespace }, at }: Pick<KubeObject, 'id' | 'at'>): string {
  if (at.file.origin.kind === 'foreign') return 'an object of another repository';
  return `${kind} "${name}"${namespace && ` in ${namespace}`}`;
}

/** Kustomize remembers the kind, name and namespace of an earlier id, and takes the apiVersion from the current one. */
export function previousIdsOf({ id: { apiVersion }, previousIds }: Resource): readonly ObjectId[] {
  const isCurrent = previousIds.every((id) => id.apiVersion === apiVersion);
  return isCurrent ? previousIds : previousIds.map((id) => ({ ...id, apiVersion }));
}

export const originalIdOf = (resource: Resource): ObjectId => previousIdsOf(resource)[0] ?? resource.id;

export const allIdsOf = (resource: Resource): ObjectId[] => [...previousIdsOf(resource), resource.id];

/** Whether an untargeted patch or a generator with this id means this resource. */
export function answersTo(resource: Resource, wanted: ObjectId): boolean {
  const matches = (id: ObjectId): boolean =>
    id.name === wanted.name && id.kind === wanted.kind && effectiveNamespace(id) === effectiveNamespace(wanted);
  return resource.id.apiVersion === wanted.apiVersion && (matches(resource.id) || resource.previousIds.some(matches));
}
