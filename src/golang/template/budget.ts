import { checkDepth, checkKnown, checkSize, checkSteps } from './stop.ts';
import { emptyLike, type Value } from './value.ts';

const CHARACTERS_PER_STEP = 16;
const ITEMS_PER_STEP = 4;

/** Counts the work of one render. */
export class TemplateBudget {
  private steps = 0;

  get spent(): number {
    return this.steps;
  }

  spend(steps: number): void {
    this.steps += steps;
    checkSteps(this.steps);
  }

  /** Pays for the value itself, without what it holds. */
  weigh(value: Value): void {
    if (typeof value === 'string') {
      checkSize(value.length);
      this.spend(value.length / CHARACTERS_PER_STEP);
    } else if (Array.isArray(value)) {
      this.spend(value.length / ITEMS_PER_STEP);
    }
  }

  /**
   * Pays for reading all of a value, and stops unless all of it is known. Returns the length of its texts.
   * Code that walks it afterwards needs no guard against cycles or against parts that are shared a million times.
   */
  inspect(value: Value, depth = 0): number {
    this.spend(1);
    if (typeof value === 'string') {
      this.weigh(value);
      return value.length;
    }
    checkKnown(value);
    checkDepth(depth);
    let length = 0;
    if (Array.isArray(value)) for (const item of value) length += this.inspect(item, depth + 1);
    if (value instanceof Map)
      for (const [key, item] of value) length += this.inspect(key) + this.inspect(item, depth + 1);
    checkSize(length);
    return length;
  }

  copy(value: Value, depth = 0): Value {
    this.spend(1);
    checkDepth(depth);
    if (Array.isArray(value)) return value.length === 0 ? value : value.map((item) => this.copy(item, depth + 1));
    if (!(value instanceof Map)) return value;
    const copy = emptyLike(value);
    for (const [key, item] of value) copy.set(key, this.copy(item, depth + 1));
    return copy;
  }
}
