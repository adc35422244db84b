// Namespaces, their limits, and priority classes.

import { between, each, eachEntry, fields, oneOf, required } from './checks.ts';
import type { Check } from './field.ts';
import { dnsLabel, notNegativeQuantity, qualifiedName } from './formats.ts';
import type { Family } from './kind.ts';

/** Only the classes that Kubernetes makes itself may be higher. */
const userPriority: Check = (object) => {
  if (!object.at('metadata', 'name').text.startsWith('system-')) between(-(2 ** 31), 1e9)(object.at('value'));
};

export const CLUSTER: Family = {
  'v1 Namespace': { name: dnsLabel },
  'v1 ResourceQuota': { check: fields({ spec: fields({ hard: eachEntry(notNegativeQuantity) }) }) },
  'v1 LimitRange': {
    check: fields({ spec: fields({ limits: each(fields({ type: [required, qualifiedName] })) }) }),
  },
  'scheduling.k8s.io/v1 PriorityClass': {
    check: fields({ preemptionPolicy: oneOf('PreemptLowerPriority', 'Never') }, userPriority),
  },
};
