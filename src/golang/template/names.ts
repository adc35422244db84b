import { toLower } from '../strings.ts';

const MAX_NAME_LENGTH = 253;

/** Argo CD's SanitizeName, behind `normalize` and the `basenameNormalized` parameter. */
export function sanitizeName(text: string): string {
  const name = toLower(text).replace(/[^a-z0-9.-]/gu, '-');
  return name.slice(0, MAX_NAME_LENGTH).replace(/^[.-]+|[.-]+$/g, '');
}

/** Argo CD's SlugifyName. A smart cut ends at a whole word. */
export function slugify(text: string, maxLength: number, smart: boolean): string {
  const name = sanitizeName(text);
  const slug = (smart ? name : name.slice(0, maxLength)).split(/[.-]/).filter(Boolean).join('-');
  if (slug.length <= maxLength) return slug;
  const dash = slug.lastIndexOf('-', maxLength);
  return slug.slice(0, dash < 0 ? maxLength : dash);
}
