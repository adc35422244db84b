import { isConstraint, LONGEST_CONSTRAINT, satisfies } from '../../semver.ts';
import { Failure, isTruthy, notEvaluated } from '../stop.ts';
import { kindName, OpenMap, typeName, type Value } from '../value.ts';
import { define, type Functions, SHALLOW, variadic } from './define.ts';

const typeIs = define(['string', 'any'], (name, value) => name === typeOf(value), SHALLOW);

export const LOGIC: Functions = {
  default: variadic(['any'], 'any', (fallback, [given = null]) => (isTruthy(given) ? given : fallback), SHALLOW),
  empty: define(['any'], (value) => !isTruthy(value), SHALLOW),
  coalesce: variadic([], 'any', (values) => values.find(isTruthy) ?? null, SHALLOW),
  all: variadic([], 'any', (values) => values.every(isTruthy), SHALLOW),
  any: variadic([], 'any', (values) => values.some(isTruthy), SHALLOW),
  ternary: define(['any', 'any', 'bool'], (yes, no, condition) => (condition ? yes : no), SHALLOW),
  fail: define(['string'], (message) => {
    throw new Failure(message);
  }),
  kindOf: define(['any'], kindName, SHALLOW),
  kindIs: define(['string', 'any'], (name, value) => name === kindName(value), SHALLOW),
  typeOf: define(['any'], typeOf, SHALLOW),
  typeIs,
  typeIsLike: typeIs,
  semverCompare: define(['string', 'string'], (constraint, version, budget) => {
    if (constraint.length > LONGEST_CONSTRAINT) throw notEvaluated('such a long version range');
    budget.spend(constraint.length + version.length);
    const result = satisfies(version, constraint);
    if (result !== undefined) return result;
    throw new Failure(isConstraint(constraint) ? 'invalid semantic version' : `improper constraint: ${constraint}`);
  }),
};

function typeOf(value: Value): string {
  if (Array.isArray(value) || value instanceof OpenMap) throw notEvaluated('the exact type of a list or map');
  return value === null ? '<nil>' : typeName(value);
}
