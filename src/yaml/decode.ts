import { isUtf8 } from 'node:buffer';

export interface Decoded {
  readonly text: string;
  readonly encoding: 'utf-8' | 'utf-16le' | 'utf-16be';
  readonly bom: boolean;
}

/** Like Go's readers, this knows UTF-16 only by its byte order mark. Line ends are left as they are. */
export function decodeText(bytes: Buffer): Decoded {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) {
    return { text: bytes.toString('utf16le', 2), encoding: 'utf-16le', bom: true };
  }
  if (bytes[0] === 0xfe && bytes[1] === 0xff) {
    const units = Buffer.from(bytes.subarray(2, bytes.length - (bytes.length % 2)));
    return { text: units.swap16().toString('utf16le'), encoding: 'utf-16be', bom: true };
  }
  const bom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return { text: bytes.toString('utf8', bom ? 3 : 0), encoding: 'utf-8', bom };
}

/** The offset in the decoded text of the first bytes that were not UTF-8, or -1. */
export function firstInvalidUtf8(bytes: Buffer, text: string): number {
  if (!text.includes('\ufffd') || isUtf8(bytes)) return -1;
  const { encoding, bom } = decodeText(bytes);
  if (encoding !== 'utf-8') return -1;
  const body = bytes.subarray(bom ? 3 : 0);
  const replaced = Buffer.from(text);
  let same = 0;
  while (same < body.length && body[same] === replaced[same]) same++;
  return text.lastIndexOf('\ufffd', replaced.toString('utf8', 0, same).length);
}
