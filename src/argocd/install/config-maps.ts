// The ConfigMaps that an install can see.

import { groupBy, unique } from '../../common/collections.ts';
import type { KubeObject } from '../../kube/object.ts';
import { get, getFields, getString, isText, type Node } from '../../yaml/node.ts';
import { formOf } from './stubs.ts';

/** An empty namespace is not known, and so may be any. */
export const mayBeSameNamespace = (a: string, b: string): boolean => !a || !b || a === b;

export const isConfigMap = (object: KubeObject, name: string): boolean =>
  object.id.kind === 'ConfigMap' && [object.id, ...(object.previousIds ?? [])].some((id) => id.name === name);

/** A stub is partial to a build, but has every key that matters here. */
export const isPatch = ({ isPartial, body }: KubeObject): boolean => isPartial === true && !formOf(body());

const isPluginFile = (value: Node): boolean =>
  isText(value)
    ? /^[{ ]*"?kind"?: *["']?ConfigManagementPlugin/m.test(value.value)
    : getString(value, 'kind') === 'ConfigManagementPlugin';

export const pluginFilesIn = ({ body }: KubeObject): Node[] =>
  [...getFields(body(), 'data').values()].filter(isPluginFile);

export interface ConfigMaps {
  /** The one that is applied with the install, or else the only one of that name in the repository. */
  find(name: string): KubeObject | undefined;
  has(name: string): boolean;
  /** Those that hold a plugin.yaml. */
  readonly withPlugins: readonly KubeObject[];
}

export function configMapsOf(group: readonly KubeObject[], all: readonly KubeObject[], namespace: string): ConfigMaps {
  const isNear = ({ id }: KubeObject): boolean =>
    id.kind === 'ConfigMap' && mayBeSameNamespace(namespace, id.namespace);
  const [own, nearby] = [group.filter(isNear), all.filter(isNear)];
  const named = (maps: readonly KubeObject[], name: string): KubeObject[] =>
    maps.filter((map) => isConfigMap(map, name) && getFields(get(map.body(), 'data')).size > 0);
  // A text search first, so that most ConfigMaps need not be parsed.
  const mayHoldPlugin = ({ at }: KubeObject): boolean => at.file.text.includes('ConfigManagementPlugin');
  return {
    find(name) {
      const [applied] = named(own, name);
      if (applied) return applied;
      const others = named(nearby, name);
      return groupBy(others, ({ at }) => `${at.file.path} ${at.start}`).size === 1 ? others[0] : undefined;
    },
    has: (name) => nearby.some((map) => isConfigMap(map, name)),
    withPlugins: unique([...own, ...nearby.filter(mayHoldPlugin)]).filter((map) => pluginFilesIn(map).length > 0),
  };
}
