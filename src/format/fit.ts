import { plural } from '../common/words.ts';

/** A part of a document that can lose items from its end. With no item left, it is not shown at all. */
export interface Section {
  /** What an item is called when it is cut. */
  readonly noun: string;
  readonly items: readonly string[];
  /** For each item, what follows it if there is room once every section has its items. */
  readonly diffs?: readonly string[];
  /** Shown once for neighbours that share it. */
  readonly heading?: string;
  readonly open?: string;
  readonly close?: string;
  /** Gets all its items before any other section gets one. */
  readonly vital?: boolean;
  /** Beyond its first few items, it gets only the room that the diffs leave. */
  readonly isBackground?: boolean;
}

/** A section, with how much of it is shown. */
interface Part extends Section {
  kept: number;
  keptDiffs: readonly string[];
}

/** Every section gets this many items before a long one takes the room that is left. */
const FIRST_SHARE = 5;

const size = (text = ''): number => Buffer.byteLength(text);

/** The head and the sections within `maxBytes`, ending with a sentence on what was cut. */
export function fit(head: string, sections: readonly Section[], maxBytes: number): string {
  const parts = sections.map((section) => ({ ...section, kept: section.items.length, keptDiffs: section.diffs ?? [] }));
  const whole = head + render(parts);
  if (size(whole) <= maxBytes) return whole;

  for (const part of parts) Object.assign(part, { kept: 0, keptDiffs: [] });
  let room = maxBytes - size(head) - size(cutNotice(parts));
  /** Keeps more of a part's items, up to `most`. False if the room runs out first. */
  const grow = (part: Part, most: number): boolean => {
    for (const item of part.items.slice(part.kept, most)) {
      const cost = size(item) + (part.kept ? 0 : size(part.heading) + size(part.open) + size(part.close));
      if (cost > room) return false;
      room -= cost;
      part.kept++;
    }
    return true;
  };
  if (parts.every((part) => !part.vital || grow(part, Infinity))) {
    for (const part of parts) grow(part, FIRST_SHARE);
    for (const part of parts) if (!part.isBackground) grow(part, Infinity);
    for (const part of parts) {
      part.keptDiffs = (part.diffs ?? []).slice(0, part.kept).map((diff) => {
        if (size(diff) > room) return '';
        room -= size(diff);
        return diff;
      });
    }
    for (const part of parts) if (part.isBackground) grow(part, Infinity);
  }
  const text = head + render(parts) + cutNotice(parts);
  // Only a limit that is smaller than the head and the notice cuts in the middle of a sentence.
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(Math.max(maxBytes, 0))).read);
}

function render(parts: readonly Part[]): string {
  const shown = parts.filter(({ kept }) => kept > 0);
  const texts = shown.map(({ heading = '', open = '', close = '', items, kept, keptDiffs }, index) => {
    const isRepeated = heading === shown[index - 1]?.heading;
    const body = items.slice(0, kept).map((item, position) => item + (keptDiffs[position] ?? ''));
    return (isRepeated ? '' : heading) + open + body.join('') + close;
  });
  return texts.join('');
}

function cutNotice(parts: readonly Part[]): string {
  const cut = new Map<string, number>();
  const add = (noun: string, count: number): void => {
    if (count > 0) cut.set(noun, (cut.get(noun) ?? 0) + count);
  };
  for (const { noun, items, kept, diffs = [], keptDiffs } of parts) {
    add(noun, items.length - kept);
    add('diff', diffs.filter(Boolean).length - keptDiffs.filter(Boolean).length);
  }
  const counts = [...cut].map(([noun, count]) => plural(count, noun)).join(', ');
  const rest = cut.has('diff')
    ? 'The JSON report has all but the diffs, which `--diff` prints'
    : 'The JSON report has everything';
  return `**Cut to fit the size limit:** ${counts} not shown. ${rest}.\n`;
}
