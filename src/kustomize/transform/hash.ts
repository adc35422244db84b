// The suffix that a generated object's name gets from its content.

import { createHash } from 'node:crypto';
import { memoize } from '../../common/memo.ts';
import { marshalJson } from '../../golang/marshal-json.ts';
import { newUnknown, toData, unknownIn } from '../../yaml/edit.ts';
import { getFields, getString, type Node, type Unknown } from '../../yaml/node.ts';
import { type Step, unknownValue, unmodelled, update } from '../accumulator.ts';
import { rename, storePreviousId } from '../resource.ts';
import { mapScalars, printed } from '../scalars.ts';

/** These digits and vowels are swapped, so that a hash spells no word. */
const SWAPS: Readonly<Record<string, string>> = { 0: 'g', 1: 'h', 3: 'k', a: 'm', e: 't' };

const hashOf = memoize((content: Node): string | Unknown => {
  const kind = getString(content, 'kind');
  const fields = getFields(content);
  const optional = kind === 'Secret' ? 'stringData' : 'binaryData';
  const keys = kind === 'Secret' ? ['type', 'data'] : ['data'];
  if (fields.get(optional)?.kind === 'map') keys.push(optional);
  // Upstream means to hash the name too, but looks it up wrongly.
  const hashed: Record<string, unknown> = { kind, name: '' };
  for (const key of keys) {
    const value = fields.get(key);
    const unknown = unknownIn(value);
    if (unknown) return newUnknown(unknown, unknown.why);
    if (!value) hashed[key] = '';
    else hashed[key] = value.kind === 'scalar' ? value.text : toData(mapScalars(value, printed));
  }
  const hex = createHash('sha256').update(marshalJson(hashed)).digest('hex');
  return hex.slice(0, 10).replace(/[013ae]/g, (digit) => SWAPS[digit] ?? digit);
});

export function addHashes({ into }: Step): void {
  update(into, (resource) => {
    const content = resource.notes.needsHash ? resource.content() : undefined;
    if (!content) return resource;
    const { kind, name } = resource.id;
    const isModelled = kind === 'ConfigMap' || kind === 'Secret';
    const hash = isModelled ? hashOf(content) : unknownValue(into, content, unmodelled(`the hash of a ${kind}`));
    return rename(storePreviousId(resource), 'name', typeof hash === 'string' ? `${name}-${hash}` : hash);
  });
}
