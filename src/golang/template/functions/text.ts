import { cleanPath, isAscii, quote, toLower, trimSpace, trimWhere } from '../../strings.ts';
import { sanitizeName, slugify } from '../names.ts';
import { checkSize, decodeUtf8, Failure, notEvaluated } from '../stop.ts';
import { formatValue, StringMap, typeName, type Value } from '../value.ts';
import { type Definition, define, type Functions, variadic } from './define.ts';

const trimAll = define(['string', 'string'], (cutset, text) => {
  const chars = new Set(cutset);
  return trimWhere(text, (char) => chars.has(char));
});

const PATHS = {
  base: mapText((path) => (path === '' ? '.' : (path.split('/').findLast(Boolean) ?? '/'))),
  dir: mapText((path) => cleanPath(path.slice(0, path.lastIndexOf('/') + 1))),
  ext: mapText((path) => (path.lastIndexOf('.') > path.lastIndexOf('/') ? path.slice(path.lastIndexOf('.')) : '')),
  clean: mapText(cleanPath),
  isAbs: mapText((path) => path.startsWith('/')),
};

export const TEXT: Functions = {
  ...PATHS,
  osBase: PATHS.base,
  osDir: PATHS.dir,
  osExt: PATHS.ext,
  osClean: PATHS.clean,
  osIsAbs: PATHS.isAbs,
  normalize: mapText(sanitizeName),
  slugify: variadic([], 'any', slugifyArguments),
  lower: mapText(toLower),
  upper: mapText((text) => (isAscii(text) ? text.toUpperCase() : text.replace(/./gsu, upperChar))),
  title: mapAscii('title', (text) => text.replace(/\b[a-z]/g, upperChar)),
  untitle: mapAscii('untitle', (text) => text.replace(/(?<!\S)[A-Z]/g, toLower)),
  nospace: mapAscii('nospace', (text) => text.replace(/\s/g, '')),
  snakecase: mapText((text) => words(text, 'snakecase').join('_').toLowerCase()),
  kebabcase: mapText((text) => words(text, 'kebabcase').join('-').toLowerCase()),
  camelcase: mapText((text) =>
    words(text, 'camelcase')
      .map((word) => word.replace(/^./, upperChar))
      .join(''),
  ),
  trim: mapText(trimSpace),
  trimAll,
  trimall: trimAll,
  trimPrefix: define(['string', 'string'], (prefix, text) =>
    text.startsWith(prefix) ? text.slice(prefix.length) : text,
  ),
  trimSuffix: define(['string', 'string'], (suffix, text) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  ),
  contains: define(['string', 'string'], (part, text) => text.includes(part)),
  hasPrefix: define(['string', 'string'], (prefix, text) => text.startsWith(prefix)),
  hasSuffix: define(['string', 'string'], (suffix, text) => text.endsWith(suffix)),
  trunc: define(['int', 'string'], truncate),
  abbrev: define(['int', 'string'], (width, text) =>
    width < 4 || Buffer.byteLength(text) <= width ? text : `${truncate(width - 3, text)}...`,
  ),
  substr: define(['int', 'int', 'string'], substring),
  repeat: define(['int', 'string'], repeat),
  indent: define(['int', 'string'], indent),
  nindent: define(['int', 'string'], (width, text) => `\n${indent(width, text)}`),
  replace: define(['string', 'string', 'string'], (old, added, text) =>
    join(added, old === '' ? ['', ...text, ''] : text.split(old)),
  ),
  plural: define(['string', 'string', 'int'], (one, many, count) => (count === 1 ? one : many)),
  quote: variadic([], 'any', (values) => toStrings(values).map(quote).join(' ')),
  squote: variadic([], 'any', (values) =>
    toStrings(values)
      .map((text) => `'${text}'`)
      .join(' '),
  ),
  cat: variadic([], 'any', (values) => toStrings(values).join(' ')),
  toString: define(['any'], formatValue),
  toStrings: define(['any'], toStrings),
  join: define(['string', 'any'], (separator, list) => join(separator, toStrings(list))),
  splitList: define(['string', 'string'], split),
  split: define(['string', 'string'], (separator, text) => numbered(split(separator, text))),
  splitn: define(['string', 'int', 'string'], (separator, count, text) => {
    const parts = count === 0 ? [] : split(separator, text);
    if (count > 0 && parts.length > count) parts.push(parts.splice(count - 1).join(separator));
    return numbered(parts);
  }),
};

function mapText(map: (text: string) => Value): Definition {
  return define(['string'], map);
}

function mapAscii(name: string, map: (text: string) => string): Definition {
  return mapText((text) => {
    if (!isAscii(text)) throw notEvaluated(`"${name}" on text that is not ASCII`);
    return map(text);
  });
}

function upperChar(char: string): string {
  const upper = char.toUpperCase();
  if (upper.length !== char.length) throw notEvaluated(`the upper case of ${quote(char)}`);
  return upper;
}

/** The library has many special rules for digits, runs of capitals and repeated separators. */
function words(text: string, name: string): string[] {
  const found = text.split(/[-_ ]|(?<=[a-z])(?=[A-Z])/);
  if (text !== '' && !found.every((word) => /^(?:[A-Z][a-z]|[a-z])[a-z]*$/.test(word))) {
    throw notEvaluated(`"${name}" on anything but plain words`);
  }
  return found;
}

function slugifyArguments(args: readonly Value[]): string {
  const [maxLength = 50n, smart = true] = args.slice(0, -1);
  const name = args.length > 0 ? (args.at(-1) as Value) : '';
  if (typeof maxLength !== 'bigint') throw wrongType(maxLength, 'int');
  if (typeof smart !== 'boolean') throw wrongType(smart, 'bool');
  if (typeof name !== 'string') throw wrongType(name, 'string');
  if (maxLength <= 0n) throw notEvaluated('"slugify" without a positive length');
  return slugify(name, Number(maxLength), smart);
}

/** The panic of a failed type assertion. */
export function wrongType(value: Value, wanted: string): Failure {
  return new Failure(
    `interface conversion: interface {} is ${value === null ? 'nil' : typeName(value)}, not ${wanted}`,
  );
}

function truncate(count: number, text: string): string {
  if (isAscii(text)) return count < 0 ? text.slice(count) : text.slice(0, count);
  const bytes = Buffer.from(text);
  return decodeUtf8(count < 0 ? bytes.subarray(count) : bytes.subarray(0, count));
}

function substring(start: number, end: number, text: string): string {
  const bytes = Buffer.from(text);
  const from = Math.max(start, 0);
  const to = start >= 0 && (end < 0 || end > bytes.length) ? bytes.length : end;
  if (from > to || to > bytes.length) throw new Failure(`runtime error: slice bounds out of range [${from}:${to}]`);
  return decodeUtf8(bytes.subarray(from, to));
}

function repeat(count: number, text: string): string {
  if (count < 0) throw new Failure('strings: negative Repeat count');
  checkSize(count * text.length);
  return text.repeat(count);
}

function indent(width: number, text: string): string {
  const margin = repeat(width, ' ');
  return margin + join(`\n${margin}`, text.split('\n'));
}

function join(separator: string, parts: readonly string[]): string {
  checkSize(separator.length * (parts.length - 1));
  return parts.join(separator);
}

function split(separator: string, text: string): string[] {
  return separator === '' ? [...text] : text.split(separator);
}

function numbered(parts: readonly string[]): StringMap {
  return new StringMap(parts.map((part, index) => [`_${index}`, part]));
}

/** Sprig takes a single value as a list of one, and drops nils. */
export function toStrings(value: Value): string[] {
  return (Array.isArray(value) ? value : [value]).filter((item) => item !== null).map(formatValue);
}
