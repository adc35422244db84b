import { toLower, trimWhere } from '../strings.ts';

const MAX_NAME_LENGTH = 253;

/** Argo CD's SanitizeName, behind `normalize` and the `basenameNormalized` parameter. */
export function sanitizeName(text: string): string {
  const name = toLower(text).replace(/[^a-z0-9.-]/gu, '-');
  return trimWhere(name.slice(0, MAX_NAME_LENGTH), (char) => char === '-' || char === '.');
}
