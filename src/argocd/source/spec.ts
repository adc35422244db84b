import { newUnknown } from '../../yaml/edit.ts';
import { get, getFields, getItems, getString, isNull, isText, type Node } from '../../yaml/node.ts';
import { expressionAt, unfilledPlaceholder, unlessPlaceholder } from '../../yaml/placeholder.ts';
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
  const nodes = key === 'sources' && node.kind === 'list' ? getItems(node) : [node];
  const refs = nodes.map((source) => getString(source, 'ref'));
  return nodes.filter((source) => !isNull(source)).map((source) => sourceSpecOf(source, key === 'sources', refs));
}

/** Empty strings count as absent, as they do in Go. */
export function fieldOf(node: Node | undefined, ...keys: readonly string[]): Node | undefined {
  const value = unlessPlaceholder(get(node, ...keys));
  return isText(value) && value.value === '' ? undefined : value;
}

/** In these fields Argo CD expands nothing, so even a lower-case `$name` is another tool's, unless it is a ref's name. */
function locationOf(source: Node, key: string, refs: readonly string[]): Node | undefined {
  const value = fieldOf(source, key);
  if (!isText(value)) {
    const written = getFields(source).get(key);
    const expression = expressionAt(written);
    return written && expression ? newUnknown(written, unfilledPlaceholder(expression)) : value;
  }
  const variable = /\$([A-Za-z][\w-]*)/.exec(value.value)?.[1];
  return variable && !refs.includes(variable) ? newUnknown(value, unfilledPlaceholder(value.value)) : value;
}

const sourceSpecOf = (node: Node, isInList: boolean, refs: readonly string[]): SourceSpec => ({
  node,
  isInList,
  repoURL: locationOf(node, 'repoURL', refs),
  targetRevision: locationOf(node, 'targetRevision', refs),
  path: locationOf(node, 'path', refs),
  chart: fieldOf(node, 'chart'),
  ref: fieldOf(node, 'ref'),
});

/** An entry of `sources` that only lends its files to others. Argo CD reads none of its settings. */
export const rendersNothing = ({ isInList, path, chart }: SourceSpec): boolean => isInList && !path && !chart;
