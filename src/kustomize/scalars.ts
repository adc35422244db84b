// Kustomize edits scalars in place and then prints them, so a value's type depends on what stood there before.

import type { Fault } from '../common/fault.ts';
import type { Span } from '../common/file.ts';
import { mapChildren, newText } from '../yaml/edit.ts';
import { isText, type Node, type Scalar } from '../yaml/node.ts';
import { isTimestamp, plainScalar, resourceScalar } from '../yaml/plain.ts';

/** What kustomize knows of a scalar beyond its value. */
export interface BuiltScalar extends Scalar {
  /** Whether it would be printed in quotes, where that is no longer as it was written. */
  readonly isQuoted?: boolean;
  /** Its value by its tag, where quotes make it print as a string. */
  readonly tagged?: Scalar['value'];
  /** It has no YAML tag, so its text alone decides its type. */
  readonly isUntagged?: boolean;
  /** A label that is added in several places is one node to kustomize: to overwrite one is to overwrite all. */
  readonly link?: object;
  /** Of the scalars with one link, the highest is the current value. */
  readonly revision?: number;
  /** Its text does not fit its tag, which fails the build if it is printed. */
  readonly mistyped?: Fault;
}

export const isQuoted = (scalar: BuiltScalar): boolean => scalar.isQuoted ?? scalar.style !== 'plain';

/** Whether it is an unquoted date, which Go reads as a time. */
export const isDate = (scalar: BuiltScalar): boolean =>
  (scalar.isUntagged ? !scalar.isQuoted : scalar.style === 'plain' && scalar.isQuoted === undefined) &&
  isTimestamp(scalar.text);

const looksTyped = (text: string): boolean => typeof plainScalar(text) !== 'string';

/** Whether Go's YAML printer quotes the string, or writes it as a block. */
const needsQuotes = (text: string): boolean =>
  looksTyped(text) || /\n|^[\s!"#%&'*,>@[\]`{|}]|^[-?:](\s|$)|[\s:]$|: | #/.test(text) || isTimestamp(text);

/** A string that kustomize makes. */
export function builtText(at: Span, text: string): BuiltScalar {
  return { ...newText(at, text), isQuoted: text.includes('\n') || (text !== '' && looksTyped(text)) };
}

export function untagged(at: Scalar, text: string): BuiltScalar {
  return { ...plainCopy(at), text, value: resourceScalar(text), isQuoted: false, isUntagged: true };
}

/** Drops what kustomize knew of it, and keeps where it was written. */
export function plainCopy({
  kind,
  file,
  start,
  end,
  keyStart,
  keyEnd,
  value,
  text,
  style,
  assumption,
}: Scalar): Scalar {
  const copy = { kind, file, start, end, keyStart, keyEnd, value, text, style };
  return assumption ? { ...copy, assumption } : copy;
}

let lastRevision = 0;

/** Gives a new value the place of an old one among its linked copies. */
export function inPlaceOf(old: Node | undefined, next: BuiltScalar): BuiltScalar {
  const link = old?.kind === 'scalar' ? (old as BuiltScalar).link : undefined;
  return link ? { ...next, link, revision: ++lastRevision } : next;
}

const quotedAsString = (scalar: Scalar): BuiltScalar => ({
  ...scalar,
  isQuoted: true,
  value: scalar.text,
  tagged: scalar.value,
});

/** kyaml's FieldSetter: the new value takes the quotes of the old, which make a string of anything. */
export function overwrite(old: Node | undefined, next: BuiltScalar): BuiltScalar {
  if (old?.kind !== 'scalar') return next;
  const quoted = isQuoted(old);
  if (quoted === isQuoted(next)) return inPlaceOf(old, next);
  if (!quoted && next.isUntagged) return inPlaceOf(old, untagged(next, next.text));
  if (!quoted || typeof next.value === 'string' || next.isUntagged)
    return inPlaceOf(old, { ...next, isQuoted: quoted, value: quoted ? next.text : next.value });
  return inPlaceOf(old, quotedAsString(next));
}

export function mapScalars(node: Node, change: (scalar: BuiltScalar) => Node): Node {
  const visit = (child: Node): Node => (child.kind === 'scalar' ? change(child) : mapChildren(child, visit));
  return visit(node);
}

/** Gives all linked scalars the value that was written last. */
export function settleLinks(body: Node): Node {
  const latest = new Map<object, BuiltScalar>();
  mapScalars(body, (scalar) => {
    const { link, revision = 0 } = scalar;
    if (link && revision > (latest.get(link)?.revision ?? 0)) latest.set(link, scalar);
    return scalar;
  });
  return latest.size === 0 ? body : mapScalars(body, (scalar) => (scalar.link && latest.get(scalar.link)) ?? scalar);
}

/** Go's time.RFC3339Nano. */
function formatDate(text: string): string {
  const [, date = '', time = '0:0:0', fraction = '', zone = 'Z'] =
    /^([\d-]+)(?:[Tt ]([\d:]+)(\.\d+)?(.+)?)?$/.exec(text) ?? [];
  const padded = (digits: string): string => digits.replace(/\d+/g, (number) => number.padStart(2, '0'));
  const nanoseconds = fraction.slice(0, 10).replace(/\.?0*$/, '');
  return `${padded(date)}T${padded(time)}${nanoseconds}${/^.00:00$/.test(zone) ? 'Z' : zone}`;
}

/** The value that kustomize prints. */
export const printed = (scalar: BuiltScalar): Scalar =>
  isDate(scalar) ? builtText(scalar, formatDate(scalar.text)) : scalar;

/** Go's strconv.FormatFloat with 'g', as its YAML printer calls it. */
function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-4 && size < 1e6)) return String(value);
  return value.toExponential().replace(/e([-+])(\d)$/, 'e$10$2');
}

/** A JSON patch turns the object into JSON and back, which forgets quotes, links and the spelling of numbers. */
export function throughJson(node: Node): Node {
  return mapScalars(node, (written) => {
    if (written.mistyped) return written;
    const scalar: BuiltScalar = printed(written);
    const { value } = scalar;
    const text = typeof value === 'number' ? formatNumber(value) : String(value);
    const quoted = isText(scalar) && needsQuotes(text);
    const isSame =
      text === scalar.text &&
      quoted === isQuoted(scalar) &&
      !scalar.link &&
      !scalar.isUntagged &&
      !('tagged' in scalar);
    if (isSame) return scalar;
    const normal: BuiltScalar = { ...plainCopy(scalar), text, isQuoted: quoted };
    return normal;
  });
}

/** What kustomize makes of labels or annotations when it reads them as a map of strings and writes them back. */
export function asStrings(pairs: Node): Node {
  return mapChildren(pairs, (value) => {
    if (value.kind === 'unknown') return value;
    if (value.kind !== 'scalar') return builtText(value, '');
    if (isText(value) && !isDate(value) && !(value as BuiltScalar).link) return value;
    const text: BuiltScalar = { ...plainCopy(value), value: value.text, isQuoted: looksTyped(value.text) };
    return text;
  });
}
