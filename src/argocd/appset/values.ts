// A generator's `values` are templates. In the second child of a matrix they are rendered twice: RenderGeneratorParams
// fills in the first child's row, and appendTemplatedValues then the generator's own.

import type { Fault } from '../../common/fault.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { Opaque, StringMap } from '../../golang/template/value.ts';
import { getRaw } from '../../yaml/edit.ts';
import type { Node } from '../../yaml/node.ts';
import type { Feature } from '../version.ts';
import { gravestOf } from './assumption.ts';
import { type SetContext, stopIfCertain } from './context.ts';
import { withEffectsOf } from './effects.ts';
import { hasLeftover } from './leftovers.ts';
import { Renderer } from './render.ts';
import { assumptionOf, isEmptyRow, type Params, type Row } from './row.ts';
import { renderFault } from './template-faults.ts';

/** What the first rendering does, newest release first. */
const FIRST_PASSES = [
  'matrixResolvesValues',
  'matrixSkipsValues',
  'matrixRendersValues',
] as const satisfies readonly Feature[];

type FirstPass = (typeof FIRST_PASSES)[number];

const BY_VERSION: UnverifiedReason = {
  reason: 'template-function',
  message: "the releases of Argo CD render this value of a matrix's second child differently; set argocd-version",
};
const ONE_ROW_AT_A_TIME =
  "A value is rendered with one child's row at a time, and before Argo CD 3.4 the first child's must have every key. Combine the parameters in the set's template. ";
const MISSING_KEY = /map has no entry for key|can't evaluate field/;

export interface ValuesScope {
  readonly values: Node | undefined;
  /** The rows of the matrices whose second child holds the generator, outermost first. */
  readonly outers: readonly Row[];
  /** A cluster decision's values are copied as they are. */
  readonly seesOwnRow: boolean;
}

interface Outcome {
  readonly value: string | Opaque;
  readonly fault?: Fault;
}

export function withValues(row: Row, scope: ValuesScope, context: SetContext): Row {
  const { values } = scope;
  if (values?.kind === 'unknown') return { ...row, open: { prefix: '', why: values.why } };
  if (values?.kind !== 'map' || values.fields.size === 0) return row;
  const rendered: Params = new StringMap();
  for (const [key, node] of values.fields) {
    const outcomes = firstPassesFor(node, scope, context).map((pass) => render(node, pass, row, scope, context));
    const { value, fault } = bestOf(outcomes);
    if (fault) stopIfCertain(context, fault);
    rendered.set(context.usesGoTemplate ? key : `values.${key}`, value);
  }
  const changed = withEffectsOf(values, row, context);
  const added: Params = context.usesGoTemplate ? new Map([['values', rendered]]) : rendered;
  return {
    ...changed,
    params: new Map([...changed.params, ...added]),
    writtenIn: [...row.writtenIn, values],
    assumption: gravestOf(row.assumption, assumptionOf(values)),
  };
}

function firstPassesFor(node: Node, { outers }: ValuesScope, { may }: SetContext): FirstPass[] {
  const possible = outers.length > 0 && getRaw(node).includes('{{') ? FIRST_PASSES.filter(may) : [];
  return possible.length > 0 ? possible : ['matrixSkipsValues'];
}

function render(node: Node, pass: FirstPass, own: Row, scope: ValuesScope, context: SetContext): Outcome {
  if (node.kind === 'unknown') return { value: new Opaque(node.why) };
  const outers = pass === 'matrixSkipsValues' ? [] : scope.outers.filter((row) => !isEmptyRow(row));
  let text = getRaw(node);
  for (const row of scope.seesOwnRow ? [...outers, own] : outers) {
    const isTentative = pass === 'matrixResolvesValues' && row !== own;
    const renderer = new Renderer(row, context, scope.values ?? node, isTentative ? 'error' : context.missingKey);
    const result = renderer.text(text, node);
    const [error] = renderer.errors;
    const lacksKey = error !== undefined && MISSING_KEY.test(error.message);
    if (isTentative && lacksKey) continue;
    if ('text' in result) {
      text = result.text;
      continue;
    }
    const fault = error && renderFault(error, row);
    const advice = lacksKey && scope.outers.length > 0 ? ONE_ROW_AT_A_TIME : '';
    return { value: new Opaque(result.why), fault: fault && { ...fault, help: advice + fault.help } };
  }
  return { value: text };
}

/** Where the version is not known, the set is taken to be written for one on which it works. */
function bestOf(outcomes: readonly Outcome[]): Outcome {
  const rendered = outcomes.filter(({ fault }) => !fault);
  const [first, ...others] = rendered.filter(({ value }) => value instanceof Opaque || !isGarbled(value));
  if (!first) return rendered[0] ?? (outcomes[0] as Outcome);
  const isAgreed = first.value instanceof Opaque || others.every(({ value }) => value === first.value);
  return isAgreed ? first : { value: new Opaque(BY_VERSION) };
}

/** `%!s(<nil>)` is what printf makes of a missing parameter. */
const isGarbled = (text: string): boolean => hasLeftover(text) || text.includes('<nil>');
