// Pods, and the kinds that keep them running (pkg/apis/apps/validation).

import { meets, type Requirement } from '../labels.ts';
import {
  all,
  depending,
  each,
  fields,
  forbidden,
  inQuotes,
  inReleases,
  matches,
  missing,
  notNegative,
  oneOf,
  required,
  uncertain,
} from './checks.ts';
import { against, type Check, type ObjectField } from './field.ts';
import { countOrPercent, dnsLabel, dnsSubdomain, shareOfPods } from './formats.ts';
import type { Family, KindRules } from './kind.ts';
import { annotations, labelSelector, labels } from './meta.ts';
import { checkMounts, hasImage, podSpec } from './pod.ts';
import { claimSpec } from './storage.ts';

export const podTemplate = (...ofSpec: readonly Check[]): Check =>
  fields({ metadata: fields({ labels, annotations }), spec: [required, podSpec, ...ofSpec] });

const keepsRunning = fields({
  restartPolicy: oneOf('Always'),
  activeDeadlineSeconds: forbidden('in a pod that is kept running'),
});

function requirementsOf(selector: ObjectField): [ObjectField, Requirement][] {
  const ofLabels = selector
    .at('matchLabels')
    .entries.filter((entry) => !entry.isEmpty)
    .map((entry): [ObjectField, Requirement] => [
      entry,
      { key: String(entry.key), operator: 'In', values: [entry.text] },
    ]);
  const ofExpressions = selector.at('matchExpressions').items.map((item): [ObjectField, Requirement] => {
    const operator = item.at('operator').text as Requirement['operator'];
    return [item, { key: item.at('key').text, operator, values: item.at('values').items.map(({ text }) => text) }];
  });
  return [...ofLabels, ...ofExpressions];
}

const selectsOwnPods: Check = (spec) => {
  const selector = spec.at('selector');
  const podLabels = spec.at('template', 'metadata', 'labels');
  const isEmpty = selector.at('matchLabels').entries.length === 0 && selector.at('matchExpressions').isEmpty;
  if (selector.node && isEmpty) missing(selector, { message: 'the selector is empty', wanted: ['matchLabels'] });

  for (const [written, requirement] of requirementsOf(selector)) {
    // A label that is null is there, and empty.
    const label = podLabels.entries.find(({ key }) => key === requirement.key) ?? podLabels.at(requirement.key);
    // An invalid operator gives undefined, and is reported elsewhere.
    if (!written.node || meets(requirement, label.node && label.text) !== false) continue;
    const complaint = {
      advice: "The selector must match the template's labels.",
      related: { at: written.node, message: 'the selector' },
      basis: [written.node],
    };
    const name = inQuotes(requirement.key);
    if (!label.node)
      missing(label, { ...complaint, message: `the pods lack the label ${name}, which the selector wants` });
    else
      label.report({
        ...complaint,
        message: `the pods' label ${name} is ${inQuotes(label.text)}, which the selector does not match`,
      });
  }
};

const COMMON = {
  selector: [required, labelSelector],
  template: [required, podTemplate(keepsRunning, checkMounts)],
  minReadySeconds: notNegative,
};

const isZero = ({ number, text }: ObjectField): boolean => number === 0 || text === '0%';

const makesProgress: Check = (update) => {
  const [unavailable, surge] = [update.at('maxUnavailable'), update.at('maxSurge')];
  if (isZero(unavailable) && isZero(surge))
    unavailable.report({ message: 'maxUnavailable and maxSurge cannot both be 0', ...against(surge) });
};

const withoutRollingUpdate = fields({ rollingUpdate: forbidden('with this type of strategy') });
const rollingUpdate = fields({ maxUnavailable: shareOfPods, maxSurge: countOrPercent }, makesProgress);

const deadlineIsAfterReady: Check = (spec) => {
  const [deadline, ready] = [spec.at('progressDeadlineSeconds'), spec.at('minReadySeconds')];
  if (deadline.number === undefined || deadline.number > (ready.number ?? 0)) return;
  deadline.report({ message: `progressDeadlineSeconds must be above ${ready.number ?? 0}`, ...against(ready) });
};

const deploymentSpec = fields(
  {
    ...COMMON,
    replicas: notNegative,
    revisionHistoryLimit: notNegative,
    strategy: fields(
      { type: oneOf('RollingUpdate', 'Recreate'), rollingUpdate },
      depending('type', { Recreate: withoutRollingUpdate }),
    ),
  },
  deadlineIsAfterReady,
);

/** A DaemonSet's maxSurge is 0 by default. */
const surgesIfAllStay: Check = (update) => {
  const [unavailable, surge] = [update.at('maxUnavailable'), update.at('maxSurge')];
  if (isZero(unavailable) && !surge.node)
    missing(surge, { advice: 'It must be above 0 when maxUnavailable is 0.', basis: [unavailable.node] });
};

const rolling = fields({ rollingUpdate: [rollingUpdate, fields({}, surgesIfAllStay)] });

const daemonSetSpec = fields({
  ...COMMON,
  revisionHistoryLimit: notNegative,
  updateStrategy: fields(
    { type: oneOf('RollingUpdate', 'OnDelete') },
    depending('type', { '': rolling, RollingUpdate: rolling }),
  ),
});

/** The server checks none of this in older releases. */
const statefulPods = fields(
  { serviceName: dnsLabel, volumeClaimTemplates: each(fields({ spec: [required, claimSpec] })) },
  (spec) => podTemplate((pod) => checkMounts(pod, spec.at('volumeClaimTemplates')))(spec.at('template')),
);

const uncheckedStatefulPods = uncertain(
  'Before 1.34 Kubernetes may accept the StatefulSet, and then fail to make its pods.',
  statefulPods,
);

/** Its pods' host names are made from it. */
const namesPods = matches({
  noun: 'a valid name of a StatefulSet',
  advice: 'Use up to 63 characters, and no dot.',
  test: (text) => text.length <= 63 && !text.includes('.'),
});

const retention = oneOf('Retain', 'Delete');

const statefulSetSpec = fields(
  {
    ...COMMON,
    template: [required, fields({ spec: keepsRunning })],
    replicas: notNegative,
    podManagementPolicy: oneOf('OrderedReady', 'Parallel'),
    persistentVolumeClaimRetentionPolicy: fields({ whenDeleted: retention, whenScaled: retention }),
    updateStrategy: fields(
      { type: oneOf('RollingUpdate', 'OnDelete'), rollingUpdate: fields({ partition: notNegative }) },
      depending('type', { OnDelete: withoutRollingUpdate }),
    ),
  },
  (spec) => ((spec.validation.release ?? 0) >= 34 ? statefulPods : uncheckedStatefulPods)(spec),
);

const workload = (spec: Check): KindRules => ({
  check: fields({ spec: [required, spec, fields({}, selectsOwnPods)] }),
  isWhole: (object) => !object.at('spec', 'selector').isEmpty && hasImage(object.at('spec', 'template', 'spec')),
});

const anyRestartPolicy = fields({ restartPolicy: oneOf('Always', 'OnFailure', 'Never') });

export const WORKLOADS: Family = {
  'apps/v1 Deployment': workload(deploymentSpec),
  'apps/v1 DaemonSet': workload(daemonSetSpec),
  'apps/v1 StatefulSet': {
    ...workload(statefulSetSpec),
    name: all([dnsSubdomain, inReleases(29, Infinity, namesPods)]),
  },
  'apps/v1 ReplicaSet': workload(fields({ ...COMMON, replicas: notNegative })),
  // A mutating webhook may supply what a bare pod lacks, so it is never taken as whole.
  'v1 Pod': { check: fields({ spec: all([required, podSpec, anyRestartPolicy, checkMounts]) }) },
};
