// Most mappings of a manifest have one or two keys, and a run keeps them all. A Map takes three times the memory of this.

import type { Node } from './node.ts';

type Field = [key: string, value: Node];

export class SmallMap implements ReadonlyMap<string, Node> {
  private firstKey: string | undefined = undefined;
  private first: Node | undefined = undefined;
  private secondKey: string | undefined = undefined;
  private second: Node | undefined = undefined;

  get size(): number {
    return Number(this.first !== undefined) + Number(this.second !== undefined);
  }

  get(key: string): Node | undefined {
    if (key === this.firstKey) return this.first;
    return key === this.secondKey ? this.second : undefined;
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  /** Returns the map to go on with, which is a new Map once there is a third key. */
  set(key: string, value: Node): SmallMap | Map<string, Node> {
    if (this.firstKey === undefined || key === this.firstKey) {
      this.firstKey = key;
      this.first = value;
    } else if (this.secondKey === undefined || key === this.secondKey) {
      this.secondKey = key;
      this.second = value;
    } else {
      return new Map<string, Node>()
        .set(this.firstKey, this.first as Node)
        .set(this.secondKey, this.second as Node)
        .set(key, value);
    }
    return this;
  }

  forEach(visit: (value: Node, key: string, map: this) => void): void {
    if (this.first) visit(this.first, this.firstKey as string, this);
    if (this.second) visit(this.second, this.secondKey as string, this);
  }

  keys(): MapIterator<string> {
    return this.toArray()
      .map(([key]) => key)
      .values();
  }

  values(): MapIterator<Node> {
    return this.toArray()
      .map(([, value]) => value)
      .values();
  }

  entries(): MapIterator<Field> {
    return this.toArray().values();
  }

  [Symbol.iterator](): MapIterator<Field> {
    return this.entries();
  }

  private toArray(): Field[] {
    if (!this.first) return [];
    const first: Field = [this.firstKey as string, this.first];
    return this.second ? [first, [this.secondKey as string, this.second]] : [first];
  }
}
