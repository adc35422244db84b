import { isPresent } from '../common/collections.ts';
import type { TreeFile } from '../common/file.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { getRaw, mergePatch, toData, withField } from '../yaml/edit.ts';
import { get, getFields, type Node, type Scalar } from '../yaml/node.ts';
import { hasPlaceholder, unfilledPlaceholder } from '../yaml/placeholder.ts';
import { firstNode } from '../yaml/read.ts';
import { parseValue, setAt, stepsOfName } from './strvals.ts';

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

function setsWithin({ name }: HelmParameter, keys: readonly string[]): boolean {
  const steps = stepsOfName(name).map(String);
  return keys.every((key, index) => steps[index] === key);
}

const inHelmsOrder = (parameters: readonly HelmParameter[]): HelmParameter[] =>
  FLAGS.flatMap((wanted) => parameters.filter(({ flag }) => flag === wanted));

/** The values that the templates see, each still pointing at where it was written. */
export function mergedValues(defaults: Node | undefined, { layers, parameters }: Release): Node | undefined {
  const nodes = layers.map(nodeOfLayer);
  let values = nodes.reduce(mergePatch, defaults);
  // Helm applies the parameters before it adds the defaults, so an index never steps into a list of the defaults.
  let withoutDefaults = parameters.length > 0 ? nodes.reduce(mergePatch, undefined) : undefined;
  for (const { name, value, flag } of inHelmsOrder(parameters)) {
    const steps = stepsOfName(name);
    if (typeof steps[0] !== 'string') continue;
    const parsed = flag === 'set-file' ? value : parseValue(value, flag === 'set');
    withoutDefaults = setAt(withoutDefaults, steps, parsed);
    const firstIndex = steps.findIndex((step) => typeof step === 'number');
    const keys = (firstIndex < 0 ? steps : steps.slice(0, firstIndex)).map(String);
    values = setAt(values, keys, get(withoutDefaults, ...keys) ?? parsed);
  }
  return values;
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
