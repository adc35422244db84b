import type { Fault } from '../../common/fault.ts';
import { formatValue, Opaque } from '../../golang/template/value.ts';
import { newMapping, newSequence } from '../../yaml/edit.ts';
import type { Node } from '../../yaml/node.ts';
import { gravestOf } from './assumption.ts';
import { checkRowCount, type SetContext, stopIfCertain } from './context.ts';
import { hasTemplate, Renderer } from './render.ts';
import { combine, type Row } from './row.ts';
import { stopOnRenderError } from './template-faults.ts';

/** Every row of the first child with every row that the second child, rendered with it, generates. */
export async function matrixRows(
  matrix: Node,
  lefts: readonly Row[],
  second: Node,
  rowsOf: (child: Node, left: Row) => Promise<Row[]>,
  context: SetContext,
): Promise<Row[]> {
  const rows: Row[] = [];
  const clashes = new Set<string>();
  let rights: Row[] | undefined;
  for (const left of lefts) {
    if (!rights || hasTemplate(second)) {
      const renderer = new Renderer(left, context, second);
      const child = renderChild(second, renderer, false);
      stopOnRenderError(renderer, left, context);
      rights = await rowsOf(child, left);
    }
    checkRowCount(context, matrix, rows.length + rights.length);
    for (const right of rights) {
      if (context.usesGoTemplate) {
        rows.push(combine(right, left));
        continue;
      }
      const [a, b] = [asStrings(left), asStrings(right)];
      const clash = clashOf(a, b, second);
      if (clash && !(clash.unverified && clashes.has(clash.message))) {
        clashes.add(clash.message);
        stopIfCertain(context, clash);
      }
      rows.push(combine(b, a));
    }
  }
  return rows;
}

function mapFields(node: Node, change: (key: string, value: Node) => Node): Node {
  if (node.kind !== 'map') return node;
  return newMapping(node, new Map([...node.fields].map(([key, value]) => [key, change(key, value)])));
}

/**
 * A generator's `values` are left to values.ts. Argo CD renders its `template` and the child's own selector too, which
 * can fail, but then discards the one and uses the other as it is written.
 */
function renderChild(child: Node, renderer: Renderer, isNested: boolean): Node {
  const renderField = (kind: string, key: string, value: Node): Node => {
    const isCombinator = kind === 'matrix' || kind === 'merge';
    if (key === 'values' || (key === 'template' && isCombinator)) return value;
    if (key !== 'generators' || value.kind !== 'list') return renderer.node(value);
    const children = value.items.map((item) => renderChild(item, renderer, true));
    return newSequence(value, children);
  };
  return mapFields(child, (kind, generator) => {
    if (kind !== 'selector') return mapFields(generator, (key, value) => renderField(kind, key, value));
    const selector = renderer.node(generator);
    return isNested ? selector : generator;
  });
}

/** Only `elementsYaml` yields other types in the default mode, and a matrix prints them. */
function asStrings(row: Row): Row {
  const isFinal = (value: unknown): boolean => typeof value === 'string' || value instanceof Opaque;
  if ([...row.params.values()].every(isFinal)) return row;
  const params = new Map([...row.params].map(([key, value]) => [key, isFinal(value) ? value : formatValue(value)]));
  return { ...row, params };
}

/** Without `goTemplate`, the two rows may not give one key different values. A certain clash comes first. */
function clashOf(left: Row, right: Row, at: Node): Fault | undefined {
  let possible: Fault | undefined;
  for (const [key, value] of right.params) {
    const other = left.params.get(key);
    if (other === undefined || other === value) continue;
    const unknown = [value, other].filter((one) => one instanceof Opaque);
    if (unknown.length === 2) continue;
    const advice = key.startsWith('path') ? 'Set pathParamPrefix on one git generator' : 'Rename one of them';
    const fault: Fault = {
      kind: 'invalid',
      at,
      message: `both children of the matrix set "${key}"`,
      help: `${advice}. Argo CD would report: found duplicate key ${key} with different value`,
      unverified: unknown[0]?.why ?? gravestOf(left.assumption, right.assumption),
    };
    if (!fault.unverified) return fault;
    possible ??= fault;
  }
  return possible;
}
