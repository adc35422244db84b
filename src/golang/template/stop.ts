// The two ways in which a render ends early. Neither extends Error, because a stack trace costs more than a render.
import { isUtf8 } from 'node:buffer';
import { LIMITS } from '../../common/limits.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { integerOf, Opaque, OpenMap, type Value } from './value.ts';

/** Go certainly fails here. A function leaves the offset to its caller. */
export class Failure {
  constructor(
    readonly message: string,
    readonly offset = 0,
  ) {}
}

/** What Go does from here on cannot be told. */
export class UnknownResult {
  constructor(readonly why: UnverifiedReason) {}
}

export function notEvaluated(what: string): UnknownResult {
  return new UnknownResult({ reason: 'template-function', message: `${what} is not evaluated` });
}

function beyondLimit(what: string): UnknownResult {
  return new UnknownResult({ reason: 'limit', message: `the template ${what}` });
}

export function checkSize(length: number): void {
  if (length > LIMITS.templateBytes) throw beyondLimit(`exceeds the limit of ${LIMITS.templateBytes} bytes of text`);
}

export function checkSteps(steps: number): void {
  if (steps > LIMITS.templateSteps) throw beyondLimit(`exceeds the limit of ${LIMITS.templateSteps} steps`);
}

export function checkDepth(depth: number): void {
  if (depth > LIMITS.nesting) throw beyondLimit(`exceeds the limit of ${LIMITS.nesting} levels of nesting`);
}

/** Stops unless the value, or for a map the set of its keys, is known. */
export function checkKnown(value: Value | undefined): void {
  if (value instanceof Opaque || value instanceof OpenMap) throw new UnknownResult(value.why);
}

/** What `if` makes of a value, and the opposite of Sprig's `empty`. */
export function isTruthy(value: Value | undefined): boolean {
  if (value instanceof Map && value.size > 0) return true;
  checkKnown(value);
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Map) return false;
  return typeof value === 'number' ? value !== 0 : Boolean(integerOf(value) ?? value);
}

/** Bytes as text. A Go string may hold any bytes, which a JavaScript string cannot. */
export function decodeUtf8(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw notEvaluated('text that is not UTF-8');
  return bytes.toString();
}
