import type { TemplateBudget } from './budget.ts';
import { type Definition, NIL_DICT, type ParameterType, Unordered } from './functions/define.ts';
import { Failure, UnknownResult } from './stop.ts';
import type { Operand } from './syntax.ts';
import { Opaque, typeName, type Value } from './value.ts';

const TYPE_NAMES = { string: 'string', int: 'int', bool: 'bool', dict: 'map[string]interface {}' };

export function checkArity(name: string, { parameters, rest }: Definition, count: number, offset: number): void {
  if (rest ? count >= parameters.length : count === parameters.length) return;
  const wanted = `${rest ? 'at least ' : ''}${parameters.length}`;
  throw new Failure(`wrong number of args for ${name}: want ${wanted} got ${count}`, offset);
}

export function parameterAt({ parameters, rest }: Definition, index: number): ParameterType {
  return parameters[index] ?? rest ?? 'any';
}

/** Go converts nothing on the way into a function, except that a constant such as `2.0` serves as an int. */
export function toArgument(value: Value | undefined, parameter: ParameterType, { term, text, offset }: Operand): Value {
  if (parameter === 'any' || value instanceof Opaque) return value ?? null;
  const wanted = TYPE_NAMES[parameter];
  const constant = term.kind === 'constant';
  if (value === undefined || (constant && value === null)) {
    if (parameter === 'dict') return NIL_DICT;
    throw new Failure(constant ? `cannot assign nil to ${wanted}` : `invalid value; expected ${wanted}`, offset);
  }
  if (typeName(value) === wanted) return value;
  if (!constant) throw new Failure(`wrong type for value; expected ${wanted}; got ${typeName(value)}`, offset);
  if (parameter === 'int' && typeof value === 'number' && Number.isInteger(value)) return BigInt(value);
  if (parameter === 'dict') throw new Failure(`can't handle ${text} for arg of type ${wanted}`, offset);
  throw new Failure(`expected ${parameter === 'int' ? 'integer' : wanted}; found ${text}`, offset);
}

/** A result that cannot be told is Opaque, and stops the render only where it is used. */
export function callFunction(
  name: string,
  definition: Definition,
  values: readonly Value[],
  { budget, offset }: { budget: TemplateBudget; offset: number },
): Value {
  try {
    const args = values.map((given, index) => {
      const value = definition.ignoresOrder && given instanceof Unordered ? given.items : given;
      const parameter = parameterAt(definition, index);
      if (value instanceof Opaque && !(definition.stores && parameter === 'any')) throw new UnknownResult(value.why);
      if (definition.shallow) budget.weigh(value);
      else budget.inspect(value);
      return parameter === 'int' ? Number(value) : value;
    });
    const result = definition.run(args, budget);
    budget.weigh(result);
    return result;
  } catch (stop) {
    if (stop instanceof Failure) throw new Failure(`error calling ${name}: ${stop.message}`, offset);
    // After a change that cannot be followed, any map may be different.
    if (stop instanceof UnknownResult && stop.why.reason !== 'limit' && !definition.mutates)
      return new Opaque(stop.why);
    throw stop;
  }
}
