// Autoscalers and disruption budgets.

import {
  all,
  atLeastOne,
  atMostOne,
  between,
  depending,
  each,
  fields,
  notNegative,
  oneOf,
  required,
} from './checks.ts';
import type { Check } from './field.ts';
import { dnsLabel, pathSegment, shareOfPods } from './formats.ts';
import type { Family, KindRules } from './kind.ts';
import { labelSelector } from './meta.ts';

const reference = all([required, fields({ kind: [required, pathSegment], name: [required, pathSegment] })]);

const target = all([
  required,
  fields(
    { type: [required, oneOf('Utilization', 'Value', 'AverageValue')], averageUtilization: between(1) },
    atLeastOne('averageUtilization', 'averageValue', 'value'),
  ),
]);

const metric = all([required, fields({ name: [required, pathSegment] })]);

const METRIC_SOURCES = {
  Resource: fields({ resource: [required, fields({ name: required, target })] }),
  ContainerResource: fields({
    containerResource: [required, fields({ name: required, container: [required, dnsLabel], target })],
  }),
  Pods: fields({ pods: [required, fields({ metric, target })] }),
  Object: fields({ object: [required, fields({ describedObject: reference, metric, target })] }),
  External: fields({ external: [required, fields({ metric, target })] }),
};

const metricSpec = fields(
  { type: [required, oneOf(...Object.keys(METRIC_SOURCES))] },
  depending('type', METRIC_SOURCES),
);

const scalingRules = fields({
  stabilizationWindowSeconds: between(0, 3600),
  selectPolicy: oneOf('Max', 'Min', 'Disabled'),
  policies: each(
    fields({
      type: [required, oneOf('Pods', 'Percent')],
      value: [required, between(1)],
      periodSeconds: [required, between(1, 1800)],
    }),
  ),
});

const minIsBelowMax: Check = (spec) => {
  const [min, max] = [spec.at('minReplicas'), spec.at('maxReplicas')];
  if (min.number === undefined || !max.number || !max.node || min.number <= max.number) return;
  min.report({
    message: `minReplicas ${min.number} is above maxReplicas ${max.number}`,
    related: { at: max.node, message: 'the maximum' },
    basis: [max.node],
  });
};

// A feature gate lets minReplicas be 0.
const scale = fields(
  { scaleTargetRef: reference, minReplicas: notNegative, maxReplicas: [required, between(1)] },
  minIsBelowMax,
);

const autoscaler = (ofVersion: Check): KindRules => ({ check: fields({ spec: [required, scale, ofVersion] }) });

const budgetSpec = fields(
  { minAvailable: shareOfPods, maxUnavailable: shareOfPods, selector: labelSelector },
  atMostOne('minAvailable', 'maxUnavailable'),
);

export const SCALING: Family = {
  'autoscaling/v1 HorizontalPodAutoscaler': autoscaler(fields({ targetCPUUtilizationPercentage: between(1) })),
  'autoscaling/v2 HorizontalPodAutoscaler': autoscaler(
    fields({ metrics: each(metricSpec), behavior: fields({ scaleUp: scalingRules, scaleDown: scalingRules }) }),
  ),
  'policy/v1 PodDisruptionBudget': { name: pathSegment, check: fields({ spec: budgetSpec }) },
};
