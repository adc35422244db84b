// Which kinds an AppProject lets its apps deploy (IsGroupKindNamePermitted).

import { compileGlob } from '../golang/glob.ts';
import { groupOf } from '../kube/object.ts';
import type { Scope } from '../kube/scope.ts';
import { getItems, getString, type Node } from '../yaml/node.ts';
import type { ObjectId } from '../yaml/object-id.ts';

export const KIND_LISTS = {
  cluster: { allow: 'clusterResourceWhitelist', deny: 'clusterResourceBlacklist' },
  namespaced: { allow: 'namespaceResourceWhitelist', deny: 'namespaceResourceBlacklist' },
} as const satisfies Record<Scope, { allow: string; deny: string }>;

export const KIND_LIST_KEYS: readonly string[] = Object.values(KIND_LISTS).flatMap(({ allow, deny }) => [allow, deny]);

/** The first entry of a list that names the object. `readsNames`: an entry's `name` narrows it, and is not ignored. */
export function entryFor(list: Node | undefined, id: ObjectId, readsNames: boolean): Node | undefined {
  return getItems(list).find((entry) => {
    const fits = (key: string, value: string): boolean => compileGlob(getString(entry, key), 'match')(value);
    const isNarrowed = readsNames && getString(entry, 'name') !== '';
    return fits('kind', id.kind) && fits('group', groupOf(id)) && (!isNarrowed || fits('name', id.name));
  });
}
