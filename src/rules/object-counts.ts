// How many of the objects that apps deploy were checked against a schema.

import type { Span } from '../common/file.ts';
import { hasCelRules } from '../kube/crd.ts';
import type { Model } from '../load/model.ts';
import { type ValidatedObject, validatedObjects } from './shared/validated.ts';

export interface ObjectCounts {
  readonly validated: number;
  /** Of these only the metadata was checked. Most are custom resources with no CRD in sight. */
  readonly withoutSchema: number;
  /** Those of `validated` whose CRD also has rules in CEL, which were not evaluated. */
  readonly withCelRules: number;
}

/** An object that several apps deploy from one folder or release counts once. */
export function countObjects(model: Model, isShown: (at: Span) => boolean): ObjectCounts {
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
