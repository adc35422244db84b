// Turns a generator into rows.

import type { Span } from '../../common/file.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { get, getFields, getItems, isTrue, keyOf, type Node } from '../../yaml/node.ts';
import { unlessPlaceholder } from '../../yaml/placeholder.ts';
import { apiRow, CALLS_AN_API } from './api-rows.ts';
import { clusterRows, flatListOf } from './clusters.ts';
import { checkRowCount, type SetContext, spend, stop } from './context.ts';
import { gitRows } from './git.ts';
import { listRows } from './list.ts';
import { matrixRows } from './matrix.ts';
import { mergeRows } from './merge.ts';
import { decodeNested } from './nested.ts';
import { isEmptyRow, openRow, type Row } from './row.ts';
import { checkLabelSelector, filterRows } from './selector.ts';
import { withValues } from './values.ts';

const KINDS = ['list', 'clusters', 'git', 'matrix', 'merge', ...CALLS_AN_API];
const NO_PARAMETERS = 'child generator generated no parameters';
const STEPS_PER_ROW = 20;

export interface Generated {
  readonly rows: readonly Row[];
  /** The generator's own template, which wins over the set's. */
  readonly template: Node | undefined;
}

interface Nesting {
  /** How many matrix and merge generators are around it. */
  readonly depth: number;
  /** The rows that it is rendered with: one of each matrix whose second child holds it, outermost first. */
  readonly outers: readonly Row[];
}

/** One entry of `generators`. At the top it may hold several kinds, or none, which Argo CD only logs. */
export async function runGenerator(
  entry: Node,
  context: SetContext,
  nesting: Nesting = { depth: 0, outers: [] },
): Promise<Generated[]> {
  const unknown = unlessPlaceholder(entry);
  if (unknown?.kind === 'unknown') return [{ rows: [openRow(unknown.why)], template: undefined }];
  const kinds = kindsIn(entry, nesting);
  if (nesting.depth > 0) checkChild(entry, kinds, context);
  const written = get(entry, 'selector');
  const isIgnored =
    written && nesting.depth > 1 && !context.optsInToNestedSelectors && context.may('nestedSelectorsNeedOptIn');
  const selector = isIgnored ? undefined : written;
  checkLabelSelector(selector, 'pod', context);
  const results: Generated[] = [];
  for (const kind of kinds) {
    const generator = get(entry, kind) as Node;
    const rows = await rowsOf(kind, generator, context, nesting);
    checkRowCount(context, generator, rows.length);
    const steps = rows.reduce((sum, { params }) => sum + STEPS_PER_ROW + params.size, STEPS_PER_ROW);
    spend(context, steps);
    results.push({ rows: selector ? filterRows(rows, selector, context) : rows, template: get(generator, 'template') });
  }
  return results;
}

function kindsIn(entry: Node, { depth }: Nesting): string[] {
  const kinds = [...getFields(entry).keys()].filter((key) => KINDS.includes(key) && get(entry, key));
  // Go drops a matrix or merge that is nested too deep, which matters only if the child holds nothing else.
  const terminal = kinds.filter((kind) => kind !== 'matrix' && kind !== 'merge');
  return depth > 1 && terminal.length > 0 ? terminal : kinds;
}

function refuse(context: SetContext, at: Span, message: string, quote: string, advice = ''): never {
  return stop(context, { kind: 'invalid', at, message, help: `${advice}Argo CD would report: ${quote}` });
}

/** A child of a matrix or merge holds exactly one generator. */
function checkChild(entry: Node, kinds: readonly string[], context: SetContext): void {
  const [first, second] = kinds;
  if (second) {
    const [at, message] = [keyOf(get(entry, second) ?? entry), `one child holds both ${kinds.join(' and ')}`];
    refuse(context, at, message, 'found more than one generator in matrix.Generators', 'Give each its own entry. ');
  }
  if (first) return;
  const [name = '', value = entry] = [...getFields(entry)][0] ?? [];
  const advice = KINDS.includes(name) ? `Write "${name}: {}". ` : didYouMean(nearest(name, KINDS));
  refuse(context, keyOf(value), 'a child of a matrix or merge holds no generator', NO_PARAMETERS, advice);
}

async function rowsOf(kind: string, generator: Node, context: SetContext, nesting: Nesting): Promise<Row[]> {
  if (generator.kind === 'unknown') return [openRow(generator.why)];
  const { outers, depth } = nesting;
  const scope = { values: get(generator, 'values'), outers, seesOwnRow: kind !== 'clusterDecisionResource' };
  const withOwnValues = (rows: readonly Row[]): Row[] => rows.map((row) => withValues(row, scope, context));
  switch (kind) {
    case 'list':
      return listRows(generator, !outers.every(isEmptyRow), context);
    case 'matrix':
    case 'merge':
      return combinedRows(kind, depth === 1 ? decodeNested(kind, generator, context) : generator, context, nesting);
    case 'git':
      return withOwnValues(await gitRows(generator, context));
    case 'clusters': {
      const rows = withOwnValues(clusterRows(generator, context));
      return isTrue(generator, 'flatList') ? [flatListOf(rows)] : rows;
    }
    default:
      return withOwnValues([apiRow(kind, context)]);
  }
}

async function combinedRows(
  kind: 'matrix' | 'merge',
  generator: Node,
  context: SetContext,
  { depth, outers }: Nesting,
): Promise<Row[]> {
  const list = unlessPlaceholder(get(generator, 'generators'));
  if (list?.kind === 'unknown') return [openRow(list.why)];
  if (depth > 1)
    refuse(context, generator, `a ${kind} is nested two levels deep, and only one is allowed`, NO_PARAMETERS);
  const children = getItems(list);
  const [first, second, third] = children;
  if (!first || !second)
    refuse(context, list ?? generator, `a ${kind} needs two child generators`, 'found less than two generators');
  const rowsOfChild = async (child: Node, left?: Row): Promise<Row[]> => {
    const around = left ? [...outers, left] : outers;
    return (await runGenerator(child, context, { depth: depth + 1, outers: around })).flatMap(({ rows }) => rows);
  };
  if (kind === 'merge') {
    const rows: Row[][] = [];
    for (const child of children) rows.push(await rowsOfChild(child));
    return mergeRows(generator, rows, context);
  }
  if (third) {
    const message = `a matrix takes two child generators, and this one has ${children.length}`;
    const quote = 'found more than two generators, Matrix support only two';
    refuse(context, third, message, quote, 'Put two of them into a nested matrix. ');
  }
  return matrixRows(generator, await rowsOfChild(first), second, rowsOfChild, context);
}
