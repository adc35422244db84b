// The API versions and kinds that Kubernetes never served, and the built-in ones that they were meant to be.

import { nearest } from '../common/suggest.ts';
import type { ObjectId } from '../yaml/object-id.ts';
import { groupOf, versionOf } from './object.ts';
import { currentVersionOf } from './removed.ts';
import { builtInKinds } from './schema/built-in.ts';

export interface Misspelling {
  readonly field: 'apiVersion' | 'kind';
  readonly meant: string;
}

/**
 * For a type that is not built in: the built-in one that it was meant to be, if no cluster can serve it.
 * A CRD's group must have a dot, and an alpha or beta version may be one that is off by default.
 */
export function misspellingIn(id: ObjectId): Misspelling | undefined {
  if (groupOf(id).includes('.') || /^v\d+(alpha|beta)\d+$/.test(versionOf(id)) || id.apiVersion === '')
    return undefined;
  const version = currentVersionOf(id.kind);
  if (version) return { field: 'apiVersion', meant: version };
  const siblings = builtInKinds().flatMap(([apiVersion, kind]) => (apiVersion === id.apiVersion ? [kind] : []));
  const kind = nearest(id.kind, siblings);
  return kind === undefined ? undefined : { field: 'kind', meant: kind };
}
