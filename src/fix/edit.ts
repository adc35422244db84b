import type { Fix } from '../report/report.ts';
import { type Decoded, decodeText } from '../yaml/decode.ts';

export interface Outcome {
  readonly applied: readonly Fix[];
  readonly skipped: readonly { readonly fix: Fix; readonly reason: string }[];
}

/** Splices fixes into a file's bytes. Decoding and encoding the whole would lose what is not valid Unicode. */
export function spliceFixes(bytes: Buffer, fixes: readonly Fix[]): Outcome & { readonly bytes: Buffer } {
  const decoded = decodeText(bytes);
  const { text, encoding } = decoded;
  const lineStarts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  const byteOffset = byteOffsets(bytes, decoded);
  const applied: Fix[] = [];
  const skipped: { fix: Fix; reason: string }[] = [];
  const pieces: Buffer[] = [];
  let copied = 0;
  let previous = { start: -1, end: 0 };
  for (const fix of fixes.toSorted((a, b) => a.line - b.line || a.column - b.column)) {
    const start = offsetOf(text, lineStarts[fix.line - 1], fix.column);
    if (start === undefined || !text.startsWith(fix.original, start)) {
      skipped.push({ fix, reason: `"${fix.original}" is not at column ${fix.column}` });
    } else if (start < previous.end || start === previous.start) {
      skipped.push({ fix, reason: 'it overlaps another fix' });
    } else {
      previous = { start, end: start + fix.original.length };
      pieces.push(bytes.subarray(copied, byteOffset(start)), encode(fix.replacement, encoding));
      copied = byteOffset(previous.end);
      applied.push(fix);
    }
  }
  return { bytes: Buffer.concat([...pieces, bytes.subarray(copied)]), applied, skipped };
}

/** Columns count characters, some of which take two units of a string. */
function offsetOf(text: string, lineStart: number | undefined, column: number): number | undefined {
  if (lineStart === undefined) return undefined;
  let offset = lineStart;
  for (let passed = 1; passed < column; passed++) {
    const code = text.codePointAt(offset);
    if (code === undefined || code === 0x0a || code === 0x0d) return undefined;
    offset += code > 0xffff ? 2 : 1;
  }
  return offset;
}

/** Maps offsets in the text, asked for in ascending order, to offsets in the bytes. */
function byteOffsets(bytes: Buffer, { text, encoding, bom }: Decoded): (offset: number) => number {
  if (encoding !== 'utf-8') return (offset) => 2 + 2 * offset;
  let reached = 0;
  let byte = bom ? 3 : 0;
  return (offset) => {
    for (const [index, valid] of text.slice(reached, offset).split('\ufffd').entries()) {
      // The decoder writes one U+FFFD for up to three invalid bytes.
      if (index) byte += [3, 2].find((length) => bytes.toString('utf8', byte, byte + length) === '\ufffd') ?? 1;
      byte += Buffer.byteLength(valid);
    }
    reached = offset;
    return byte;
  };
}

function encode(text: string, encoding: Decoded['encoding']): Buffer {
  return encoding === 'utf-16be' ? Buffer.from(text, 'utf16le').swap16() : Buffer.from(text, encoding);
}
