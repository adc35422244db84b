import type { Events } from './events.ts';
import type { Scalar } from './node.ts';
import type { ObjectId } from './object-id.ts';
import { isTimestamp, LONGEST_WORD, plainScalar } from './plain.ts';
import { unusual } from './read-error.ts';
import { scalarText } from './scalar-text.ts';

/** Past this many keys, searching a mapping's earlier keys costs more than building it. */
const MOST_KEYS = 200;
const IN_LIST = -1;
const METADATA_PARTS = new Map<string, keyof ObjectId>([
  ['name', 'name'],
  ['namespace', 'namespace'],
]);

/** The cheap pass: a document's shape and id, with no nodes. Whatever needs nodes to be judged makes it `irregular`. */
export class Survey implements Events {
  shape: 'empty' | 'map' | 'list' | 'scalar' = 'empty';
  readonly id: { -readonly [Part in keyof ObjectId]: string } = { apiVersion: '', kind: '', name: '', namespace: '' };
  hasItems = false;
  irregular = false;

  private readonly text: string;
  /** The keys so far of every open mapping. Those of the innermost start at `base`. */
  private readonly hashes: number[] = [];
  private count = 0;
  private base = IN_LIST;
  private readonly outerBases: number[] = [];
  private atKey = false;
  private inMetadata = false;
  /** The part of the id that the next value is. */
  private idPart: keyof ObjectId | undefined = undefined;

  constructor(text: string) {
    this.text = text;
  }

  open(kind: 'map' | 'list'): void {
    if (this.outerBases.length === 0) this.shape = kind;
    this.outerBases.push(this.base);
    this.idPart = undefined;
    this.atKey = kind === 'map';
    this.base = this.atKey ? this.count : IN_LIST;
  }

  close(): void {
    if (this.base !== IN_LIST) this.count = this.base;
    this.base = this.outerBases.pop() ?? IN_LIST;
    this.empty();
  }

  scalar(style: Scalar['style'], start: number, end: number, indent: number): void {
    if (this.atKey) {
      this.key(style, start, end);
      return;
    }
    if (this.outerBases.length === 0 || isNotFinite(this.text, start, end)) this.irregular = true;
    if (this.idPart) {
      const text = scalarText(this.text, style, start, end, indent);
      if (style !== 'plain' || plainScalar(text) !== null) this.id[this.idPart] = text;
    }
    this.empty();
  }

  empty(): void {
    this.atKey = this.base !== IN_LIST;
    this.idPart = undefined;
  }

  anchor(): void {}

  alias(): void {
    this.irregular = true;
    if (this.atKey) this.atKey = false;
    else this.empty();
  }

  collectionKey(start: number): never {
    throw unusual(start);
  }

  private key(style: Scalar['style'], start: number, end: number): void {
    const { text, hashes, base, count } = this;
    const quoted = style === 'plain' ? undefined : scalarText(text, style, start, end, 0);
    const hash = quoted === undefined ? hashOf(text, start, end) : hashOf(quoted, 0, quoted.length);
    let irregular = count - base > MOST_KEYS || (quoted === undefined && isSpecial(text, start, end));
    for (let index = base; index < count && !irregular; index++) irregular = hashes[index] === hash;
    this.irregular ||= irregular;
    hashes[this.count++] = hash;
    this.atKey = false;
    this.idPart = undefined;
    const depth = this.outerBases.length;
    if (depth === 1) this.topKey(quoted ?? text.slice(start, end));
    else if (depth === 2 && this.inMetadata) this.idPart = METADATA_PARTS.get(quoted ?? text.slice(start, end));
  }

  private topKey(key: string): void {
    this.idPart = key === 'apiVersion' ? 'apiVersion' : key === 'kind' ? 'kind' : undefined;
    this.inMetadata = key === 'metadata';
    this.hasItems ||= key === 'items';
  }
}

/** Equal hashes are only a suspicion, which building the document settles. */
function hashOf(text: string, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 131) + text.charCodeAt(at)) & 0x3fffffff;
  return hash;
}

/** A merge key, or one that Go does not read as a string. */
function isSpecial(text: string, start: number, end: number): boolean {
  // A number, a date and `<<` start with a character below the letters.
  if (text.charCodeAt(start) > 0x3c && end - start > LONGEST_WORD) return false;
  const key = text.slice(start, end);
  if (typeof plainScalar(key) !== 'string') return true;
  return key.charCodeAt(0) <= 0x3c && (key === '<<' || isTimestamp(key));
}

/** JSON has no `.inf` or `.nan`. */
function isNotFinite(text: string, start: number, end: number): boolean {
  if (end - start < 4 || end - start > LONGEST_WORD || text.charCodeAt(end - 4) !== 0x2e) return false;
  return /^[-+]?\.(?:inf|nan)$/i.test(text.slice(start, end));
}
