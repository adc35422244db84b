import { inline } from '../common/printable.ts';
import type { Position } from '../yaml/position.ts';

/** How much of a long line is shown before, within and after the marked part. */
const CONTEXT = { before: 60, marked: 120, after: 40 };
const WHOLE_LINE = 140;

const WIDE = /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60]/gu;
const COMBINING = /\p{Mn}/gu;

/** The terminal cells that a text takes. */
const cells = (text: string): number => [...text.replace(COMBINING, '').replace(WIDE, '  ')].length;

const shown = (text: string): string => inline(text.replaceAll('\t', '    '));

/** A line as it is safe to print, and the carets that mark a position under it. */
export function frame(excerpt: string, at: Position): { code: string; indent: number; carets: number } {
  const line = [...excerpt.trimEnd()];
  const start = Math.min(Math.max(at.column - 1, 0), line.length);
  let end = at.endLine > at.line ? line.length : Math.min(Math.max(at.endColumn - 1, start), line.length);
  let [from, to] = [0, line.length];
  if (line.length > WHOLE_LINE) {
    from = Math.max(start - CONTEXT.before, 0);
    end = Math.min(end, start + CONTEXT.marked);
    to = Math.min(end + CONTEXT.after, line.length);
  }
  const upTo = (index: number): string => (from ? '…' : '') + shown(line.slice(from, index).join(''));
  const indent = cells(upTo(start));
  return { code: upTo(to) + (to < line.length ? '…' : ''), indent, carets: Math.max(cells(upTo(end)) - indent, 1) };
}
