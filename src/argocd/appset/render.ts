// Fills a row into a template. Each string and each key is rendered by itself, after the YAML is parsed.
import { renderTemplate } from '../../golang/template/render.ts';
import { Opaque } from '../../golang/template/value.ts';
import { LIMITS } from '../../limits.ts';
import { lazy, memoize } from '../../memo.ts';
import type { Doubt } from '../../unverified.ts';
import { mappingAt, sequenceAt, unknownAt } from '../../yaml/edit.ts';
import { keyOf, type Node, type Spot } from '../../yaml/node.ts';
import { traceAction } from '../../yaml/trace.ts';
import type { SetContext } from './context.ts';
import { dataOf, lookUp, type Row } from './row.ts';

export interface RenderError {
  readonly at: Spot;
  readonly message: string;
  /** It fails whatever the row holds. */
  readonly isInSyntax: boolean;
}

type Result = { readonly text: string } | { readonly doubt: Doubt };

const hasTemplate = memoize((node: Node): boolean => {
  if (node.kind === 'map') return [...node.fields].some(([key, value]) => key.includes('{{') || hasTemplate(value));
  return node.kind === 'list' ? node.items.some(hasTemplate) : node.kind === 'scalar' && node.text.includes('{{');
});

const FAILED: Doubt = { reason: 'template-function', message: 'its template fails' };

export class Renderer {
  readonly errors: RenderError[] = [];
  private readonly data = lazy(() => dataOf(this.row));

  constructor(
    private readonly row: Row,
    private readonly context: SetContext,
  ) {}

  node(node: Node, skipsKey?: (key: string) => boolean): Node {
    // An empty row leaves the template as it is.
    if (!hasTemplate(node) || (this.row.params.size === 0 && !this.row.open)) return node;
    if (node.kind === 'list')
      return sequenceAt(
        node,
        node.items.map((item) => this.node(item, skipsKey)),
      );
    if (node.kind === 'map') {
      const fields = new Map<string, Node>();
      for (const [key, value] of node.fields) {
        const name = this.text(key, keyOf(value));
        fields.set('text' in name ? name.text : key, skipsKey?.(key) ? value : this.node(value, skipsKey));
      }
      return mappingAt(node, fields);
    }
    if (node.kind !== 'scalar') return node;
    const result = this.text(node.text, node);
    if ('doubt' in result) return unknownAt(node, result.doubt);
    const origin = traceAction(node.text, result.text, this.row.origins);
    const written = origin?.kind === 'scalar' ? origin : node;
    return { ...written, value: result.text, text: result.text, doubt: this.row.doubt ?? node.doubt ?? written.doubt };
  }

  text(template: string, at: Spot): Result {
    if (!template.includes('{{')) return { text: template };
    if (!this.context.usesGoTemplate) return this.substitute(template);
    const { missingKey } = this.context;
    const result = renderTemplate(template, this.data(), {
      missingKey,
      withoutFunctions: this.absentFunctions(template),
    });
    if (result.status === 'ok') return { text: result.text };
    if (result.status === 'unknown') return { doubt: result.doubt };
    this.errors.push({
      at: lineWithin(at, template, result.offset),
      message: result.message,
      isInSyntax: result.phase === 'parse',
    });
    return { doubt: FAILED };
  }

  private absentFunctions(template: string): Set<string> | undefined {
    if (/slugify/.test(template) && !this.context.may('slugifyFunction')) return new Set(['slugify']);
    const lacksYaml = /(to|from)Yaml/.test(template) && !this.context.may('yamlTemplateFunctions');
    return lacksYaml ? new Set(['toYaml', 'fromYaml', 'fromYamlArray']) : undefined;
  }

  /** The default mode: a key that the row lacks is left in place. */
  private substitute(template: string): Result {
    let text = '';
    let from = 0;
    for (let open = template.indexOf('{{'); open >= 0; open = template.indexOf('{{', from)) {
      const close = template.indexOf('}}', open + 2);
      if (close < 0) break;
      const value = lookUp(this.row, template.slice(open + 2, close).trim());
      if (value instanceof Opaque) return { doubt: value.doubt };
      text += typeof value === 'string' ? template.slice(from, open) + value : template.slice(from, close + 2);
      from = close + 2;
      if (text.length > LIMITS.templateBytes)
        return { doubt: { reason: 'limit', message: 'a template renders more than 2 MB' } };
    }
    return { text: text + template.slice(from) };
  }
}

/** In a block of several lines, the line that holds an offset of the template. */
function lineWithin(at: Spot, template: string, offset: number): Spot {
  const line =
    template
      .slice(template.lastIndexOf('\n', offset) + 1)
      .split('\n', 1)[0]
      ?.trim() ?? '';
  const index = template.includes('\n') && line ? at.file.text.slice(at.start, at.end).indexOf(line) : -1;
  return index < 0 ? at : { file: at.file, start: at.start + index, end: at.start + index + line.length };
}
