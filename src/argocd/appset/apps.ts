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
import { type SetContext, SetStopped } from './context.ts';
import { Renderer } from './render.ts';
import type { Row } from './row.ts';
import { leftoverFault, leftoversIn, renderFault } from './template-faults.ts';
import { applyTemplatePatch } from './template-patch.ts';

export interface GeneratedApp extends Declaration {
  readonly set: Declaration;
  readonly assumption: UnverifiedReason | undefined;
}

/** What is wrong at one span of the template, as told by the first row that is sure to exist, or else the first. */
interface Trouble {
  fault: Fault;
  stopsSet: boolean;
  readonly rows: Set<Row>;
}

export function renderApps(
  set: Declaration,
  template: Node,
  rows: readonly Row[],
  context: SetContext,
): GeneratedApp[] {
  const patch = getText(set.spec, 'templatePatch');
  const troubles = new Map<string, Trouble>();
  const note = (at: Span, row: Row, stopsSet: boolean, describe: () => Fault): void => {
    const trouble = cached(troubles, `${at.file.path} ${at.start}`, () => ({
      fault: describe(),
      stopsSet,
      rows: new Set<Row>(),
    }));
    if (trouble.fault.unverified && !row.assumption) Object.assign(trouble, { fault: describe(), stopsSet });
    trouble.rows.add(row);
  };

  const apps = rows.map((row): GeneratedApp => {
    const renderer = new Renderer(row, context, template);
    const rendered = renderer.node(template);
    const patched = patch ? applyTemplatePatch(rendered, patch, renderer, row) : { node: rendered, isPartial: false };
    for (const error of renderer.errors) note(error.at, row, true, () => renderFault(error, row));
    const leftovers = renderer.errors.length > 0 ? [] : leftoversIn(patched.node);
    for (const at of leftovers) note(at, row, false, () => leftoverFault(withoutAssumptionOf(row, at), row, context));
    const node = row.assumption && leftovers.length > 0 ? hide(patched.node, leftovers, row.assumption) : patched.node;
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
  for (const { fault, stopsSet, rows: failing } of troubles.values()) {
    // What fails for every row does not depend on which of them exist.
    const unverified =
      otherToolsPlaceholder(fault, set) ?? (failing.size === rows.length ? undefined : fault.unverified);
    context.faults.push({ ...fault, unverified });
    isStopped ||= stopsSet && !unverified;
  }
  if (isStopped) throw new SetStopped();
  return apps;
}

const withoutAssumptionOf = <T extends Node & { readonly assumption?: UnverifiedReason }>(row: Row, node: T): T =>
  node.assumption === row.assumption ? { ...node, assumption: undefined } : node;

/** In a row that may not exist, a leftover is unknown for that reason, and is not another tool's placeholder. */
function hide(node: Node, leftovers: readonly Node[], why: UnverifiedReason): Node {
  if (leftovers.includes(node)) return newUnknown(node, why);
  const inner = (child: Node): Node => hide(child, leftovers, why);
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
