import { createHash } from 'node:crypto';
import { unicodeEscape } from '../../../common/printable.ts';
import { checkDepth, checkSize, decodeUtf8, Failure, notEvaluated } from '../stop.ts';
import { formatValue, sortedEntries, type Value } from '../value.ts';
import { type Definition, define, type Functions, NIL_LIST } from './define.ts';
import { fromYaml } from './from-yaml.ts';
import { toYaml } from './to-yaml.ts';

export const ENCODING: Functions = {
  b64enc: define(['string'], (text) => Buffer.from(text).toString('base64')),
  b64dec: define(['string'], (text) => {
    const bytes = Buffer.from(text, 'base64');
    if (bytes.toString('base64') !== text.replace(/[\r\n]/g, ''))
      throw notEvaluated('"b64dec" of text that is not base64');
    return decodeUtf8(bytes);
  }),
  sha1sum: hash('sha1'),
  sha256sum: hash('sha256'),
  sha512sum: hash('sha512'),
  toJson: define(['any'], (value) => escapeHtml(toJson(value))),
  toPrettyJson: define(['any'], (value) => escapeHtml(toJson(value, '\n'))),
  toRawJson: define(['any'], (value) => toJson(value)),
  toYaml: define(['any'], toYaml),
  fromYaml: define(['string'], (text, budget) => fromYaml(text, new Map(), budget)),
  fromYamlArray: define(['string'], (text, budget) => fromYaml(text, [], budget)),
  fromJson: define(['string'], (text) => fromJson(text) ?? null),
  mustFromJson: define(['string'], (text) => {
    const value = fromJson(text);
    if (value === undefined) throw new Failure('invalid JSON');
    return value;
  }),
};

function hash(algorithm: string): Definition {
  return define(['string'], (text) => createHash(algorithm).update(text).digest('hex'));
}

function escapeHtml(json: string): string {
  return json.replace(/[<>&]/g, unicodeEscape);
}

/** `margin` starts each line of pretty output, and is empty for compact output. */
function toJson(value: Value, margin = ''): string {
  const inner = margin && `${margin}  `;
  const wrap = (open: string, items: readonly string[], close: string): string => {
    checkSize(items.reduce((length, item) => length + item.length + inner.length, 0));
    return items.length === 0 ? open + close : open + inner + items.join(`,${inner}`) + margin + close;
  };
  if (value === null || value === NIL_LIST) return 'null';
  if (typeof value === 'string') return JSON.stringify(value).replace(/[\u2028\u2029]/g, unicodeEscape);
  if (typeof value === 'number' && value !== 0) return JSON.stringify(value);
  if (Array.isArray(value)) {
    const items = value.map((item) => toJson(item, inner));
    return wrap('[', items, ']');
  }
  if (!(value instanceof Map)) return formatValue(value);
  const fields = sortedEntries(value).map(([key, item]) => `${toJson(key)}:${margin && ' '}${toJson(item, inner)}`);
  return wrap('{', fields, '}');
}

/** Undefined when the text is not JSON. */
function fromJson(text: string): Value | undefined {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    return undefined;
  }
  return fromData(data, 0);
}

function fromData(data: unknown, depth: number): Value {
  checkDepth(depth);
  if (typeof data === 'number' && !Number.isFinite(data)) throw notEvaluated('a number beyond 64 bits');
  if (typeof data !== 'object' || data === null) return data as Value;
  if (Array.isArray(data)) return data.map((item) => fromData(item, depth + 1));
  return new Map(Object.entries(data).map(([key, item]) => [key, fromData(item, depth + 1)]));
}
