// Where a pod may run: affinity, tolerations and spread.

import { between, depending, each, fields, forbidden, oneOf, required } from './checks.ts';
import { against, type Check } from './field.ts';
import { dnsLabel, labelValue, qualifiedName } from './formats.ts';
import { labelSelector, valuesFitOperator } from './meta.ts';

const nodeRequirement = fields(
  { key: [required, qualifiedName], operator: [required, oneOf('In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt')] },
  valuesFitOperator,
);

const nodeTerm = fields({ matchExpressions: each(nodeRequirement) });

export const nodeSelector: Check = fields({ nodeSelectorTerms: [required, each(nodeTerm)] });

const weight = [required, between(1, 100)];

const podTerm = fields({
  topologyKey: [required, qualifiedName],
  labelSelector,
  namespaceSelector: labelSelector,
  namespaces: each(dnsLabel),
});

const podAffinity = fields({
  requiredDuringSchedulingIgnoredDuringExecution: each(podTerm),
  preferredDuringSchedulingIgnoredDuringExecution: each(fields({ weight, podAffinityTerm: [required, podTerm] })),
});

export const affinity: Check = fields({
  nodeAffinity: fields({
    requiredDuringSchedulingIgnoredDuringExecution: nodeSelector,
    preferredDuringSchedulingIgnoredDuringExecution: each(fields({ weight, preference: nodeTerm })),
  }),
  podAffinity,
  podAntiAffinity: podAffinity,
});

const ofOneKey = fields({ key: required, value: labelValue });

const onlyEvictionHasSeconds: Check = (toleration) => {
  const [seconds, effect] = [toleration.at('tolerationSeconds'), toleration.at('effect')];
  if (seconds.number === undefined || effect.text === 'NoExecute') return;
  seconds.report({ message: 'tolerationSeconds needs the effect NoExecute', ...against(effect) });
};

export const toleration: Check = fields(
  {
    key: qualifiedName,
    // Lt and Gt are behind a feature gate from 1.35.
    operator: oneOf('Equal', 'Exists', 'Lt', 'Gt'),
    effect: oneOf('NoSchedule', 'PreferNoSchedule', 'NoExecute'),
  },
  depending('operator', {
    '': ofOneKey,
    Equal: ofOneKey,
    Exists: fields({ value: forbidden('with the operator Exists') }),
  }),
  onlyEvictionHasSeconds,
);

export const spreadConstraint: Check = fields({
  maxSkew: [required, between(1)],
  topologyKey: required,
  whenUnsatisfiable: [required, oneOf('DoNotSchedule', 'ScheduleAnyway')],
});
