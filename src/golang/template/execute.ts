import { quote } from '../strings.ts';
import type { TemplateBudget } from './budget.ts';
import { Evaluator, type Frame, type MissingKey, type Result, variable } from './evaluate.ts';
import { VariableScope } from './scope.ts';
import { checkDepth, checkKnown, checkSize, Failure, isTruthy } from './stop.ts';
import { type Body, type Pipeline, type Program, ROOT_NAME, type Statement } from './syntax.ts';
import { formatValue, Int64, integerOf, Opaque, sortedEntries, type Value } from './value.ts';

type Jump = 'break' | 'continue' | undefined;
type Of<Kind> = Statement & { kind: Kind };

/** Printed in place of an unknown value when the execution guesses. It is a character for private use. */
export const UNKNOWN_MARK = '\ue000';

/** Lets an execution go on past what is unknown. */
export interface Guess {
  /** Whether an unknown condition holds, and an unknown collection has an item. */
  readonly condition: boolean;
  /** Set by the execution if it came to such a condition or collection. */
  wasUsed: boolean;
}

/** Throws a Failure where Go fails, and UnknownResult where the output cannot be told. */
export function execute(
  program: Program,
  data: Value,
  missingKey: MissingKey,
  budget: TemplateBudget,
  guess?: Guess,
): string {
  return new Execution(program, missingKey, budget, guess).run(data);
}

class Execution {
  private readonly evaluator: Evaluator;
  private output = '';

  constructor(
    private readonly program: Program,
    missingKey: MissingKey,
    budget: TemplateBudget,
    private readonly guess: Guess | undefined,
  ) {
    this.evaluator = new Evaluator(budget, missingKey, program.hasEffects);
  }

  run(dot: Value): string {
    this.body(this.program.templates.get(ROOT_NAME) ?? [], { dot, scope: new VariableScope<Result>(dot), depth: 0 });
    return this.output;
  }

  private body(body: Body, frame: Frame): Jump {
    checkDepth(frame.depth);
    this.evaluator.budget.spend(1);
    for (const statement of body) {
      const jump = this.statement(statement, frame);
      if (jump) return jump;
    }
    return undefined;
  }

  private statement(statement: Statement, frame: Frame): Jump {
    switch (statement.kind) {
      case 'text':
        this.write(statement.text);
        return undefined;
      case 'action': {
        const value = this.evaluator.pipeline(statement.pipeline, frame);
        if (statement.pipeline.variables.length === 0) this.write(this.format(value));
        return undefined;
      }
      case 'template':
        this.template(statement, frame);
        return undefined;
      case 'break':
      case 'continue':
        return statement.kind;
      default: {
        const mark = frame.scope.mark();
        const inner = { ...frame, depth: frame.depth + 1 };
        const jump = statement.kind === 'range' ? this.range(statement, inner) : this.choose(statement, inner);
        frame.scope.release(mark);
        return jump;
      }
    }
  }

  private choose({ kind, branches, otherwise }: Of<'if' | 'with'>, frame: Frame): Jump {
    for (const { pipeline, body } of branches) {
      const value = this.evaluator.pipeline(pipeline, frame);
      if (this.guessAbout(value) ?? isTruthy(value))
        return this.body(body, kind === 'with' ? { ...frame, dot: value } : frame);
    }
    return this.body(otherwise, frame);
  }

  private guessAbout(value: Result): boolean | undefined {
    if (!this.guess || !(value instanceof Opaque)) return undefined;
    this.guess.wasUsed = true;
    return this.guess.condition;
  }

  private range({ pipeline, body, otherwise }: Of<'range'>, frame: Frame): Jump {
    const value = this.evaluator.pipeline(pipeline, frame);
    const { variables, offset } = pipeline;
    const mark = frame.scope.mark();
    let ran = false;
    for (const [key, item] of this.entries(value, pipeline)) {
      ran = true;
      variables.forEach((name, index) => {
        variable(name, offset, frame).value = index === variables.length - 1 ? item : key;
      });
      const jump = this.body(body, { ...frame, dot: item });
      frame.scope.release(mark);
      if (jump === 'break') break;
    }
    // In the else branch, Go lets `break` end this range but hands `continue` to the one around it.
    return !ran && this.body(otherwise, frame) === 'continue' ? 'continue' : undefined;
  }

  private *entries(value: Result, { variables, offset }: Pipeline): Iterable<readonly [Value, Value]> {
    const hasItem = this.guessAbout(value);
    if (hasItem) yield [value as Opaque, value as Opaque];
    if (hasItem !== undefined) return;
    checkKnown(value);
    const count = integerOf(value);
    if (count !== undefined) {
      if (variables.length > 1) throw new Failure(`can't use ${count} to iterate over more than one variable`, offset);
      for (let index = 0n; index < count; index++) yield [index, value instanceof Int64 ? new Int64(index) : index];
    } else if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) yield [BigInt(index), item];
    } else if (value instanceof Map) {
      for (const key of value.keys()) this.evaluator.budget.inspect(key);
      yield* sortedEntries(value);
    } else if (value !== undefined) {
      throw new Failure(`range can't iterate over ${formatValue(value)}`, offset);
    }
  }

  private template({ name, pipeline, offset }: Of<'template'>, frame: Frame): void {
    const body = this.program.templates.get(name);
    if (!body) throw new Failure(`template ${quote(name)} not defined`, offset);
    const dot = pipeline && this.evaluator.pipeline(pipeline, frame);
    this.body(body, { dot, scope: new VariableScope(dot), depth: frame.depth + 1 });
  }

  private format(value: Result): string {
    if (value === undefined) return '<no value>';
    if (this.guess && value instanceof Opaque) return UNKNOWN_MARK;
    this.evaluator.budget.inspect(value);
    return formatValue(value);
  }

  private write(text: string): void {
    this.output += text;
    checkSize(this.output.length);
  }
}
