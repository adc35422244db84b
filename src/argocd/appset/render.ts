// Fills a row into a template. Each string and each key is rendered by itself, after the YAML is parsed.
import type { Span } from '../../common/file.ts';
import { LIMITS } from '../../common/limits.ts';
import { lazy, memoize } from '../../common/memo.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { UNKNOWN_MARK } from '../../golang/template/execute.ts';
import { renderTemplate } from '../../golang/template/render.ts';
import { Opaque } from '../../golang/template/value.ts';
import { newMapping, newSequence, newUnknown } from '../../yaml/edit.ts';
import { keyOf, type Mapping, type Node, type Scalar } from '../../yaml/node.ts';
import { traceAction } from '../../yaml/trace.ts';
import { gravestOf } from './assumption.ts';
import { type SetContext, spend } from './context.ts';
import { mutatingTexts, withEffectsOf } from './effects.ts';
import { lineWithin } from './line-within.ts';
import { dataOf, getParameter, isEmptyRow, type Params, type Row } from './row.ts';

export interface RenderError {
  readonly at: Span;
  readonly message: string;
  /** `parse` and `braces` fail whatever the row holds. `patch`: what templatePatch rendered is of no use. */
  readonly phase: 'parse' | 'execute' | 'braces' | 'patch';
  /** For `patch`, whose errors Argo CD words in several ways. */
  readonly help?: string;
}

/** A string as far as it is known, with UNKNOWN_MARK for each value that is not. */
export interface Sketch {
  readonly text: string;
  readonly hasGuessedCondition: boolean;
}

type Result = { readonly text: string } | { readonly why: UnverifiedReason };

export const hasTemplate = memoize((node: Node): boolean => {
  if (node.kind === 'map') return [...node.fields].some(([key, value]) => key.includes('{{') || hasTemplate(value));
  return node.kind === 'list' ? node.items.some(hasTemplate) : node.kind === 'scalar' && node.text.includes('{{');
});

export const FAILED: UnverifiedReason = { reason: 'template-function', message: 'its template fails' };
const TOO_LONG: UnverifiedReason = {
  reason: 'limit',
  message: `the template exceeds the limit of ${LIMITS.templateBytes} bytes of text`,
};
const CHARACTERS_PER_STEP = 64;

export class Renderer {
  readonly errors: RenderError[] = [];
  /** The strings that depend on something unknown, by the node that they became. */
  readonly unknownTexts = new Map<Node, Scalar>();
  private readonly data = lazy(() => dataOf(withEffectsOf(this.whole, this.row, this.context)));

  /** `whole` holds all the strings that are rendered with this row. */
  constructor(
    private readonly row: Row,
    private readonly context: SetContext,
    private readonly whole: Node,
    private readonly missingKey = context.missingKey,
  ) {}

  node(node: Node): Node {
    if (isEmptyRow(this.row) || this.context.prunedFields.has(node)) return node;
    if (node.kind === 'scalar') return node.text.includes('{{') ? this.scalar(node) : node;
    if (node.kind === 'unknown' || !hasTemplate(node)) return node;
    spend(this.context, node.kind === 'map' ? node.fields.size : node.items.length);
    if (node.kind === 'map') return this.mapping(node);
    const items = node.items.map((item) => this.node(item));
    return newSequence(node, items);
  }

  text(template: string, at: Span): Result {
    if (!template.includes('{{')) return { text: template };
    const result = this.context.usesGoTemplate ? this.execute(template, at) : this.substitute(template, at);
    spend(this.context, 1 + ('text' in result ? result.text : template).length / CHARACTERS_PER_STEP);
    return result;
  }

  /** `condition` is what each unknown condition is taken to be. Undefined if the template fails even so. */
  sketch(template: string, condition: boolean): Sketch | undefined {
    const { context, missingKey } = this;
    spend(context, 1 + template.length / CHARACTERS_PER_STEP);
    if (!context.usesGoTemplate) {
      const text = template.replace(/\{\{(.*?)\}\}/g, (action, key: string) => {
        const value = getParameter(this.row, key.trim());
        if (value instanceof Opaque) return UNKNOWN_MARK;
        return typeof value === 'string' ? value : action;
      });
      return { text, hasGuessedCondition: false };
    }
    const guess = { condition, wasUsed: false };
    const onSpent = (steps: number): void => spend(context, steps);
    const result = renderTemplate(template, this.dataFor(template), { missingKey, onSpent, guess });
    return result.status === 'ok' ? { text: result.text, hasGuessedCondition: guess.wasUsed } : undefined;
  }

  private mapping(node: Mapping): Node {
    const fields = new Map<string, Node>();
    for (const [key, value] of node.fields) {
      const name = key.includes('{{') ? this.text(key, keyOf(value)) : undefined;
      fields.set(name && 'text' in name ? name.text : key, this.node(value));
    }
    return newMapping(node, fields);
  }

  /** It points at the list element or file that holds the value, or else at the template. */
  private scalar(node: Scalar): Node {
    const result = this.text(node.text, node);
    if ('why' in result) {
      const unknown = newUnknown(node, result.why);
      if (result.why !== FAILED && result.why.reason !== 'limit') this.unknownTexts.set(unknown, node);
      return unknown;
    }
    const { text } = result;
    const origin = traceAction(node.text, text, this.row.writtenIn);
    const written = origin?.kind === 'scalar' ? origin : node;
    const { file, start, end, keyStart, keyEnd, style } = written;
    const assumption = gravestOf(node.assumption, written.assumption, this.row.assumption);
    return { kind: 'scalar', file, start, end, keyStart, keyEnd, value: text, text, style, assumption };
  }

  private execute(template: string, at: Span): Result {
    const { context } = this;
    const result = renderTemplate(template, this.dataFor(template), {
      missingKey: this.missingKey,
      withoutFunctions: this.absentFunctions(template),
      onSpent: (steps) => spend(context, steps),
    });
    if (result.status === 'ok') return { text: result.text };
    if (result.status === 'unknown') return { why: result.why };
    this.errors.push({ at: lineWithin(at, template, result.offset), message: result.message, phase: result.phase });
    return { why: FAILED };
  }

  private dataFor(template: string): Params {
    const { whole, row, context } = this;
    return mutatingTexts(whole).includes(template) ? dataOf(withEffectsOf(whole, row, context, template)) : this.data();
  }

  private absentFunctions(template: string): Set<string> | undefined {
    if (!/slugify|Yaml/.test(template)) return undefined;
    const { may } = this.context;
    return new Set([
      ...(may('slugifyFunction') ? [] : ['slugify']),
      ...(may('yamlTemplateFunctions') ? [] : ['toYaml', 'fromYaml', 'fromYamlArray']),
    ]);
  }

  /** The default mode: a key that the row lacks is left in place. */
  private substitute(template: string, at: Span): Result {
    let text = '';
    let from = 0;
    let why: UnverifiedReason | undefined;
    let hasPairOnOneLine = false;
    for (let open = template.indexOf('{{'); open >= 0; open = template.indexOf('{{', from)) {
      const close = template.indexOf('}}', open + 2);
      if (close < 0) {
        // Without such a pair, Argo CD does not take the string for a template.
        if (!hasPairOnOneLine) break;
        this.errors.push({ at: lineWithin(at, template, open), message: 'a "{{" is not closed', phase: 'braces' });
        return { why: FAILED };
      }
      const key = template.slice(open + 2, close);
      hasPairOnOneLine ||= !key.includes('\n');
      const value = getParameter(this.row, key.trim());
      if (value instanceof Opaque) why ??= value.why;
      text += typeof value === 'string' ? template.slice(from, open) + value : template.slice(from, close + 2);
      from = close + 2;
      if (text.length > LIMITS.templateBytes) return { why: TOO_LONG };
    }
    return why ? { why } : { text: text + template.slice(from) };
  }
}
