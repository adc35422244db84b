// Matching many globs against many texts without trying every pair. A match must hold the pattern's
// literal text, so these narrow the candidates by that. The caller still tests each one.

import { groupBy, isPresent, unique } from '../common/collections.ts';
import { cached } from '../common/memo.ts';

const WILDCARD = /[*?[\]{}\\]/;

interface Ends {
  readonly prefix: string;
  readonly suffix: string;
}

/** One for each alternative of a pattern that is a single pair of braces, and else one. They hold in every dialect. */
function literalEnds(pattern: string): Ends[] {
  const alternatives = /^\{([^{}[\]\\]*)\}$/.exec(pattern)?.[1]?.split(',') ?? [pattern];
  return alternatives.map((alternative) => {
    const literals = alternative.split(WILDCARD);
    if (literals.length === 1) return { prefix: alternative, suffix: alternative };
    // gobwas lets the end of the pattern close a brace, and what follows that is then no literal.
    const hasOpenBrace = alternative.split('{').length > alternative.split('}').length;
    const [first = '', last = ''] = [literals[0], hasOpenBrace ? '' : literals.at(-1)];
    // `a/**` may match `a`, and `**/b` may match `b`.
    return { prefix: first.replace(/\/$/, ''), suffix: last.replace(/^\//, '') };
  });
}

/** The longest literal text of a pattern that has only `*` and `?`, and has them at both ends. */
function literalMiddle(pattern: string): string {
  if (!/^[*?][^[\]{}\\]*[*?]$/.test(pattern)) return '';
  // `**/` and `/**` may match nothing, slash and all.
  const literals = pattern.split(/\/?[*?]+\/?/);
  return literals.reduce((longest, next) => (next.length > longest.length ? next : longest));
}

/** Items that each have a pattern, looked up by a text. */
export class PatternIndex<T> {
  /** Those whose pattern is a plain text. */
  private readonly byWhole = new Map<string, T[]>();
  /** Those such as `*-team-*`, by the length of the literal text and then by that text. */
  private readonly byMiddle = new Map<number, Map<string, T[]>>();
  /** The others, by the lengths of the two ends, of which there are few, and then by the ends. */
  private readonly shapes = new Map<string, { prefix: number; suffix: number; items: Map<string, T[]> }>();

  constructor(items: Iterable<T>, patternOf: (item: T) => string) {
    for (const item of items) for (const group of this.groupsFor(patternOf(item))) group.push(item);
  }

  /** In groups, so that they can be counted without being copied. */
  mayMatch(text: string): (readonly T[])[] {
    const groups = [this.byWhole.get(text)];
    for (const [length, items] of this.byMiddle) {
      for (let start = 0; start + length <= text.length; start++)
        groups.push(items.get(text.slice(start, start + length)));
    }
    for (const { prefix, suffix, items } of this.shapes.values()) {
      if (Math.max(prefix, suffix) > text.length) continue;
      groups.push(items.get(text.slice(0, prefix) + text.slice(text.length - suffix)));
    }
    return unique(groups.filter(isPresent));
  }

  private groupsFor(pattern: string): T[][] {
    if (!WILDCARD.test(pattern)) return [cached(this.byWhole, pattern, () => [])];
    const middle = literalMiddle(pattern);
    if (middle !== '') {
      const ofLength = cached(this.byMiddle, middle.length, () => new Map());
      return [cached(ofLength, middle, () => [])];
    }
    return literalEnds(pattern).map(({ prefix, suffix }) => {
      const lengths = { prefix: prefix.length, suffix: suffix.length };
      const shape = cached(this.shapes, `${prefix.length} ${suffix.length}`, () => ({ ...lengths, items: new Map() }));
      return cached(shape.items, prefix + suffix, () => []);
    });
  }
}

/** Texts, looked up by a pattern. */
export class TextIndex {
  /** The positions of the texts, by their first or their last so many characters. Made on first use of each length. */
  private readonly byStart = new Map<number, Map<string, number[]>>();
  private readonly byEnd = new Map<number, Map<string, number[]>>();

  constructor(private readonly texts: readonly string[]) {}

  /** In their own order. */
  mayMatch(pattern: string): string[] {
    const positions = literalEnds(pattern).flatMap(({ prefix, suffix }) => {
      const starting = this.having(this.byStart, prefix, (text) => text.slice(0, prefix.length));
      const ending = this.having(this.byEnd, suffix, (text) => text.slice(Math.max(0, text.length - suffix.length)));
      return starting.length < ending.length ? starting : ending;
    });
    return unique(positions)
      .sort((a, b) => a - b)
      .map((position) => this.texts[position] as string);
  }

  private having(index: Map<number, Map<string, number[]>>, end: string, endOf: (text: string) => string): number[] {
    const groups = cached(index, end.length, () =>
      groupBy(this.texts.keys(), (position) => endOf(this.texts[position] as string)),
    );
    return groups.get(end) ?? [];
  }
}
