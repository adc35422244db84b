import { quote } from '../strings.ts';
import type { TemplateToken } from './lexer.ts';
import { decodeUtf8, Failure, notEvaluated } from './stop.ts';

const PIECE = /\\(?:x[\da-fA-F]{2}|[0-3][0-7]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)|[^\\]+/gs;
const INTEGER = /^(?:0[xX](?:_?[\da-fA-F])+|0[bB](?:_?[01])+|0[oO]?(?:_?[0-7])+|0|[1-9](?:_?\d)*)$/;
const FLOAT = /^(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
/** Longer than any 64-bit number needs to be, in binary and with underscores. */
const LONGEST_NUMBER = 200;

/** The value of a string, a raw string or a character constant. */
export function readQuoted({ text, offset }: TemplateToken): string | bigint {
  const mark = text.charAt(0);
  const body = text.slice(1, -1);
  if (mark === '`') return body.replaceAll('\r', '');
  const pieces = (body.match(PIECE) ?? []).map((piece) => {
    const decoded = decodePiece(piece, mark);
    if (decoded === undefined) throw new Failure('invalid syntax', offset);
    return decoded;
  });
  if (mark === '"') {
    return decodeUtf8(
      Buffer.concat(pieces.map((piece) => (typeof piece === 'number' ? Buffer.of(piece) : Buffer.from(piece)))),
    );
  }
  const codes = pieces.flatMap((piece) =>
    typeof piece === 'number' ? piece : [...piece].map((char) => char.codePointAt(0) ?? 0),
  );
  if (codes[0] === undefined) throw new Failure('invalid syntax', offset);
  if (codes.length > 1) throw new Failure(`malformed character constant: ${text}`, offset);
  return BigInt(codes[0]);
}

/** Text, or a number for a single byte. Undefined for an escape that Go lacks. */
function decodePiece(piece: string, mark: string): string | number | undefined {
  if (!piece.startsWith('\\')) return piece;
  const letter = piece.charAt(1);
  if (piece.length === 2) return letter === mark ? mark : '\x07\b\f\n\r\t\v\\'['abfnrtv\\'.indexOf(letter)];
  if (/\d/.test(letter)) return Number.parseInt(piece.slice(1), 8);
  const code = Number.parseInt(piece.slice(2), 16);
  if (letter === 'x') return code;
  return code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? undefined : String.fromCodePoint(code);
}

export function readNumber({ text, offset }: TemplateToken): bigint | number {
  const unsigned = text.replace(/^[+-]/, '');
  // Go reads a signed hexadecimal number that holds an `e` as a float.
  if (text.length > LONGEST_NUMBER || /^[+-]0x.*e/i.test(text)) throw notEvaluated('an unusual number');
  if (INTEGER.test(unsigned)) {
    const size = BigInt(unsigned.replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
    const value = text.startsWith('-') ? -size : size;
    if (BigInt.asIntN(64, value) === value) return value;
    if (BigInt.asUintN(64, value) === value) throw notEvaluated(`the number ${text}`);
    throw new Failure(`integer overflow: ${quote(text)}`, offset);
  }
  if (/^\d+$/.test(unsigned)) throw new Failure(`integer overflow: ${quote(text)}`, offset);
  if (FLOAT.test(unsigned) && Number.isFinite(Number(text))) return Number(text);
  if (/[_ipP]/.test(text)) throw notEvaluated(`the number ${text}`);
  throw new Failure(`illegal number syntax: ${quote(text)}`, offset);
}
