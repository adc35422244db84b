/** "1 error", "2 errors". */
export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** "a, b and 3 more". `show` escapes or decorates a name. */
export function someOf(names: readonly string[], most: number, show: (name: string) => string = String): string {
  const shown = names.slice(0, most).map((name) => show(clip(name, 120)));
  return shown.join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** At most `length` UTF-16 units, and never half a character. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** As `someOf`, with each name in quotes and in full. */
export const listOf = (names: readonly string[], most = 8): string =>
  names
    .slice(0, most)
    .map((name) => `"${name}"`)
    .join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');

/** The text inside a pair of quotes, or else all of it. */
export const unquote = (text: string): string => text.replace(/^(["'])(.*)\1$/, '$2');
