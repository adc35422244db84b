// Client-side apply keeps a copy of the whole object in an annotation, and annotations are limited in size.

import { memoize } from '../common/memo.ts';
import { getFields, isNull, isText, type Node } from '../yaml/node.ts';

/** TotalAnnotationSizeLimitB, for the keys and values together. */
export const MOST_ANNOTATION_BYTES = 256 * 1024;

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** Go writes these as six-byte escapes, such as \u003c. */
const ESCAPED_BY_GO = /[<>&\u2028\u2029]/g;

const bytesOfText = (text: string): number => Buffer.byteLength(JSON.stringify(text).replace(ESCAPED_BY_GO, '\\u0000'));

/** A null field and an unknown value count as nothing, so this is never more than the real size. */
function bytesAsJson(node: Node): number {
  if (node.kind === 'unknown') return 0;
  if (node.kind === 'scalar') return isText(node) ? bytesOfText(node.value) : String(node.value).length;
  const parts =
    node.kind === 'list'
      ? node.items.map(bytesAsJson)
      : [...node.fields]
          .filter(([key, value]) => key !== LAST_APPLIED && !isNull(value))
          .map(([key, value]) => bytesOfText(key) + ':'.length + bytesAsJson(value));
  const commas = Math.max(0, parts.length - 1);
  return parts.reduce((sum, bytes) => sum + bytes, '{}'.length + commas);
}

/** The least size that the object's annotations have once kubectl has added its own. */
export const annotationBytesWhenApplied = memoize((body: Node): number => {
  let bytes = LAST_APPLIED.length + bytesAsJson(body) + '\n'.length;
  for (const [key, value] of getFields(body, 'metadata', 'annotations')) {
    if (key !== LAST_APPLIED && isText(value)) bytes += Buffer.byteLength(key) + Buffer.byteLength(value.value);
  }
  return bytes;
});

/** The characters of all keys and values, with room for the punctuation around each. */
function roughLength(node: Node): number {
  let length = 4;
  if (node.kind === 'scalar') length += isText(node) ? node.value.length : LONGEST_NUMBER;
  else if (node.kind === 'list') for (const item of node.items) length += roughLength(item);
  else if (node.kind === 'map') for (const [key, value] of node.fields) length += key.length + roughLength(value);
  return length;
}

const LONGEST_NUMBER = 24;

/** A character takes at most six bytes in JSON, and three more if it is in an annotation, which counts twice. */
const MOST_BYTES_PER_CHARACTER = 9;

/** Rules out most objects at a fraction of the cost of measuring them. */
export const mayBeTooLarge = memoize(
  (body: Node): boolean => LAST_APPLIED.length + roughLength(body) * MOST_BYTES_PER_CHARACTER >= MOST_ANNOTATION_BYTES,
);
