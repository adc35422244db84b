// How many of the objects that apps deploy were checked against a schema.

import type { Span } from '../common/file.ts';
import { hasCelRules } from '../kube/crd.ts';
import type { Model } from '../load/model.ts';
import { type ValidatedObject, validatedObjects } from '../rules/shared/validated.ts';
import type { Summary } from './report.ts';

/** An object that several apps deploy from one folder or release counts once. */
export function countObjects(model: Model, isShown: (at: Span) => boolean): Summary['objects'] {
  const isInScope = ({ object, sources = [] }: ValidatedObject): boolean =>
    sources.length > 0 && (isShown(object.at) || sources.some(({ node }) => isShown(node)));
  const schemas = validatedObjects(model)
    .filter(isInScope)
    .map(({ schema }) => schema);
  const withoutSchema = schemas.filter((schema) => schema === undefined).length;
  return {
    validated: schemas.length - withoutSchema,
    withoutSchema,
    withCelRules: schemas.filter((schema) => typeof schema === 'object' && hasCelRules(schema)).length,
  };
}
