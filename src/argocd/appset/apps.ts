// Renders the template once for each row, and decides which of its faults are certain.

import type { Fault } from '../../common/fault.ts';
import { type Span, textOf } from '../../common/file.ts';
import { cached } from '../../common/memo.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { unquote } from '../../common/words.ts';
import { compose, newMapping, newSequence, newUnknown } from '../../yaml/edit.ts';
import { get, getText, type Node } from '../../yaml/node.ts';
import { unfilledPlaceholder, unlessPlaceholder } from '../../yaml/placeholder.ts';
import type { Declaration } from '../declaration.ts';
import { asGuess, onlyAssumesRow, withoutAssumption } from './assumption.ts';
import { type SetContext, SetStopped } from './context.ts';
import { brokenValuesIn } from './inline-values.ts';
import { leftoverFault, leftoversIn } from './leftovers.ts';
import { FAILED, Renderer } from './render.ts';
import type { Row } from './row.ts';
import { renderFault } from './template-faults.ts';
import { applyTemplatePatch } from './template-patch.ts';

export interface GeneratedApp extends Declaration {
  readonly set: Declaration;
  readonly assumption: UnverifiedReason | undefined;
}

/** What is wrong at one span of the template. Of all the `rows` that fail there, `row` is the surest to exist. */
interface TemplateFailure {
  fault: Fault;
  stopsSet: boolean;
  row: Row;
  readonly rows: Set<Row>;
}

const UNSEEN_MODE: UnverifiedReason = {
  reason: 'transformer',
  message: 'this is only a part of the ApplicationSet, and the rest may set goTemplate',
};

/** The apps are in the order of the rows. */
export function renderApps(
  set: Declaration,
  template: Node,
  rows: readonly Row[],
  context: SetContext,
): GeneratedApp[] {
  const patch = context.may('templatePatch') ? getText(set.spec, 'templatePatch') : undefined;
  const failures = new Map<string, TemplateFailure>();
  const note = (at: Span, row: Row, stopsSet: boolean, describe: () => Fault): void => {
    const ofThisRow = (): Omit<TemplateFailure, 'rows'> => ({ fault: describe(), stopsSet, row });
    const failure = cached(failures, `${at.file.path} ${at.start}`, () => ({ ...ofThisRow(), rows: new Set<Row>() }));
    if (uncertaintyOf(row.assumption) < uncertaintyOf(failure.fault.unverified)) Object.assign(failure, ofThisRow());
    failure.rows.add(row);
  };

  const apps = rows.map((row): GeneratedApp => {
    const renderer = new Renderer(row, context, template);
    const rendered = renderer.node(template);
    const unpatched = { node: rendered, isPartial: false };
    const patched = patch ? applyTemplatePatch(rendered, patch, renderer, row, context) : unpatched;
    for (const error of renderer.errors) note(error.at, row, true, () => renderFault(error, row));
    const brokenValues = [...brokenValuesIn(patched.node, renderer, row, context)];
    for (const { fault } of brokenValues) note(fault.at, row, false, () => fault);
    const leftovers = renderer.errors.length > 0 ? [] : leftoversIn(patched.node);
    for (const leftover of leftovers) note(leftover.at, row, false, () => leftoverFault(leftover, row, context));
    // What is reported here becomes unknown, so that no rule reports it again.
    // In a row that may not exist, a leftover would otherwise be taken for another tool's placeholder.
    const hidden = new Map<Node, UnverifiedReason>(brokenValues.map(({ values }) => [values, FAILED]));
    if (row.assumption) for (const { at } of leftovers) hidden.set(at, asGuess(row.assumption));
    const node = hidden.size > 0 ? markUnknown(patched.node, hidden) : patched.node;
    const [metadata, spec] = [get(node, 'metadata'), get(node, 'spec')];
    return {
      kind: 'Application',
      node: compose(template, { metadata, spec }),
      at: set.at,
      name: unlessPlaceholder(get(metadata, 'name')),
      namespace: set.namespace,
      spec,
      isCrossplane: false,
      isPartial: patched.isPartial || set.isPartial,
      referencedFrom: set.referencedFrom,
      set,
      assumption: row.assumption,
    };
  });

  let isStopped = false;
  const isModeUnseen = set.isPartial && !get(set.spec, 'goTemplate');
  for (const failure of failures.values()) {
    const { fault, stopsSet } = failure;
    const ofRows = holdsForAnyRow(failure, rows) ? undefined : fault.unverified;
    const unverified = otherToolsPlaceholder(fault, set) ?? (isModeUnseen ? UNSEEN_MODE : ofRows);
    context.faults.push({ ...fault, at: withoutAssumption(fault.at, failure.row.assumption), unverified });
    isStopped ||= stopsSet && !unverified;
  }
  if (isStopped) throw new SetStopped();
  return apps;
}

/** A rank: certain, then a row that may not exist, then guessed values. */
function uncertaintyOf(why: UnverifiedReason | undefined): number {
  if (!why) return 0;
  return onlyAssumesRow(why) ? 1 : 2;
}

/** What fails for every row does not depend on which of them exist, unless the rows themselves come from guessed values. */
function holdsForAnyRow({ fault, row, rows: failing }: TemplateFailure, rows: readonly Row[]): boolean {
  const isFromGenerator = ({ assumption }: Row): boolean =>
    !assumption || onlyAssumesRow(assumption) || assumption.reason === 'cluster' || assumption.reason === 'generator';
  return fault.unverified === row.assumption && failing.size === rows.length && rows.every(isFromGenerator);
}

function markUnknown(node: Node, hidden: ReadonlyMap<Node, UnverifiedReason>): Node {
  const why = hidden.get(node);
  if (why) return newUnknown(node, why);
  const inner = (child: Node): Node => markUnknown(child, hidden);
  if (node.kind === 'list') return newSequence(node, node.items.map(inner));
  if (node.kind !== 'map') return node;
  return newMapping(node, new Map([...node.fields].map(([key, value]) => [key, inner(value)])));
}

/** Helm's own objects, or braces in the set's own name, show that something else renders the file first. */
function otherToolsPlaceholder({ at }: Fault, { name, namespace }: Declaration): UnverifiedReason | undefined {
  const isTemplateFile = [name, namespace].some((node) => node?.kind === 'unknown' && textOf(node).includes('{{'));
  const isHelms = /\{\{-?\s*\$?\.(Values|Release|Chart)\b/.test(textOf(at));
  return isTemplateFile || isHelms ? unfilledPlaceholder(unquote(textOf(at))) : undefined;
}
