import { quote } from '../strings.ts';
import type { TemplateBudget } from './budget.ts';
import { callFunction, checkArity, parameterAt, toArgument } from './call.ts';
import type { Definition } from './functions/define.ts';
import { findFunction } from './functions/index.ts';
import type { VariableScope } from './scope.ts';
import { checkDepth, Failure, isTruthy, UnknownResult } from './stop.ts';
import type { Command, Operand, Pipeline } from './syntax.ts';
import { Opaque, OpenMap, StringMap, typeName, type Value } from './value.ts';

export type MissingKey = 'default' | 'zero' | 'error';

/**
 * Go has two kinds of nothing. `undefined` is no value at all, and a field of it is again no value. `null` is a nil
 * that a map or list holds: a field of it is an error, and it turns into no value when it leaves a command.
 */
export type Result = Value | undefined;

export interface Frame {
  readonly dot: Result;
  readonly scope: VariableScope<Result>;
  readonly depth: number;
}

/** What the previous command hands on: nothing for the first of a pipeline. */
type Piped = readonly [] | readonly [Result];

/** Evaluates the pipelines of one render. */
export class Evaluator {
  constructor(
    readonly budget: TemplateBudget,
    private readonly missingKey: MissingKey,
    private readonly hasEffects: boolean,
  ) {}

  pipeline(pipeline: Pipeline, frame: Frame): Result {
    let piped: Piped = [];
    for (const command of pipeline.commands) piped = [this.command(command, piped, frame) ?? undefined];
    for (const name of pipeline.variables) {
      if (pipeline.assigns) variable(name, pipeline.offset, frame).value = piped[0];
      else frame.scope.declare(name, piped[0]);
    }
    return piped[0];
  }

  private command({ head, args }: Command, piped: Piped, frame: Frame): Result {
    const { term, fields, offset } = head;
    if (fields.length === 0 && term.kind === 'function') return this.call(term.name, { head, args }, piped, frame);
    const hasArguments = args.length + piped.length > 0;
    if (fields.length === 0 && hasArguments) {
      throw new Failure(`can't give argument to non-function ${head.text === '(' ? '(...)' : head.text}`, offset);
    }
    if (term.kind === 'constant' && term.value === null) throw new Failure('nil is not a command', offset);
    return this.operand(head, frame, hasArguments);
  }

  private operand(operand: Operand, frame: Frame, hasArguments = false): Result {
    const { fields, offset } = operand;
    this.budget.spend(1 + fields.length);
    let value = this.term(operand, frame);
    let remaining = fields.length;
    for (const name of fields) {
      if (--remaining === 0 && hasArguments && value instanceof Map) {
        throw new Failure(`${name} is not a method but has arguments`, offset);
      }
      value = this.field(value, name, offset);
    }
    return value;
  }

  private term(operand: Operand, frame: Frame): Result {
    const { term } = operand;
    switch (term.kind) {
      case 'constant':
        return term.value;
      case 'dot':
        return frame.dot;
      case 'variable':
        return variable(term.name, operand.offset, frame).value;
      case 'function':
        return this.call(term.name, { head: operand, args: [] }, [], frame);
      case 'pipeline':
        checkDepth(frame.depth);
        return this.pipeline(term.pipeline, { ...frame, depth: frame.depth + 1 });
    }
  }

  private field(receiver: Result, name: string, offset: number): Result {
    if (receiver instanceof Map) {
      const value = receiver.get(name);
      if (value !== undefined) return value;
      if (receiver instanceof OpenMap) return new Opaque(receiver.why);
      if (this.missingKey === 'error') throw new Failure(`map has no entry for key ${quote(name)}`, offset);
      if (this.missingKey === 'default') return undefined;
      return receiver instanceof StringMap ? '' : null;
    }
    if (receiver instanceof Opaque) return new Opaque(receiver.why);
    if (receiver === null) throw new Failure(`nil pointer evaluating interface {}.${name}`, offset);
    if (receiver !== undefined) throw new Failure(`can't evaluate field ${name} in type ${typeName(receiver)}`, offset);
    if (this.missingKey === 'error') throw new Failure(`nil data; no entry for key ${quote(name)}`, offset);
    return undefined;
  }

  private call(name: string, { head, args }: Command, piped: Piped, frame: Frame): Result {
    const definition = findFunction(name) as Definition;
    checkArity(name, definition, args.length + piped.length, head.offset);
    if (name === 'and' || name === 'or') return this.shortCircuit(name === 'or', args, piped, frame);
    const values = args.map((operand, index) =>
      toArgument(this.operand(operand, frame), parameterAt(definition, index), operand),
    );
    for (const value of piped) values.push(toArgument(value, parameterAt(definition, args.length), head));
    return callFunction(name, definition, values, { budget: this.budget, offset: head.offset });
  }

  private shortCircuit(stopsAt: boolean, args: readonly Operand[], piped: Piped, frame: Frame): Result {
    let value: Result;
    for (const operand of args) {
      value = this.operand(operand, frame);
      try {
        if (isTruthy(value) === stopsAt) return value;
      } catch (stop) {
        if (stop instanceof UnknownResult && !this.hasEffects) return new Opaque(stop.why);
        throw stop;
      }
    }
    return piped.length > 0 ? piped[0] : value;
  }
}

export function variable(name: string, offset: number, { scope }: Frame): { value: Result } {
  const found = scope.find(name);
  if (!found) throw new Failure(`undefined variable: ${name}`, offset);
  return found;
}
