import { quote } from '../../strings.ts';
import { checkSize, notEvaluated } from '../stop.ts';
import { formatValue, formatWith, integerOf, typeName, type Value } from '../value.ts';

interface Directive {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  readonly verb: string;
}

const DIRECTIVE = /%([-+# 0]*)(\d*)(?:\.(\d*))?(?:\[(\d+)\])?(.?)/gsu;
const RADIX: Readonly<Record<string, number>> = { d: 10, v: 10, x: 16, X: 16, o: 8, b: 2 };
/** Past this fmt stops reading a width as a number. */
const LARGEST_WIDTH = 1e6;

/** fmt.Sprintf for the verbs and flags in common use, with its marks for a wrong type or count. */
export function sprintf(format: string, args: readonly Value[]): string {
  let next = 0;
  let reordered = false;
  let length = 0;
  const text = format.replace(
    DIRECTIVE,
    (whole, flags: string, width: string, precision?: string, position?: string, verb = '') => {
      if (whole === '%%') return '%';
      if (whole === '%') return '%!(NOVERB)';
      const unusual =
        /[# ]/.test(flags) ||
        !/^[vsqdxXobtf]$/.test(verb) ||
        Math.max(Number(width), Number(precision ?? 0)) > LARGEST_WIDTH;
      if (position !== undefined) {
        next = Number(position) - 1;
        reordered = true;
      }
      if (unusual || (position !== undefined && args[next] === undefined))
        throw notEvaluated(`"printf" with ${quote(whole)}`);
      const value = args[next];
      if (value === undefined) return `%!${verb}(MISSING)`;
      next++;
      const directive = {
        flags,
        width: Number(width),
        precision: precision === undefined ? undefined : Number(precision),
        verb,
      };
      if (value === null && verb !== 'v') return `%!${verb}(<nil>)`;
      return formatWith(value, (scalar) => {
        const piece = scalar === null && value !== null ? '<nil>' : formatScalar(scalar, directive);
        length += piece.length;
        checkSize(length);
        return piece;
      });
    },
  );
  if (reordered || next >= args.length) return text;
  return `${text}%!(EXTRA ${args.slice(next).map(describe).join(', ')})`;
}

function describe(value: Value): string {
  if (Array.isArray(value)) throw notEvaluated('the type of a list');
  return value === null ? '<nil>' : `${typeName(value)}=${formatValue(value)}`;
}

function formatScalar(value: Value, directive: Directive): string {
  const { flags, width, precision, verb } = directive;
  const integer = integerOf(value);
  const unsupported = (): unknown => notEvaluated(`"printf" with %${verb} on ${typeName(value)}`);
  if (typeof value === 'string' && 'vsq'.includes(verb)) {
    if (verb === 'q' && flags.includes('+')) throw unsupported();
    const text = precision === undefined ? value : [...value].slice(0, precision).join('');
    return pad(verb === 'q' ? quote(text) : text, directive);
  }
  if (integer !== undefined && verb in RADIX && precision === undefined) {
    const digits = integer.toString(RADIX[verb]);
    return padNumber(verb === 'X' ? digits.toUpperCase() : digits, directive);
  }
  if (typeof value === 'number' && verb === 'f') return padNumber(fixed(value, precision ?? 6), directive);
  if (precision !== undefined) throw unsupported();
  if (typeof value === 'number' && verb === 'v') return padNumber(formatValue(value), directive);
  if (verb === 'v' || (typeof value === 'boolean' && verb === 't')) return pad(formatValue(value), directive);
  if (flags !== '' || width > 0 || /[xXb]/.test(verb) || (verb === 'q' && integer !== undefined)) throw unsupported();
  return `%!${verb}(${describe(value)})`;
}

function fixed(value: number, precision: number): string {
  if (precision > 20 || !(Math.abs(value) < 1e21) || Object.is(value, -0))
    throw notEvaluated('"printf" with such a float');
  // At an exact tie JavaScript rounds away from zero, and Go to the even digit.
  const [, kept] = /^(.*[02468])\.?50{79}$/.exec(value.toFixed(precision + 80)) ?? [];
  return kept ?? value.toFixed(precision);
}

function padNumber(digits: string, directive: Directive): string {
  const { flags, width, verb } = directive;
  const signed = flags.includes('+') && verb !== 'v' && !digits.startsWith('-') ? `+${digits}` : digits;
  if (!flags.includes('0') || flags.includes('-')) return pad(signed, directive);
  return signed.replace(/^[+-]?/, (sign) => sign + '0'.repeat(Math.max(width - signed.length, 0)));
}

function pad(text: string, { flags, width }: Directive): string {
  const missing = width === 0 ? 0 : Math.max(width - [...text].length, 0);
  return flags.includes('-') ? text + ' '.repeat(missing) : (flags.includes('0') ? '0' : ' ').repeat(missing) + text;
}
