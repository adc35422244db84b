import type { Head } from './document.ts';
import type { Events } from './events.ts';
import { unusual } from './fault.ts';
import type { Scalar } from './node.ts';
import { isTimestamp, plainScalar } from './plain.ts';
import { scalarText } from './scalar-text.ts';

/** Past this many keys, searching a mapping's earlier keys costs more than building it. */
const MOST_KEYS = 200;
const IN_LIST = -1;

/** The cheap pass: a document's shape and head, with no nodes. Whatever needs nodes to be judged makes it `irregular`. */
export class Survey implements Events {
  shape: 'empty' | 'map' | 'list' | 'scalar' = 'empty';
  readonly head: { -readonly [Part in keyof Head]: string } = { apiVersion: '', kind: '', name: '', namespace: '' };
  hasItems = false;
  irregular = false;

  private readonly text: string;
  /** The keys so far of every open mapping. Those of the innermost start at `base`. */
  private readonly keys: string[] = [''];
  private count = 0;
  private base = IN_LIST;
  private readonly outerBases: number[] = [];
  private atKey = false;
  private topKey = '';

  constructor(text: string) {
    this.text = text;
  }

  open(kind: 'map' | 'list'): void {
    if (this.outerBases.length === 0) this.shape = kind;
    this.outerBases.push(this.base);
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
    const depth = this.outerBases.length;
    // JSON has no `.inf` or `.nan`.
    if (end - start <= 5 && end - start >= 4 && this.text[end - 4] === '.' && style === 'plain') {
      const value = plainScalar(this.text.slice(start, end));
      if (typeof value === 'number' && !Number.isFinite(value)) this.irregular = true;
    }
    if (depth === 0) this.irregular = true;
    else if (depth <= 2 && this.base !== IN_LIST) {
      const part = this.headPart(depth);
      if (part) {
        const text = scalarText(this.text, style, start, end, indent);
        if (style !== 'plain' || plainScalar(text) !== null) this.head[part] = text;
      }
    }
    this.empty();
  }

  empty(): void {
    this.atKey = this.base !== IN_LIST;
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
    const { keys, base, count } = this;
    const plain = style === 'plain';
    const key = plain ? this.text.slice(start, end) : scalarText(this.text, style, start, end, 0);
    this.atKey = false;
    if (count - base > MOST_KEYS || (plain && isSpecial(key))) this.irregular = true;
    else for (let index = base; index < count; index++) if (keys[index] === key) this.irregular = true;
    keys[this.count++] = key;
    if (this.outerBases.length === 1) {
      this.topKey = key;
      if (key === 'items') this.hasItems = true;
    }
  }

  private headPart(depth: number): keyof Head | undefined {
    const key = this.keys[this.count - 1];
    if (depth === 1) return key === 'apiVersion' ? 'apiVersion' : key === 'kind' ? 'kind' : undefined;
    if (this.topKey !== 'metadata') return undefined;
    return key === 'name' ? 'name' : key === 'namespace' ? 'namespace' : undefined;
  }
}

/** A merge key, or one that Go does not read as a string. */
function isSpecial(key: string): boolean {
  const first = key.charCodeAt(0);
  if (first > 0x3c) return key.length <= 5 && plainScalar(key) !== key;
  return key === '<<' || plainScalar(key) !== key || isTimestamp(key);
}
