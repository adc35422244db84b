interface Variable<T> {
  readonly name: string;
  value: T;
  readonly shadowed: Variable<T> | undefined;
}

/** The variables of one template. A lookup costs the same however many there are. */
export class VariableScope<T> {
  private readonly stack: Variable<T>[] = [];
  private readonly visible = new Map<string, Variable<T> | undefined>();

  constructor(root: T) {
    this.declare('$', root);
  }

  declare(name: string, value: T): void {
    const variable = { name, value, shadowed: this.visible.get(name) };
    this.stack.push(variable);
    this.visible.set(name, variable);
  }

  find(name: string): { value: T } | undefined {
    return this.visible.get(name);
  }

  mark(): number {
    return this.stack.length;
  }

  /** Forgets what was declared since the mark. */
  release(mark: number): void {
    while (this.stack.length > mark) {
      const { name, shadowed } = this.stack.pop() as Variable<T>;
      this.visible.set(name, shadowed);
    }
  }
}
