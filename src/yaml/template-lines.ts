// The lines of a template that can print a YAML value, indexed for looking up each value of its output.

import { groupBy } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import { cached, memoize } from '../common/memo.ts';
import { unquote } from '../common/words.ts';

export interface Line extends Span {
  /** Empty for a list item. */
  readonly key: string;
  readonly keyStart: number;
  readonly keyEnd: number;
  /** The literal text around the line's actions. A line with no action has one part. */
  readonly parts: readonly string[];
}

const NO_LINES: readonly Line[] = [];

/** A template of CRDs has thousands of lines with one key, so no lookup goes through them all. Each result is in order. */
class TemplateLines {
  private readonly byKey: ReadonlyMap<string, Line[]>;
  private readonly literals = new Map<string, ReadonlyMap<string | undefined, Line[]>>();
  private readonly withActions: ReadonlyMap<string, Line[]>;

  constructor(readonly all: readonly Line[]) {
    this.byKey = groupBy(all, ({ key }) => key);
    this.withActions = groupBy(all.filter(hasAction), ({ key }) => key);
  }

  withKey(key: string): readonly Line[] {
    return this.byKey.get(key) ?? NO_LINES;
  }

  /** The lines that have this very value, with no action. */
  stating(key: string, text: string): readonly Line[] {
    const byValue = cached(this.literals, key, () =>
      groupBy(this.withKey(key), (line) => (hasAction(line) ? undefined : line.parts[0])),
    );
    return byValue.get(text) ?? NO_LINES;
  }

  /** The lines whose actions could have printed this value. */
  mayPrint(key: string, text: string): readonly Line[] {
    return this.withActions.get(key)?.filter(({ parts }) => fits(parts, text)) ?? NO_LINES;
  }
}

const hasAction = ({ parts }: Line): boolean => parts.length > 1;

function fits(parts: readonly string[], text: string): boolean {
  let from = 0;
  for (const part of parts) {
    from = text.indexOf(part, from);
    if (from < 0) return false;
    from += part.length;
  }
  return text.startsWith(parts[0] ?? '') && text.endsWith(parts.at(-1) ?? '');
}

export const linesOf = memoize(({ file, start, end }: Span): TemplateLines => {
  const pattern = /^([ \t]*(?:- +)?)(?:([\w./-]+):(?=\s|$)[ \t]*)?(.*)$/gm;
  const lines: Line[] = [];
  for (const match of file.text.slice(start, end).matchAll(pattern)) {
    const [whole, indent = '', key = '', rest = ''] = match;
    if (!key && !indent.includes('-')) continue;
    const value = rest.replace(/(^|\s)#[^}]*$/, '').trimEnd();
    const valueStart = start + match.index + whole.length - rest.length;
    const keyStart = key ? start + match.index + indent.length : -1;
    const keyEnd = keyStart + key.length;
    const parts = unquote(value).split(/\{\{.*?\}\}/);
    lines.push({ file, start: valueStart, end: valueStart + value.length, key, keyStart, keyEnd, parts });
  }
  return new TemplateLines(lines);
});
