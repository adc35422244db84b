import { unlessPlaceholder } from '../../placeholder.ts';
import { get, isNull, isText, itemsAt, type Node } from '../../yaml/node.ts';
import type { SourceSpec } from '../application.ts';

/** The keys that can hold an app's sources, strongest first. Argo CD ignores all but the first that is set. */
export function sourceKeysOf(spec: Node | undefined): string[] {
  const isSet = (key: string): boolean => {
    const node = get(spec, key);
    return node !== undefined && !(node.kind === 'list' && node.items.length === 0);
  };
  return ['sourceHydrator', 'sources', 'source'].filter(isSet);
}

export function sourceSpecsOf(spec: Node | undefined, key: string | undefined): SourceSpec[] {
  const node = key === 'sourceHydrator' ? get(spec, key, 'drySource') : key && get(spec, key);
  if (!node) return [];
  const nodes = key === 'sources' && node.kind === 'list' ? itemsAt(node) : [node];
  return nodes.filter((source) => !isNull(source)).map((source) => sourceSpecOf(source, key === 'sources'));
}

/** Empty strings count as absent, as they do in Go. */
export function fieldOf(node: Node | undefined, ...keys: readonly string[]): Node | undefined {
  const value = unlessPlaceholder(get(node, ...keys));
  return isText(value) && value.value === '' ? undefined : value;
}

const sourceSpecOf = (node: Node, isInList: boolean): SourceSpec => ({
  node,
  isInList,
  repoURL: fieldOf(node, 'repoURL'),
  targetRevision: fieldOf(node, 'targetRevision'),
  path: fieldOf(node, 'path'),
  chart: fieldOf(node, 'chart'),
  ref: fieldOf(node, 'ref'),
});
