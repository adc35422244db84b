// The CRD keeps a nested matrix or merge as raw JSON, which ToNestedMatrixGenerator and ToNestedMergeGenerator decode.

import { lazy } from '../../common/memo.ts';
import type { Node } from '../../yaml/node.ts';
import { schemaOf } from '../crd.ts';
import { type SetContext, stop } from './context.ts';
import { Decoder, type Schema } from './decode.ts';

const generatorSchema = lazy(() => schemaOf('ApplicationSet').fields.get('generators')?.fields.get('[]'));

/** A release that lacks a field ignores its type. */
const isInEveryRelease = ({ since, until }: Schema): boolean => !since && !until;

export function decodeNested(kind: 'matrix' | 'merge', generator: Node, context: SetContext): Node {
  // A nested one has no template.
  const fields = [...(generatorSchema()?.fields.get(kind)?.fields ?? [])].filter(([name]) => name !== 'template');
  const decoder = new Decoder(isInEveryRelease);
  const decoded = decoder.decode(generator, { type: 'object', fields: new Map(fields) }, kind);
  const [wrong] = decoder.wrongTypes;
  if (!wrong) return decoded;
  const help = `${wrong.advice}Argo CD would report: json: cannot unmarshal`;
  return stop(context, { kind: 'invalid', at: wrong.at, message: wrong.message, help });
}
