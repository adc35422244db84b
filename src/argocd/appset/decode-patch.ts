// Decodes a rendered templatePatch as an Application.

import { lazy } from '../../common/memo.ts';
import type { Node } from '../../yaml/node.ts';
import { schemaOf } from '../crd.ts';
import { FEATURES, isAtLeast, parseArgoVersion, type Version } from '../version.ts';
import { Decoder, type Schema } from './decode.ts';
import type { RenderError } from './render.ts';

const FIRST_RELEASE = parseArgoVersion(FEATURES.templatePatch.since) as Version;

const objectOf = (fields: Record<string, Schema>): Schema => ({
  type: 'object',
  fields: new Map(Object.entries(fields)),
});

const applicationSchema = lazy(() =>
  objectOf({
    metadata: objectOf({
      name: { type: 'string' },
      namespace: { type: 'string' },
      labels: { type: 'map of string' },
      annotations: { type: 'map of string' },
      finalizers: { ...objectOf({ '[]': { type: 'string' } }), type: 'array' },
    }),
    spec: schemaOf('Application'),
  }),
);

/** The types of later fields are checked with the app, by a rule that knows the version. */
const isInEveryRelease = ({ since, until }: Schema): boolean => !until && (!since || isAtLeast(FIRST_RELEASE, since));

export function decodePatch(patch: Node): { node: Node; errors: RenderError[]; outranked: ReadonlySet<Node> } {
  const decoder = new Decoder(isInEveryRelease);
  const node = decoder.decode(patch, applicationSchema(), 'the patch');
  const errors = decoder.wrongTypes.map(
    ({ at, message, advice }): RenderError => ({
      at,
      message: `in templatePatch, ${message}`,
      phase: 'patch',
      help: `${advice}Argo CD would report: invalid templatePatch`,
    }),
  );
  return { node, errors, outranked: decoder.outranked };
}
