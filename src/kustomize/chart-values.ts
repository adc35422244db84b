// How kustomize merges an entry's `valuesInline` with its file of values, before Helm sees either (replaceValuesInline).

import type { Fault } from '../common/fault.ts';
import type { Problem } from '../yaml/document.ts';
import { describeType, mergePatch, newMapping, withText } from '../yaml/edit.ts';
import { get, getFields, getString, isNull, type Node } from '../yaml/node.ts';
import { mapScalars } from './scalars.ts';

/** The two in the order in which they are merged, the one that wins last. Undefined if they are not merged. */
function mergeOrder(entry: Node, ofFile: Node | undefined): [Node | undefined, Node | undefined] | undefined {
  const inline = get(entry, 'valuesInline');
  const mode = getString(entry, 'valuesMerge');
  if (getFields(inline).size === 0 || mode === 'replace') return undefined;
  return mode === 'merge' ? [inline, ofFile] : [ofFile, inline];
}

/** Kustomize reads the file as YAML 1.2, so a `yes` reaches Helm as a string. */
const withNewBooleans = (values: Node): Node =>
  mapScalars(values, (scalar) =>
    typeof scalar.value === 'boolean' && !/^(true|false)$/i.test(scalar.text) ? withText(scalar, scalar.text) : scalar,
  );

/**
 * `ofFile` is the `valuesFile`, or else the chart's own defaults. A null that wins is dropped with its key, so unlike
 * in Helm's own merge the chart's default comes back.
 */
export function mergeChartValues(entry: Node, ofFile: Node | undefined): Node | undefined {
  const order = mergeOrder(entry, ofFile && withNewBooleans(ofFile));
  return order && mergePatch(...order);
}

/** Helm applies a chart's defaults anyway, and leaving them out shows which values this repository sets. */
export function withoutDefaults(values: Node, defaults: Node | undefined): Node {
  if (values.kind !== 'map' || defaults?.kind !== 'map') return values;
  const fields = [...values.fields].flatMap(([key, value]): [string, Node][] => {
    const standard = defaults.fields.get(key);
    const own = withoutDefaults(value, standard);
    const isDefault = value === standard || (own.kind === 'map' && own.fields.size === 0 && standard?.kind === 'map');
    return isDefault ? [] : [[key, own]];
  });
  return newMapping(values, new Map(fields));
}

/** `ofFile` is undefined for an empty file. `repeated` is a key that it holds twice. */
export function* chartValueFaults(
  entry: Node,
  ofFile: Node | undefined,
  repeated: Problem | undefined,
): Generator<Fault> {
  const inline = get(entry, 'valuesInline');
  if (!inline || !mergeOrder(entry, ofFile)) return;
  const fault = { kind: 'invalid', since: '5.4.0' } as const;
  if (!ofFile || isNull(ofFile)) {
    yield {
      ...fault,
      at: inline,
      message: 'valuesInline cannot be merged into a file of values that is empty',
      help: 'Set "valuesMerge: replace". Kustomize would report: could not parse values file into rnode: EOF',
    };
  }
  if (repeated) {
    const help = 'Keep one. Kustomize would report: could not parse merged values into map';
    yield {
      ...fault,
      at: repeated.at,
      message: `valuesInline cannot be merged with this file: ${repeated.message}`,
      help,
    };
  }
  for (const [at, other] of clashes(inline, ofFile)) {
    yield {
      ...fault,
      at,
      message: `this is ${describeType(at)}, but the file of values that it is merged with has ${describeType(other)}`,
      help: 'Move it into a valuesFile. Kustomize would report: could not merge values: wrong node kind',
    };
  }
}

function* clashes(inline: Node, ofFile: Node | undefined): Generator<[Node, Node]> {
  if (!ofFile || [inline, ofFile].some((node) => isNull(node) || node.kind === 'unknown')) return;
  if (inline.kind !== ofFile.kind) yield [inline, ofFile];
  else for (const [key, value] of getFields(inline)) yield* clashes(value, getFields(ofFile).get(key));
}
