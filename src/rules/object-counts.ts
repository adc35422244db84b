// How many of the objects that apps deploy were checked against a schema.

import type { Span } from '../common/file.ts';
import { hasCelRules } from '../kube/crd.ts';
import type { Model } from '../load/model.ts';
import { isServerSidePatch } from './shared/fragments.ts';
import { type ValidatedObject, validatedObjects } from './shared/validated.ts';

export interface ObjectCounts {
  readonly validated: number;
  /** Of these only the metadata was checked. Most are custom resources with no CRD in sight. */
  readonly withoutSchema: number;
  /** These lack something and are applied server-side, so whether they are valid depends on the live object. */
  readonly fragments: number;
  /** Those of `validated` whose CRD also has rules in CEL, which were not evaluated. */
  readonly withCelRules: number;
}

/** An object that several apps deploy from one folder or release counts once. */
export function countObjects(model: Model, isShown: (at: Span) => boolean): ObjectCounts {
  const isInScope = ({ object, sources = [] }: ValidatedObject): boolean =>
    sources.length > 0 && (isShown(object.at) || sources.some(({ node }) => isShown(node)));
  const inScope = validatedObjects(model).filter(isInScope);
  const complete = inScope.filter((validated) => !isServerSidePatch(validated, model));
  // An object of a version that its CRD does not serve has no schema, and was checked against that CRD all the same.
  const checked = complete.filter(({ schema, crd }) => schema !== undefined || crd !== undefined);
  return {
    validated: checked.length,
    withoutSchema: complete.length - checked.length,
    fragments: inScope.length - complete.length,
    withCelRules: checked.filter(({ schema }) => typeof schema === 'object' && hasCelRules(schema)).length,
  };
}
