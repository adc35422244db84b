// A container's requests and limits (ValidateResourceRequirements).

import { isLabelKey } from '../labels.ts';
import { quantityOf } from '../quantity.ts';
import { eachEntry, fields, inQuotes, keyMatches, missing } from './checks.ts';
import type { Check } from './field.ts';
import { notNegativeQuantity } from './formats.ts';

const amounts = eachEntry(notNegativeQuantity, (entry) => {
  // A null may be pruned before the server sees it.
  if (!entry.isEmpty) resourceName(entry);
});

const resourceName = keyMatches({
  noun: 'a resource',
  advice: 'Use cpu, memory, ephemeral-storage, hugepages-SIZE or DOMAIN/NAME.',
  test: (name) => isLabelKey(name) && /^(cpu|memory|ephemeral-storage|hugepages-.*|.*\/.*)$/.test(name),
});

/** Huge pages and a vendor's resources, such as GPUs, cannot be overcommitted. */
const needsEqualLimit = (name: string): boolean =>
  name.startsWith('hugepages-') || (name.includes('/') && !name.includes('kubernetes.io/'));

/** The server rounds each amount up to a thousandth. */
const inThousandths = (amount: number): number => Math.ceil(Number((amount * 1000).toPrecision(15)));

const requestsFitLimits: Check = (resources) => {
  for (const request of resources.at('requests').entries) {
    const name = String(request.key);
    const limit = resources.at('limits', name);
    const [wanted, allowed] = [quantityOf(request.node), quantityOf(limit.node)];
    if (wanted === undefined || request.node?.kind !== 'scalar') continue;
    if (!limit.node && needsEqualLimit(name)) missing(limit, { advice: 'Give it a limit equal to its request.' });
    if (allowed === undefined || limit.node?.kind !== 'scalar') continue;

    const excess = inThousandths(wanted) - inThousandths(allowed);
    if (excess === 0 || (excess < 0 && !needsEqualLimit(name))) continue;
    const relation = excess > 0 ? 'is above' : 'must equal';
    request.report({
      message: `the ${name} request ${inQuotes(request.node.text)} ${relation} its limit ${inQuotes(limit.node.text)}`,
      advice: excess > 0 ? 'Lower the request, or raise the limit.' : undefined,
      related: { at: limit.node, message: 'the limit' },
      basis: [limit.node],
    });
  }
};

export const resourceRequirements: Check = fields({ requests: amounts, limits: amounts }, requestsFitLimits);
