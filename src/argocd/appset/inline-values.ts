// Inline Helm values that hold an unknown parameter. Those that are known are parsed like any app's.

import type { Fault } from '../../common/fault.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { get, type Node } from '../../yaml/node.ts';
import { rendersNothing, sourceKeysOf, sourceSpecsOf } from '../source/spec.ts';
import { asGuess } from './assumption.ts';
import type { Renderer } from './render.ts';
import type { Row } from './row.ts';
import { brokenYamlIn } from './sketch.ts';

const VALUES_TEMPLATE: UnverifiedReason = {
  reason: 'placeholder',
  message: 'the inline values are a template, not YAML',
};

export function* inlineValuesFaults(app: Node, renderer: Renderer, row: Row): Generator<Fault> {
  if (renderer.unknownTexts.size === 0) return;
  const spec = get(app, 'spec');
  for (const source of sourceSpecsOf(spec, sourceKeysOf(spec)[0])) {
    const values = get(source.node, 'helm', 'values');
    if (values?.kind !== 'unknown' || get(source.node, 'helm', 'valuesObject') || rendersNothing(source)) continue;
    const template = renderer.unknownTexts.get(values);
    const broken = template && brokenYamlIn(template, renderer);
    if (!broken) continue;
    const doubt = broken.isCertain ? (template.assumption ?? row.assumption) : asGuess(values.why);
    yield {
      kind: 'syntax',
      at: broken.at,
      message: `not valid YAML: ${broken.message}`,
      help: 'Argo CD would report: error converting YAML to JSON',
      unverified: broken.hasPlaceholder ? VALUES_TEMPLATE : doubt,
    };
  }
}
