// Renders the template once for each row, and decides which of its faults are certain.

import { type Spot, textOf } from '../../common/file.ts';
import { cached } from '../../common/memo.ts';
import type { Doubt } from '../../common/unverified.ts';
import { compose, mappingAt, sequenceAt, unknownAt } from '../../yaml/edit.ts';
import { get, type Node, textAt } from '../../yaml/node.ts';
import { placeholderDoubt, unlessPlaceholder } from '../../yaml/placeholder.ts';
import type { Declaration } from '../declaration.ts';
import { type SetContext, type SetFault, SetStopped } from './context.ts';
import { Renderer } from './render.ts';
import type { Row } from './row.ts';
import { leftoverFault, leftoversIn, renderFault } from './template-faults.ts';
import { applyTemplatePatch } from './template-patch.ts';

export interface GeneratedApp extends Declaration {
  readonly set: Declaration;
  readonly doubt: Doubt | undefined;
}

/** What is wrong at one spot of the template, as told by the first row that is sure to exist, or else the first. */
interface Trouble {
  fault: SetFault;
  stopsSet: boolean;
  readonly rows: Set<Row>;
}

export function renderApps(
  set: Declaration,
  template: Node,
  rows: readonly Row[],
  context: SetContext,
): GeneratedApp[] {
  const patch = textAt(set.spec, 'templatePatch');
  const troubles = new Map<string, Trouble>();
  const note = (at: Spot, row: Row, stopsSet: boolean, describe: () => SetFault): void => {
    const trouble = cached(troubles, `${at.file.path} ${at.start}`, () => ({
      fault: describe(),
      stopsSet,
      rows: new Set<Row>(),
    }));
    if (trouble.fault.doubt && !row.doubt) Object.assign(trouble, { fault: describe(), stopsSet });
    trouble.rows.add(row);
  };

  const apps = rows.map((row): GeneratedApp => {
    const renderer = new Renderer(row, context, template);
    const rendered = renderer.node(template);
    const patched = patch ? applyTemplatePatch(rendered, patch, renderer, row) : { node: rendered, isPartial: false };
    for (const error of renderer.errors) note(error.at, row, true, () => renderFault(error, row));
    const leftovers = renderer.errors.length > 0 ? [] : leftoversIn(patched.node);
    for (const at of leftovers) note(at, row, false, () => leftoverFault(withoutDoubtOf(row, at), row, context));
    const node = row.doubt && leftovers.length > 0 ? hide(patched.node, leftovers, row.doubt) : patched.node;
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
      set,
      doubt: row.doubt,
    };
  });

  let isStopped = false;
  for (const { fault, stopsSet, rows: failing } of troubles.values()) {
    // What fails for every row does not depend on which of them exist.
    const doubt = otherToolsPlaceholder(fault, set) ?? (failing.size === rows.length ? undefined : fault.doubt);
    context.faults.push({ ...fault, doubt });
    isStopped ||= stopsSet && !doubt;
  }
  if (isStopped) throw new SetStopped();
  return apps;
}

const withoutDoubtOf = <T extends Node & { readonly doubt?: Doubt }>(row: Row, node: T): T =>
  node.doubt === row.doubt ? { ...node, doubt: undefined } : node;

/** In a row that may not exist, a leftover is unknown for that reason, and is not another tool's placeholder. */
function hide(node: Node, leftovers: readonly Node[], doubt: Doubt): Node {
  if (leftovers.includes(node)) return unknownAt(node, doubt);
  const inner = (child: Node): Node => hide(child, leftovers, doubt);
  if (node.kind === 'list') return sequenceAt(node, node.items.map(inner));
  if (node.kind !== 'map') return node;
  return mappingAt(node, new Map([...node.fields].map(([key, value]) => [key, inner(value)])));
}

/** Helm's own objects, or braces in the set's own name, show that something else renders the file first. */
function otherToolsPlaceholder({ at }: SetFault, { name, namespace }: Declaration): Doubt | undefined {
  const isTemplateFile = [name, namespace].some((node) => node?.kind === 'unknown' && textOf(node).includes('{{'));
  const isHelms = /\{\{-?\s*\$?\.(Values|Release|Chart)\b/.test(textOf(at));
  return isTemplateFile || isHelms ? placeholderDoubt(textOf(at).replace(/^(["'])(.*)\1$/, '$2')) : undefined;
}
