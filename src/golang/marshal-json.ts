import { unicodeEscape } from '../common/printable.ts';
import { compareBytes } from './strings.ts';

const HTML_UNSAFE = /[<>&\u2028\u2029]/g;

/** Go's json.Marshal of plain data, or MarshalIndent: keys are sorted by their bytes, and HTML is escaped. */
export function marshalJson(data: unknown, indent = '', margin = ''): string {
  if (typeof data !== 'object' || data === null) return JSON.stringify(data).replace(HTML_UNSAFE, unicodeEscape);
  const inner = margin + indent;
  const parts = Array.isArray(data)
    ? data.map((item) => marshalJson(item, indent, inner))
    : Object.entries(data)
        .sort(([a], [b]) => compareBytes(a, b))
        .map(([key, value]) => `${marshalJson(key)}:${indent && ' '}${marshalJson(value, indent, inner)}`);
  const text = indent && parts.length > 0 ? `\n${inner}${parts.join(`,\n${inner}`)}\n${margin}` : parts.join(',');
  return Array.isArray(data) ? `[${text}]` : `{${text}}`;
}
