/** Go's unicode.IsSpace, which unlike JavaScript's `\s` has U+0085 and lacks U+FEFF. */
export function isSpace(char: string): boolean {
  return /\p{White_Space}/u.test(char);
}

/** Go's strings.TrimFunc. */
export function trimWhere(text: string, test: (char: string) => boolean): string {
  const chars = [...text];
  const start = chars.findIndex((char) => !test(char));
  return start < 0 ? '' : chars.slice(start, chars.findLastIndex((char) => !test(char)) + 1).join('');
}

export function trimSpace(text: string): string {
  return isSpace(text.charAt(0)) || isSpace(text.slice(-1)) ? trimWhere(text, isSpace) : text;
}

export function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}

/** Go maps case one character at a time: there is no final sigma, and U+0130 becomes a plain i. */
export function toLower(text: string): string {
  return isAscii(text) ? text.toLowerCase() : text.replace(/./gsu, (char) => [...char.toLowerCase()][0] ?? char);
}

/** Go's strings.Cut, with `undefined` after a separator that is absent. */
export function cut(text: string, separator: string): [before: string, after: string | undefined] {
  const index = text.indexOf(separator);
  return index < 0 ? [text, undefined] : [text.slice(0, index), text.slice(index + separator.length)];
}

/** Go's path.Clean. */
export function cleanPath(path: string): string {
  const rooted = path.startsWith('/');
  const kept: string[] = [];
  for (const segment of path.split('/')) {
    if (segment === '' || segment === '.') continue;
    if (segment !== '..') kept.push(segment);
    else if (kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (!rooted) kept.push(segment);
  }
  return (rooted ? '/' : '') + kept.join('/') || '.';
}

/** Go orders strings by their UTF-8 bytes, and JavaScript by UTF-16 units. */
export function compareBytes(a: string, b: string): number {
  if (!isAscii(a) && !isAscii(b)) return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return a < b ? -1 : Number(a > b);
}

const SHORT_ESCAPES = new Map([...'\x07\b\f\n\r\t\v"\\'].map((char, index) => [char, 'abfnrtv"\\'[index]]));

/** Go's strconv.Quote. */
export function quote(text: string): string {
  const escaped = text.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (char) => {
    const code = char.codePointAt(0) ?? 0;
    const [letter, digits] = code < 0x80 ? ['x', 2] : code <= 0xffff ? ['u', 4] : ['U', 8];
    return `\\${SHORT_ESCAPES.get(char) ?? letter + code.toString(16).padStart(digits, '0')}`;
  });
  return `"${escaped}"`;
}
