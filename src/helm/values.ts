import { isPresent } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { getRaw, mergePatch, setIn, toData, withField, withText } from '../yaml/edit.ts';
import { get, getFields, type Node, type Scalar } from '../yaml/node.ts';
import { hasPlaceholder, unfilledPlaceholder } from '../yaml/placeholder.ts';
import { plainScalar } from '../yaml/plain.ts';
import { firstNode } from '../yaml/read.ts';

/** Helm applies them in this order, however they are given. */
const FLAGS = ['set', 'set-string', 'set-file'] as const;

export interface HelmParameter {
  readonly name: string;
  readonly value: Scalar;
  readonly flag: (typeof FLAGS)[number];
}

/** A file of values, or values that are written inline. */
export type ValueLayer = TreeFile | Node;

/** What a chart is rendered with. */
export interface Release {
  readonly name: string;
  readonly namespace: string;
  /** Nothing here says where it is installed. */
  readonly isNamespaceUnknown?: boolean;
  /** Weakest first. The parameters beat them all. */
  readonly layers: readonly ValueLayer[];
  readonly parameters: readonly HelmParameter[];
  /** What the cluster offers, where that is stated. */
  readonly kubeVersion?: string | undefined;
  readonly apiVersions?: readonly string[] | undefined;
  readonly flags?: readonly ('--include-crds' | '--skip-tests' | '--no-hooks')[];
  readonly skipsSchema?: boolean;
  /** Kustomize reads what is printed, and is stricter than Argo CD. */
  readonly isForKustomize?: boolean;
}

export const isFile = (layer: ValueLayer): layer is TreeFile => 'bytes' in layer;

export const filesOfRelease = ({ layers }: Release): TreeFile[] => layers.filter(isFile);

export const nodeOfLayer = (layer: ValueLayer): Node | undefined => (isFile(layer) ? firstNode(layer) : layer);

/** As Helm is handed it. */
export const contentOfLayer = (layer: ValueLayer): Buffer | string =>
  isFile(layer) ? layer.bytes : JSON.stringify(toData(layer));

const keysOfParameter = ({ name }: HelmParameter): string[] =>
  name
    .replace(/\[(\d+)\]/g, '.$1')
    .split(/(?<!\\)\./)
    .map((key) => key.replaceAll('\\.', '.'));

const setsWithin = (parameter: HelmParameter, keys: readonly string[]): boolean =>
  keys.every((key, index) => keysOfParameter(parameter)[index] === key);

const inHelmsOrder = (parameters: readonly HelmParameter[]): HelmParameter[] =>
  FLAGS.flatMap((wanted) => parameters.filter(({ flag }) => flag === wanted));

/** The values that the templates see, each still pointing at where it was written. */
export function mergedValues(defaults: Node | undefined, { layers, parameters }: Release): Node | undefined {
  const layered = layers.map(nodeOfLayer).reduce(mergePatch, defaults);
  return inHelmsOrder(parameters).reduce((values, parameter) => {
    const { value, flag } = parameter;
    const isTyped = flag === 'set' && /^(true|false|null|-?[1-9]\d*|0)$/.test(value.text);
    const typed = isTyped ? { ...value, value: plainScalar(value.text) } : withText(value, value.text);
    return setIn(values, keysOfParameter(parameter), typed);
  }, layered);
}

/** Where the release last sets a key, if it does. For a parameter at or below the key, that is its value. */
export function lastSetting({ layers, parameters }: Release, keys: readonly string[]): Node | undefined {
  const inLayers = layers.map((layer) => valueAt(nodeOfLayer(layer), keys));
  return (
    inHelmsOrder(parameters).findLast((parameter) => setsWithin(parameter, keys))?.value ?? inLayers.findLast(isPresent)
  );
}

/** Unlike `get`, it steps into lists and finds a null. */
export function valueAt(values: Node | undefined, keys: readonly string[]): Node | undefined {
  return keys.reduce<Node | undefined>(
    (node, key) => (node?.kind === 'list' ? node.items[Number(key)] : getFields(node).get(key)),
    values,
  );
}

export interface KeyedValue {
  readonly keys: readonly string[];
  readonly node: Node;
}

/** Every field at any depth, each before its own fields. Lists are not entered. */
export function* allFields(values: Node | undefined, above: readonly string[] = []): Generator<KeyedValue> {
  for (const [key, node] of getFields(values)) {
    const keys = [...above, key];
    yield { keys, node };
    yield* allFields(node, keys);
  }
}

export function without(release: Release, keys: readonly string[]): Release {
  const layers = release.layers.map((layer) => {
    const values = nodeOfLayer(layer);
    return values && valueAt(values, keys) ? withoutKey(values, keys) : layer;
  });
  return { ...release, layers, parameters: release.parameters.filter((parameter) => !setsWithin(parameter, keys)) };
}

export function withoutKey(values: Node, [key = '', ...rest]: readonly string[]): Node {
  const inner = getFields(values).get(key);
  if (values.kind !== 'map' || !inner) return values;
  return withField(values, key, rest.length === 0 ? undefined : withoutKey(inner, rest));
}

/** A `{{` does not count, since the chart may render it with `tpl`. */
export const hasNonHelmPlaceholder = (text: string): boolean => hasPlaceholder(text.replaceAll('{{', ''));

/** Helm may get other values under Argo CD: a build variable filled in, or a file that a wrapper decrypts. */
export function whyValuesMayDiffer(
  { parameters, layers }: Release,
  culprit: Node | undefined,
): UnverifiedReason | undefined {
  const texts = culprit ? [getRaw(culprit)] : parameters.map(({ value }) => value.text);
  const unfilled = texts.find(hasNonHelmPlaceholder);
  if (unfilled) return unfilledPlaceholder(unfilled);
  const isEncrypted = layers.some((layer) => get(nodeOfLayer(layer), 'sops'));
  return isEncrypted ? { reason: 'helm-values', message: 'a value file is encrypted with sops' } : undefined;
}

/** Renders are cached by release, so this forces another by adding an API that no chart asks for. */
export const forSecondRun = (release: Release): Release => ({
  ...release,
  apiVersions: [...(release.apiVersions ?? []), 'gitops-lint.invalid/second-run'],
});
