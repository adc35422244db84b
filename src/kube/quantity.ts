// Amounts such as `500m` and `1Gi` (resource.ParseQuantity).

import type { Node } from '../yaml/node.ts';

/** Go takes a missing number for zero, so `Mi` is a quantity. */
const QUANTITY = /^([+-]?\d*\.?\d*)(?:([numkMGTPE])|([KMGTPE])i|[eE]([+-]?\d+))?$/;
const DECIMAL_EXPONENTS: Readonly<Record<string, number>> = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};

/** Undefined if the text is no quantity. */
function parseQuantity(text: string): number | undefined {
  const trimmed = text.trim();
  const match = trimmed === '' ? null : QUANTITY.exec(trimmed);
  if (!match) return undefined;
  const [, written = '', decimal = '', binary, exponent] = match;
  const digits = /\d/.test(written) ? written : '0';
  if (binary) return Number(digits) * 1024 ** ('KMGTPE'.indexOf(binary) + 1);
  return Number(`${digits}e${exponent ?? DECIMAL_EXPONENTS[decimal] ?? 0}`);
}

export function quantityOf(node: Node | undefined): number | undefined {
  if (node?.kind !== 'scalar') return undefined;
  if (typeof node.value === 'number') return node.value;
  return typeof node.value === 'string' ? parseQuantity(node.value) : undefined;
}
