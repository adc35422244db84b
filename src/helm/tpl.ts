// Helm's `tpl`, for the objects that a known chart takes whole from its values.

import { LIMITS } from '../common/limits.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { toValue } from '../golang/template/from-node.ts';
import { renderTemplate } from '../golang/template/render.ts';
import { OpenMap, type Value } from '../golang/template/value.ts';
import { walk } from '../yaml/edit.ts';
import { isText, type Node } from '../yaml/node.ts';
import { parseYaml } from '../yaml/read.ts';
import { traceRendered } from '../yaml/trace.ts';

const NEEDS_CHART: UnverifiedReason = {
  reason: 'chart-registry',
  message: 'only the chart itself, which is not looked up, can render this template',
};

/** Renders the templates of one chart, which share one budget. */
export class Tpl {
  private steps = 0;

  /** `template` is a string or a mapping. Without `item`, its data is the chart's, of which nothing is known. */
  objects(template: Node, item?: Node): Node[] | UnverifiedReason {
    const source = isText(template)
      ? template.value
      : this.render('{{ toYaml .it }}', new Map([['it', toValue(template)]]));
    const data = item ? toValue(item) : new OpenMap(NEEDS_CHART);
    if (typeof source !== 'string') return source;
    const text = data instanceof Map ? this.render(source, data) : NEEDS_CHART;
    if (typeof text !== 'string') return text;
    const { documents } = parseYaml({ ...template.file, text: text.replaceAll('<no value>', '') });
    if (documents.some(({ problem }) => problem)) return NEEDS_CHART;
    // A mapping's own range need not cover its fields.
    const at = { file: template.file, start: template.start, end: endOf(template) };
    const rendering = { template: at, data: item ? [item] : [], assumption: () => undefined };
    return documents.flatMap((document) => document.node() ?? []).map((node) => traceRendered(node, rendering));
  }

  private render(text: string, data: Map<string, Value>): string | UnverifiedReason {
    if (this.steps > LIMITS.templateSteps)
      return { reason: 'limit', message: `the chart's templates exceed the limit of ${LIMITS.templateSteps} steps` };
    const onSpent = (steps: number): void => {
      this.steps += steps;
    };
    const result = renderTemplate(text, data, { missingKey: 'zero', onSpent });
    if (result.status === 'ok') return result.text;
    // Helm has functions that Argo CD lacks, so an error here proves nothing.
    return result.status === 'unknown' ? result.why : NEEDS_CHART;
  }
}

function endOf(template: Node): number {
  let { end } = template;
  for (const part of walk(template)) if (part.file === template.file) end = Math.max(end, part.end);
  return end;
}
