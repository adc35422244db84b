// The kinds that an install leaves out of every app: `resource.exclusions` and `resource.inclusions` in argocd-cm.

import { compileGlob } from '../../golang/glob.ts';
import { groupOf, type KubeObject } from '../../kube/object.ts';
import { get, getItems, getString, getTexts, isText, type Node } from '../../yaml/node.ts';
import type { ObjectId } from '../../yaml/object-id.ts';
import { parseEmbedded } from '../../yaml/read.ts';
import type { Install } from './install.ts';

/** Undefined where the setting is there, but cannot be read. */
function filtersOf({ settings }: Install, key: string): readonly Node[] | undefined {
  const setting = get(settings, key);
  if (!setting || setting.kind === 'list') return getItems(setting);
  const [document] = isText(setting) ? parseEmbedded(setting).documents : [];
  return document && !document.problem ? getItems(document.node()) : undefined;
}

/** An empty list matches everything. Groups are globs, but a kind is only itself or `*`. */
function namesKind(filter: Node, id: ObjectId): boolean {
  const [groups, kinds] = [getTexts(filter, 'apiGroups'), getTexts(filter, 'kinds')];
  const hasGroup = groups.length === 0 || groups.some(({ value }) => compileGlob(value, 'gobwas')(groupOf(id)));
  return hasGroup && (kinds.length === 0 || kinds.some(({ value }) => value === '*' || value === id.kind));
}

/** Whether its settings, as far as they are shown, may keep such an object from being applied to some cluster. */
export function mayExclude(install: Install, id: ObjectId): boolean {
  const [exclusions, inclusions] = [
    filtersOf(install, 'resource.exclusions'),
    filtersOf(install, 'resource.inclusions'),
  ];
  if (!exclusions || !inclusions) return true;
  const isIncluded = inclusions.length === 0 || inclusions.some((filter) => namesKind(filter, id));
  return !isIncluded || exclusions.some((filter) => namesKind(filter, id));
}

/** Whether Argo CD hands an object of an app to the API server, under each of these installs. */
export const isApplied = ({ id, body }: KubeObject, installs: readonly Install[]): boolean =>
  getString(body(), 'metadata', 'annotations', 'argocd.argoproj.io/hook') !== 'Skip' &&
  !installs.some((install) => mayExclude(install, id));
