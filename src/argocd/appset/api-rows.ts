// The generators that call an API. Each gives one row that stands for all that the API may return.

import type { UnverifiedReason } from '../../common/unverified.ts';
import { Opaque } from '../../golang/template/value.ts';
import { mayNotExist } from './assumption.ts';
import type { SetContext } from './context.ts';
import { openRow, type Row } from './row.ts';

export const CALLS_AN_API = ['scmProvider', 'clusterDecisionResource', 'pullRequest', 'plugin'];

/** Every parameter that some release gives. A plugin and a cluster decision may give any. */
const PARAMETERS: ReadonlyMap<string, string> = new Map([
  [
    'pullRequest',
    'number title author branch branch_slug target_branch target_branch_slug head_sha head_short_sha head_short_sha_7',
  ],
  ['scmProvider', 'organization repository repository_id url branch branchNormalized sha short_sha short_sha_7 labels'],
]);

export function apiRow(kind: string, { usesGoTemplate }: SetContext): Row {
  const why: UnverifiedReason = { reason: 'generator', message: `it comes from a ${kind} generator` };
  // A plugin is often a lookup that answers with one row.
  const standsForMany = kind !== 'plugin';
  const keys = PARAMETERS.get(kind)?.split(' ');
  if (!keys) return { ...openRow(why), standsForMany };
  if (kind === 'pullRequest' && usesGoTemplate) keys.push('labels');
  const params = new Map(keys.map((key) => [key, new Opaque(why)]));
  return { params, writtenIn: [], assumption: mayNotExist(why), standsForMany };
}
