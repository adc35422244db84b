// What a replacement writes into one field.

import { LIMITS } from '../../common/limits.ts';
import { marshalJson } from '../../golang/marshal-json.ts';
import { getRaw, newText, toData, unknownIn, withText } from '../../yaml/edit.ts';
import { getString, type Node, type Scalar } from '../../yaml/node.ts';
import { isTimestamp, resourceScalar } from '../../yaml/plain.ts';
import { parseEmbedded } from '../../yaml/read.ts';
import { type Accumulator, unknownValue, unmodelled } from '../accumulator.ts';
import { wrongShape } from '../rewrite.ts';
import { type BuiltScalar, inPlaceOf, isDate, isQuoted, mapScalars, plainCopy, untagged } from '../scalars.ts';
import { type Write, writeField } from './field-path.ts';

/** replacement.setFieldValue. `old` is undefined for a field that is created, and `at` is the field's path. */
export function replacedValue(into: Accumulator, old: Node | undefined, value: Node, target: Node, at: Node): Node {
  const delimiter = getString(target, 'options', 'delimiter');
  if (value.kind === 'unknown') return value;
  if (delimiter && old?.kind === 'unknown') return old;
  const shape = old ?? value;
  if (delimiter && shape.kind !== 'scalar')
    throw wrongShape(shape, getRaw(at), 'a string', 'delimiter option can only be used with scalar nodes');
  if (shape.kind !== 'scalar') return mapScalars(value, (one) => (one.link ? { ...one, link: undefined } : one));

  let text = getRaw(value);
  if (delimiter) {
    const parts = getRaw(old).split(delimiter);
    const index = Number(getRaw(target, 'options', 'index'));
    text = (index < 0 ? [text, ...parts] : parts.toSpliced(index, 1, text)).join(delimiter);
  }
  if (text.length > LIMITS.documentBytes)
    return unknownValue(into, value, { reason: 'limit', message: 'a replaced value is larger than 2 MB' });
  const written = value.kind === 'scalar' ? value : newText(value, '');
  return old?.kind === 'scalar' ? inPlaceOf(old, retyped(old, written, text, at)) : untagged(written, text);
}

const isInteger = (text: string): boolean => /^[-+]?(0x[\da-f_]+|0[ob][\d_]+|[\d_]+)$/i.test(text);

/** Only the text is replaced: the field keeps its YAML tag. */
function retyped(old: BuiltScalar, written: Scalar, text: string, at: Node): BuiltScalar {
  if (old.isUntagged && !isQuoted(old)) return untagged(written, text);
  if (isDate(old) && isTimestamp(text)) return untagged(written, text);
  const next: BuiltScalar = { ...plainCopy(written), text, value: text, isQuoted: isQuoted(old) };
  const tagged = old.tagged ?? old.value;
  if (typeof tagged === 'string' && !isDate(old)) return next;
  const value = resourceScalar(text);
  const wantsInteger = typeof tagged === 'number' && (old.mistyped !== undefined || isInteger(old.text));
  if (typeof value === typeof tagged && !isDate(old) && (!wantsInteger || isInteger(text)))
    return isQuoted(old) ? { ...next, tagged: value } : { ...next, value };
  const type = old.value === null ? 'empty' : `a ${isDate(old) ? 'date' : typeof tagged}`;
  const mistyped = {
    kind: 'invalid',
    at,
    since: '5.0.0',
    message: `the field "${getRaw(at)}" is ${type}, and the replacement's value is of another type`,
    help: 'A field keeps its type: give it a value of the right one first, such as "". Kustomize would report: cannot decode',
    related: { at: old, message: 'the field' },
  } as const;
  // The old value stands for the tag, which a later replacement may still satisfy.
  return { ...next, value: tagged, mistyped };
}

/** From kustomize 5.8 a path may go on into the JSON or YAML that a string holds. */
export function writeInText(
  into: Accumulator,
  old: Scalar,
  steps: readonly string[],
  write: Write,
  isDirect: boolean,
): Node | undefined {
  const [document] = parseEmbedded(old).documents;
  const unknown = (): Node => unknownValue(into, write.at, unmodelled('a replacement edits the YAML inside a string'));
  if (document?.problem) return document.problem.kind === 'syntax' ? undefined : unknown();
  const inner = document?.resourceNode();
  if (!inner) return old.text !== '' && write.creates ? old : undefined;
  const value = (field: Node | undefined): Node => replacedValue(into, field, write.value(field, false), old, write.at);
  const edited = writeField(inner, steps, { ...write, value, insideText: () => undefined });
  // Behind a wildcard kustomize edits a copy, which it throws away.
  if (!edited || !isDirect) return edited && old;
  let isMistyped = false;
  mapScalars(edited, (scalar) => {
    isMistyped ||= scalar.mistyped !== undefined;
    return scalar;
  });
  if (unknownIn(edited) || !/^\s*[[{]/.test(old.text)) return unknown();
  // Kustomize cannot write that as JSON, and leaves the string alone.
  if (isMistyped) return old;
  const isIndented = old.text.includes('\n') && old.text.includes('  ');
  return withText(old, marshalJson(toData(edited), isIndented ? '  ' : ''));
}
