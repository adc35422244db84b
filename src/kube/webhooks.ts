// Which custom resources a mutating webhook may change before they are validated.

import { getItems, getTexts, type Node } from '../yaml/node.ts';
import type { KubeObject } from './object.ts';

export const ANY_GROUP = '*';

/** The API groups that the webhooks among these objects ask for. */
export function groupsMutatedBy(objects: readonly KubeObject[]): string[] {
  const rules = objects
    .filter(({ id }) => id.kind === 'MutatingWebhookConfiguration')
    .flatMap(({ body }) => getItems(body(), 'webhooks'))
    .flatMap((webhook) => getItems(webhook, 'rules'));
  return rules.flatMap(groupsOfRule);
}

function groupsOfRule(rule: Node): string[] {
  const groups = getTexts(rule, 'apiGroups').map(({ value }) => value);
  const isForAnyKind = getTexts(rule, 'resources').some(({ value }) => value.startsWith('*'));
  // A rule for the pods of any group says nothing about custom resources.
  return isForAnyKind ? groups : groups.filter((group) => group !== ANY_GROUP);
}
