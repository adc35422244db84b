// Each library reads `[...]` in its own way. A reader starts after the `[` and gives undefined for a class it rejects.

type Range = readonly [low: string, high: string];

interface CharacterClass {
  readonly accepts: (char: string) => boolean;
  /** The index of the closing bracket. */
  readonly end: number;
}

export type ClassReader = (chars: readonly string[], start: number) => CharacterClass | undefined;

/** Pairs of characters, each the two ends of a range. */
const POSIX_CLASSES = new Map([
  ['alnum', '09AZaz'],
  ['alpha', 'AZaz'],
  ['blank', '\t\t  '],
  ['cntrl', '\x00\x1f\x7f\x7f'],
  ['digit', '09'],
  ['graph', '!~'],
  ['lower', 'az'],
  ['print', ' ~'],
  ['punct', '!/:@[`{~'],
  ['space', '\t\n\r\r  '],
  ['upper', 'AZ'],
  ['xdigit', '09AFaf'],
]);

function codeOf(char: string): number {
  return char.codePointAt(0) ?? 0;
}

function classOf(ranges: readonly Range[], negated: boolean, end: number): CharacterClass {
  const within = (code: number): boolean => ranges.some(([low, high]) => codeOf(low) <= code && code <= codeOf(high));
  return { accepts: (char) => within(codeOf(char)) !== negated, end };
}

/** gobwas takes one range or one list, never a mix: `[a-z0-9]` does not compile. */
export const readGobwasClass: ClassReader = (chars, start) => {
  const negated = chars[start] === '!';
  let index = negated ? start + 1 : start;
  const [low = '', dash, high = '', close] = chars.slice(index, index + 4);
  if (dash === '-') {
    return close === ']' && codeOf(low) <= codeOf(high) ? classOf([[low, high]], negated, index + 3) : undefined;
  }
  const ranges: Range[] = [];
  for (; chars[index] !== ']'; index++) {
    const char = chars[index] === '\\' ? chars[++index] : chars[index];
    if (char === undefined) return undefined;
    ranges.push([char, char]);
  }
  return ranges.length > 0 ? classOf(ranges, negated, index) : undefined;
};

interface ClassSyntax {
  readonly negators: string;
  /** Whether a `-` that is not inside a range stands for itself. */
  readonly looseDash?: boolean;
  /** Whether a leading `]` stands for itself, and `[:digit:]` is understood. */
  readonly posix?: boolean;
}

/** The usual form: any number of characters and ranges. */
export function classReader({ negators, looseDash, posix }: ClassSyntax): ClassReader {
  return (chars, start) => {
    const negated = negators.includes(chars[start] ?? ']');
    const ranges: Range[] = [];
    let index = negated ? start + 1 : start;
    const take = (): string | undefined => {
      const char = chars[index++];
      if (char === '\\') return chars[index++];
      return !looseDash && (char === '-' || char === ']') ? undefined : char;
    };
    while (chars[index] !== ']' || (posix && ranges.length === 0)) {
      const named = posix && chars[index] === '[' && /^\[:(\w*):\]/.exec(chars.slice(index, index + 10).join(''));
      if (named) {
        const pairs = POSIX_CLASSES.get(named[1] ?? '');
        if (!pairs) return undefined;
        for (let at = 0; at < pairs.length; at += 2) ranges.push([pairs.charAt(at), pairs.charAt(at + 1)]);
        index += named[0].length;
        continue;
      }
      const low = take();
      const isRange = chars[index] === '-' && (!looseDash || chars[index + 1] !== ']');
      if (isRange) index++;
      const high = isRange ? take() : low;
      if (low === undefined || high === undefined) return undefined;
      ranges.push([low, high]);
    }
    return ranges.length > 0 ? classOf(ranges, negated, index) : undefined;
  };
}
