// Namespaces, their limits, and priority classes.

import { quantityOf } from '../quantity.ts';
import { between, distinct, each, eachEntry, fields, keyMatches, oneOf, required } from './checks.ts';
import { against, type Check } from './field.ts';
import { dnsLabel, notNegativeQuantity } from './formats.ts';
import type { Family } from './kind.ts';

/** Only the classes that Kubernetes makes itself may be higher. */
const userPriority: Check = (object) => {
  if (!object.at('metadata', 'name').text.startsWith('system-')) between(-(2 ** 31), 1e9)(object.at('value'));
};

/** In the order in which the amounts of one resource must rise. */
const BOUNDS = ['min', 'defaultRequest', 'default', 'max'];

const boundsRise: Check = (limit) => {
  for (const [index, bound] of BOUNDS.entries()) {
    for (const lower of limit.at(bound).entries) {
      const uppers = BOUNDS.slice(index + 1).map((name) => limit.at(name, String(lower.key)));
      const upper = uppers.find(({ node }) => (quantityOf(node) ?? Infinity) < (quantityOf(lower.node) ?? -Infinity));
      if (upper) lower.report({ message: `${lower.name} is above ${upper.name}`, ...against(upper) });
    }
  }
};

const limitType: Check = (field) => {
  // A vendor's type has a domain.
  if (!field.text.includes('/')) oneOf('Pod', 'Container', 'PersistentVolumeClaim')(field);
};

const limit = fields({ type: [required, limitType] }, boundsRise);

const COUNTED =
  /^(pods|services(\.(nodeports|loadbalancers))?|configmaps|secrets|persistentvolumeclaims|replicationcontrollers|resourcequotas)$/;
const MEASURED = /^((requests|limits)\.)?(cpu|memory|storage|ephemeral-storage|hugepages-.*)$/;

const quotaName = keyMatches({
  noun: 'something that a quota can limit',
  advice: 'To count the objects of a kind, write count/RESOURCE.GROUP.',
  test: (name) => name.includes('/') || COUNTED.test(name) || MEASURED.test(name),
});

export const CLUSTER: Family = {
  'v1 Namespace': { name: dnsLabel },
  'v1 ResourceQuota': { check: fields({ spec: fields({ hard: eachEntry(quotaName, notNegativeQuantity) }) }) },
  'v1 LimitRange': {
    isNameOptional: true,
    check: fields({ spec: fields({ limits: [each(limit), distinct('type')] }) }),
  },
  'scheduling.k8s.io/v1 PriorityClass': {
    check: fields({ preemptionPolicy: oneOf('PreemptLowerPriority', 'Never') }, userPriority),
  },
};
