// A Kubernetes object, whichever tool made it.

import type { Span } from '../common/file.ts';
import type { YamlDocument } from '../yaml/document.ts';
import { get, type Node } from '../yaml/node.ts';
import { type ObjectId, objectIdOf } from '../yaml/object-id.ts';

export interface KubeObject {
  readonly id: ObjectId;
  readonly at: Span;
  /** A tool's last steps, such as renaming it, are taken on first use. */
  readonly body: () => Node | undefined;
  /** It may lack fields that are supplied elsewhere: a patch of something that was not loaded, or a stub for it. */
  readonly isPartial?: boolean;
  /** A step that is not modelled may have renamed or removed it. */
  readonly isUnsure?: boolean;
  /** What it was called before a tool renamed it, oldest first. */
  readonly previousIds?: readonly ObjectId[];
}

export const objectOf = (node: Node): KubeObject => ({ id: objectIdOf(node), at: node, body: () => node });

/** The objects of a document, with a List's items in its place. */
export function objectsIn(document: YamlDocument): KubeObject[] {
  const items = document.hasItems ? get(document.node(), 'items') : undefined;
  if (items?.kind === 'list') return items.items.map(objectOf);
  return document.shape === 'map' ? [{ id: document.id, at: document.at, body: () => document.node() }] : [];
}

export const groupOf = ({ apiVersion }: ObjectId): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
export const versionOf = ({ apiVersion }: ObjectId): string => apiVersion.slice(apiVersion.indexOf('/') + 1);
