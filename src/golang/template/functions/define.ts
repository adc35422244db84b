import type { TemplateBudget } from '../budget.ts';
import { Opaque, type Value } from '../value.ts';

export type Dict = Map<string, Value>;

interface Types {
  string: string;
  int: number;
  bool: boolean;
  dict: Dict;
  any: Value;
}

export type ParameterType = keyof Types;
type Arguments<P extends readonly ParameterType[]> = { -readonly [K in keyof P]: Types[P[K]] };

interface Traits {
  /** It does not read inside lists and maps, so they may hold unknown parts. */
  readonly shallow?: boolean;
  /** It changes its first argument. */
  readonly mutates?: boolean;
  /** It only stores its `any` argument, which may therefore be Opaque. */
  readonly stores?: boolean;
  /** The order of a list makes no difference to it. */
  readonly ignoresOrder?: boolean;
}

/** `run` throws a Failure where Go's function fails, and UnknownResult where its result cannot be told. */
export interface Definition extends Traits {
  readonly parameters: readonly ParameterType[];
  /** The type of any further arguments. */
  readonly rest?: ParameterType;
  run(args: readonly Value[], budget: TemplateBudget): Value;
}

export type Functions = Readonly<Record<string, Definition>>;

export const SHALLOW: Traits = { shallow: true };

export function define<const P extends readonly ParameterType[]>(
  parameters: P,
  run: (...args: [...Arguments<P>, TemplateBudget]) => Value,
  traits?: Traits,
): Definition {
  return { ...traits, parameters, run: (args, budget) => run(...(args as Arguments<P>), budget) };
}

export function variadic<const P extends readonly ParameterType[], Rest extends ParameterType>(
  parameters: P,
  rest: Rest,
  run: (...args: [...Arguments<P>, Types[Rest][], TemplateBudget]) => Value,
  traits?: Traits,
): Definition {
  const fixed = parameters.length;
  return {
    ...traits,
    parameters,
    rest,
    run: (args, budget) => run(...(args.slice(0, fixed) as Arguments<P>), args.slice(fixed) as Types[Rest][], budget),
  };
}

/** Go's nil map and nil slice, told by identity. They read as empty, and JSON writes them as null. */
export const NIL_DICT: Dict = new Map();
export const NIL_LIST: Value[] = [];

/** A list in Go's random map order. It is unknown to all but the functions that ignore order. */
export class Unordered extends Opaque {
  constructor(readonly items: Value[]) {
    super({ reason: 'template-function', message: 'the order of "keys" and "values" is random without "sortAlpha"' });
  }
}
