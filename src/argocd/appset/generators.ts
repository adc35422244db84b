// Turns a generator into rows.
import { Opaque, StringMap } from '../../golang/template/value.ts';
import { LIMITS } from '../../limits.ts';
import { didYouMean, nearest } from '../../suggest.ts';
import { fieldsAt, get, isTrue, itemsAt, keyOf, type Node, textAt } from '../../yaml/node.ts';
import { clusterRows } from './clusters.ts';
import { type SetContext, SetStopped, stop } from './context.ts';
import { gitRows } from './git.ts';
import { listRows } from './list.ts';
import { mergeRows } from './merge.ts';
import { Renderer } from './render.ts';
import { combine, openRow, type Params, type Row } from './row.ts';
import { filterRows, OPERATORS } from './selector.ts';

const KINDS = [
  'list',
  'clusters',
  'git',
  'scmProvider',
  'clusterDecisionResource',
  'pullRequest',
  'matrix',
  'merge',
  'plugin',
];

export interface Generated {
  readonly rows: readonly Row[];
  /** The generator's own template, which wins over the set's. */
  readonly template: Node | undefined;
}

/** Where a generator stands: how many matrix and merge generators are around it, and the row that it is rendered with. */
interface Position {
  readonly depth: number;
  readonly outer?: Row;
}

/** One entry of `generators`, which at the top may hold several kinds. */
export async function generate(
  entry: Node,
  context: SetContext,
  position: Position = { depth: 0 },
): Promise<Generated[]> {
  if (entry.kind === 'unknown') return [{ rows: [openRow(entry.doubt)], template: undefined }];
  const kinds = [...fieldsAt(entry).keys()].filter((key) => KINDS.includes(key) && get(entry, key));
  if (kinds.length === 0 && position.depth === 0 && !KINDS.some((kind) => fieldsAt(entry).has(kind))) return [];
  if (kinds.length === 0 || (position.depth > 0 && kinds.length > 1))
    return refuseEntry(entry, kinds, context, position);
  const selector = get(entry, 'selector');
  checkOperators(selector, context);
  const isSkipped = position.depth > 1 && !context.appliesNestedSelectors;
  const results: Generated[] = [];
  for (const kind of kinds) {
    const generator = get(entry, kind) as Node;
    const rows = await rowsOf(kind, generator, context, position);
    if (rows.length > LIMITS.generatedApps) tooMany(generator, context);
    results.push({
      rows: selector && !isSkipped ? filterRows(rows, selector) : rows,
      template: get(generator, 'template'),
    });
  }
  return results;
}

function refuseEntry(entry: Node, kinds: readonly string[], context: SetContext, { depth }: Position): Generated[] {
  if (kinds.length > 1) {
    const help = 'Give each its own entry. Argo CD would report: found more than one generator in the child';
    stop(context, {
      kind: 'spec',
      at: keyOf(get(entry, kinds[1] ?? '') ?? entry),
      message: `one child holds both ${kinds.join(' and ')}`,
      help,
    });
  }
  // At the top, Argo CD only logs an entry with no generator.
  if (depth === 0) return [];
  const [name = '', value = entry] = [...fieldsAt(entry)][0] ?? [];
  const advice = KINDS.includes(name) ? `Write "${name}: {}". ` : didYouMean(nearest(name, KINDS));
  const help = `${advice}Argo CD would report: child generator generated no parameters`;
  return stop(context, {
    kind: 'spec',
    at: keyOf(value),
    message: 'a child of a matrix or merge holds no generator',
    help,
  });
}

function checkOperators(selector: Node | undefined, context: SetContext): void {
  for (const expression of itemsAt(selector, 'matchExpressions')) {
    const operator = textAt(expression, 'operator');
    if (!operator || OPERATORS.some((name) => name === operator.value)) continue;
    const help = `Use one of ${OPERATORS.join(', ')}. Argo CD would report: is not a valid label selector operator`;
    stop(context, { kind: 'spec', at: operator, message: `"${operator.value}" is not a selector operator`, help });
  }
}

export function tooMany(at: Node, context: SetContext): never {
  context.unverified(at, {
    reason: 'limit',
    message: `the ApplicationSet generates more than ${LIMITS.generatedApps} apps`,
  });
  throw new SetStopped();
}

async function rowsOf(kind: string, generator: Node, context: SetContext, position: Position): Promise<Row[]> {
  if (generator.kind === 'unknown') return [openRow(generator.doubt)];
  if (kind === 'list') return listRows(generator, context);
  if (kind === 'matrix' || kind === 'merge') return combinedRows(kind, generator, context, position);
  if (kind === 'clusters') checkOperators(get(generator, 'selector'), context);
  const external = { reason: 'generator', message: `it comes from a ${kind} generator` } as const;
  const rows =
    kind === 'git'
      ? await gitRows(generator, context)
      : kind === 'clusters'
        ? clusterRows(generator, context)
        : [openRow(external)];
  return isTrue(generator, 'flatList') ? rows : rows.map((row) => withValues(row, generator, context, position.outer));
}

function withValues(row: Row, generator: Node, context: SetContext, outer: Row | undefined): Row {
  const values = get(generator, 'values');
  if (values?.kind !== 'map' || values.fields.size === 0) return row;
  const renderer = new Renderer(outer ? combine(row, outer) : row, context);
  const rendered: Params = new StringMap();
  for (const [key, node] of values.fields) {
    const result = node.kind === 'unknown' ? node : renderer.text(node.kind === 'scalar' ? node.text : '', node);
    rendered.set(
      context.usesGoTemplate ? key : `values.${key}`,
      'doubt' in result ? new Opaque(result.doubt) : result.text,
    );
  }
  stopOnError(renderer, row, context);
  const added: Params = context.usesGoTemplate ? new Map([['values', rendered]]) : rendered;
  return { ...row, params: new Map([...row.params, ...added]), origins: [...row.origins, values] };
}

function stopOnError({ errors: [error] }: Renderer, row: Row, context: SetContext): void {
  if (!error) return;
  const doubt = error.isInSyntax ? undefined : row.doubt;
  stop(context, {
    kind: 'template',
    at: error.at,
    message: `the template fails: ${error.message}`,
    help: 'Argo CD would report: failed to execute go template',
    doubt,
  });
}

async function combinedRows(
  kind: 'matrix' | 'merge',
  generator: Node,
  context: SetContext,
  position: Position,
): Promise<Row[]> {
  const children = itemsAt(generator, 'generators');
  const refuse = (at: Node, message: string, quote: string): never =>
    stop(context, { kind: 'spec', at, message, help: `Argo CD would report: ${quote}` });
  if (position.depth > 1)
    refuse(
      generator,
      `a ${kind} is nested two levels deep, and only one is allowed`,
      'child generator generated no parameters',
    );
  if (children.length < 2)
    refuse(
      get(generator, 'generators') ?? generator,
      `a ${kind} needs two child generators`,
      'found less than two generators',
    );
  const rowsOfChild = async (child: Node, outer = position.outer): Promise<Row[]> =>
    (await generate(child, context, { depth: position.depth + 1, outer })).flatMap(({ rows }) => rows);
  if (kind === 'merge') {
    const rows: Row[][] = [];
    for (const child of children) rows.push(await rowsOfChild(child));
    return mergeRows(generator, rows, context);
  }

  const [first, second, third] = children as [Node, Node, Node?];
  if (third)
    refuse(
      third,
      `a matrix takes two child generators, and this one has ${children.length}`,
      'found more than two generators, Matrix support only two',
    );
  const result: Row[] = [];
  let shared: Row[] | undefined;
  for (const left of await rowsOfChild(first)) {
    const renderer = new Renderer(left, context);
    // A generator's values are rendered later, with its own parameters too. In a list they are plain data.
    const child = renderer.node(second, (key) => key === 'template' || (key === 'values' && !get(second, 'list')));
    stopOnError(renderer, left, context);
    const isSame = child === second;
    const rights =
      (isSame && shared) || (await rowsOfChild(child, position.outer ? combine(left, position.outer) : left));
    if (isSame) shared = rights;
    if (result.length + rights.length > LIMITS.generatedApps) tooMany(generator, context);
    for (const right of rights) {
      if (!context.usesGoTemplate) checkKeys(left, right, second, context);
      result.push(combine(right, left));
    }
  }
  return result;
}

function checkKeys(left: Row, right: Row, at: Node, context: SetContext): void {
  for (const [key, value] of right.params) {
    const other = left.params.get(key);
    if (typeof value !== 'string' || typeof other !== 'string' || value === other) continue;
    const advice = key.startsWith('path') ? 'Set pathParamPrefix on one git generator' : 'Rename one of them';
    const help = `${advice}. Argo CD would report: found duplicate key ${key} with different value`;
    stop(context, {
      kind: 'spec',
      at,
      message: `both children of the matrix set "${key}"`,
      help,
      doubt: left.doubt ?? right.doubt,
    });
  }
}
