// Metadata and label selectors (ValidateObjectMeta, ValidateLabelSelector).

import { isLabelKey } from '../labels.ts';
import { depending, each, eachEntry, fields, forbidden, keyMatches, missing, oneOf, required } from './checks.ts';
import type { Check } from './field.ts';
import { labelValue, QUALIFIED_NAME, qualifiedName } from './formats.ts';

export const labels: Check = eachEntry(keyMatches(QUALIFIED_NAME), labelValue);

/** Unlike a label's, an annotation's prefix may have capitals. */
export const annotations: Check = eachEntry(
  keyMatches({ ...QUALIFIED_NAME, test: (key) => isLabelKey(key.toLowerCase()) }),
);

const ownerReference = fields({ apiVersion: required, kind: required, name: required, uid: required });

export const hasName: Check = (metadata) => {
  const name = metadata.at('name');
  // No live object can be meant without a name, so this is never a patch.
  if (name.isEmpty && metadata.at('generateName').isEmpty) missing(name, { kind: 'value' });
};

/** All but the name and the namespace, whose checks depend on the kind and its scope. */
export const objectMeta: Check = fields({
  labels,
  annotations,
  finalizers: each(qualifiedName),
  ownerReferences: each(ownerReference),
});

const withValues = fields({ values: required });
const withoutValues = fields({ values: forbidden('with this operator') });

/** What a label selector's requirement and a node selector's have in common. */
export const valuesFitOperator: Check = depending('operator', {
  In: withValues,
  NotIn: withValues,
  Exists: withoutValues,
  DoesNotExist: withoutValues,
});

const requirement = fields(
  { key: [required, qualifiedName], operator: [required, oneOf('In', 'NotIn', 'Exists', 'DoesNotExist')] },
  valuesFitOperator,
);

export const labelSelector: Check = fields({ matchLabels: labels, matchExpressions: each(requirement) });
