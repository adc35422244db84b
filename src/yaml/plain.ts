import type { Scalar } from './node.ts';

type Value = Scalar['value'];

const spelt = (value: Value, words: string): [string, Value][] => words.split(' ').map((word) => [word, value]);

const WORDS = new Map([
  ...spelt(null, ' ~ null Null NULL'),
  ...spelt(true, 'true True TRUE y Y yes Yes YES on On ON'),
  ...spelt(false, 'false False FALSE n N no No NO off Off OFF'),
  ...spelt(Number.NaN, '.nan .NaN .NAN'),
  ...spelt(Number.POSITIVE_INFINITY, '.inf .Inf .INF +.inf +.Inf +.INF'),
  ...spelt(Number.NEGATIVE_INFINITY, '-.inf -.Inf -.INF'),
]);

const LONGEST_WORD = 5;

const PREFIXED_INTEGER = /^([-+]?)0(x[\da-f]+|b[01]+|o?[0-7]+)$/i;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const MISPLACED_UNDERSCORE = /(?<!\d)_|_(?!\d)/;
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]\d\d?:\d\d?:\d\d?(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)| \d\d?:\d\d?:\d\d?(?:\.\d+)?)?$/;

/** An unquoted scalar as sigs.k8s.io/yaml types it, by YAML 1.1's rules. A date stays a string. */
export function plainScalar(text: string): string | number | boolean | null {
  if (text.length <= LONGEST_WORD) {
    const word = WORDS.get(text);
    if (word !== undefined) return word;
  }
  return text.charCodeAt(0) <= 0x39 ? (numberOf(text) ?? text) : text;
}

/** As kustomize types one in a resource file, where only `true` and `false` are booleans. */
export function resourceScalar(text: string): Value {
  const value = plainScalar(text);
  return typeof value === 'boolean' && text.toLowerCase() !== String(value) ? text : value;
}

export function isTimestamp(text: string): boolean {
  // Every unquoted value of a build is asked, and few have a dash after the year.
  if (text.charAt(4) !== '-') return false;
  const [, year, month, day] = TIMESTAMP.exec(text) ?? [];
  if (year === undefined) return false;
  return new Date(Date.UTC(Number(year), Number(month) - 1, Number(day))).getUTCMonth() === Number(month) - 1;
}

/** The JSON key that sigs.k8s.io/yaml makes of a typed key. It prints a float with 32-bit precision. */
export function jsonKey(value: Value, text: string): string {
  if (typeof value !== 'number' || !Number.isFinite(value)) return typeof value === 'number' ? text : String(value);
  if (/^[-+]?[1-9]\d*$/.test(text)) return text.replace('+', '');
  if (/x|^[^.e]*$/i.test(text)) return String(value);
  if (!Number.isFinite(Math.fround(value))) return value < 0 ? '-.inf' : '.inf';
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== Math.fround(value)) digits++;
  const short = Number(value.toPrecision(digits));
  const size = Math.abs(short);
  if (size === 0 || (size >= 1e-4 && size < 1e6)) return String(short);
  return short.toExponential().replace(/e([-+])(\d)$/, 'e$10$2');
}

function numberOf(text: string): number | undefined {
  if (text.startsWith('.') && MISPLACED_UNDERSCORE.test(text)) return undefined;
  const digits = text.replaceAll('_', '');
  const [, sign, body] = PREFIXED_INTEGER.exec(digits) ?? [];
  if (body !== undefined) {
    const literal = /^\d/.test(body) ? `0o${body}` : `0${body}`;
    // Past 64 bits Go gives up on an integer, and tries the text as a float.
    const limit = sign === '' ? 2n ** 64n - 1n : sign === '+' ? 2n ** 63n - 1n : 2n ** 63n;
    if (Number(literal) <= 2 ** 64 && BigInt(literal) <= limit)
      return sign === '-' ? 0 - Number(literal) : Number(literal);
  }
  const value = DECIMAL.test(digits) ? Number(digits) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}
