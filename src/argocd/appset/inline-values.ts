// Inline Helm values that hold an unknown parameter, or that a leftover placeholder breaks.
// Any others are parsed like those of a plain Application.

import type { Fault } from '../../common/fault.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { get, isText, type Node } from '../../yaml/node.ts';
import { rendersNothing, sourceKeysOf, sourceSpecsOf } from '../source/spec.ts';
import { asGuess, gravestOf } from './assumption.ts';
import type { SetContext } from './context.ts';
import { hasLeftover, notReplaced } from './leftovers.ts';
import type { Renderer } from './render.ts';
import type { Row } from './row.ts';
import { type BrokenYaml, brokenYamlIn, brokenYamlOf } from './sketch.ts';

export interface BrokenValues {
  readonly values: Node;
  readonly fault: Fault;
}

const QUOTE = 'Argo CD would report: error converting YAML to JSON';
const VALUES_TEMPLATE: UnverifiedReason = {
  reason: 'placeholder',
  message: 'the inline values are a template, not YAML',
};

export function* brokenValuesIn(app: Node, renderer: Renderer, row: Row, context: SetContext): Generator<BrokenValues> {
  for (const values of inlineValuesOf(get(app, 'spec'))) {
    if (isText(values) && hasLeftover(values.value)) {
      const broken = brokenYamlOf(values);
      const assumption = gravestOf(values.assumption, row.assumption);
      if (broken?.leftover) yield { values, fault: faultOf(broken, assumption, row, context) };
    }
    const template = renderer.unknownTexts.get(values);
    const broken = template && brokenYamlIn(template, renderer);
    if (!broken || values.kind !== 'unknown') continue;
    const assumption = broken.isCertain ? gravestOf(template.assumption, row.assumption) : asGuess(values.why);
    yield { values, fault: faultOf(broken, assumption, row, context) };
  }
}

function inlineValuesOf(spec: Node | undefined): Node[] {
  return sourceSpecsOf(spec, sourceKeysOf(spec)[0]).flatMap((source) => {
    const helm = get(source.node, 'helm');
    const isRead = !get(helm, 'valuesObject') && !rendersNothing(source);
    return (isRead && get(helm, 'values')) || [];
  });
}

function faultOf(broken: BrokenYaml, assumption: UnverifiedReason | undefined, row: Row, context: SetContext): Fault {
  const { at, leftover } = broken;
  if (!leftover) {
    const unverified = broken.hasPlaceholder ? VALUES_TEMPLATE : assumption;
    return { kind: 'syntax', at, message: `not valid YAML: ${broken.message}`, help: QUOTE, unverified };
  }
  const { help } = notReplaced(leftover, row, context);
  const message = `${leftover} is not replaced, so the inline values are not valid YAML`;
  return { kind: 'template', at, message, help: `${help} ${QUOTE}`.trimStart(), unverified: assumption };
}
