// A pod's spec, wherever it stands (ValidatePodSpec).

import { didYouMean, nearest } from '../../common/suggest.ts';
import {
  between,
  checkDistinct,
  depending,
  distinct,
  each,
  fields,
  inQuotes,
  matches,
  oneOf,
  required,
} from './checks.ts';
import { container, initContainer, securityProfile, userId } from './containers.ts';
import type { Check, ObjectField } from './field.ts';
import { dnsLabel, dnsSubdomain, ipAddress } from './formats.ts';
import { labels } from './meta.ts';
import { affinity, spreadConstraint, toleration } from './placement.ts';
import { volume } from './volumes.ts';

const containersOf = (spec: ObjectField): ObjectField[] => [
  ...spec.at('containers').items,
  ...spec.at('initContainers').items,
];

const usesOfVolumes = (item: ObjectField): ObjectField[] => [
  ...item.at('volumeMounts').items,
  ...item.at('volumeDevices').items,
];

/** `claims` is a StatefulSet's list of claim templates, each of which is a volume too. */
export function checkMounts(spec: ObjectField, claims?: ObjectField): void {
  const volumes = spec.at('volumes');
  const names = [
    ...volumes.items.map((item) => item.at('name')),
    ...(claims?.items ?? []).map((claim) => claim.at('metadata', 'name')),
  ];
  const known = names.map(({ text }) => text);
  for (const mount of containersOf(spec).flatMap(usesOfVolumes)) {
    const name = mount.at('name');
    if (name.text === '' || known.includes(name.text)) continue;
    // If either list is unknown or mistyped, it may hold the name, so it goes into the basis.
    const hidden = [volumes, claims].filter((list) => list?.node?.kind !== 'list');
    name.report({
      kind: 'missing',
      message: `the pod has no volume ${inQuotes(name.text)} to mount`,
      advice: `${didYouMean(nearest(name.text, known))}Add it to volumes, or remove the mount.`,
      basis: [...hidden, ...names].map((field) => field?.node),
    });
  }
}

const sysctlName = matches({
  noun: 'the name of a sysctl',
  advice: 'Write one such as net.core.somaxconn.',
  test: (text) => text.split(/[./]/).every((part) => /^[a-z\d]([\w-]*[a-z\d])?$/.test(part)),
});

const securityContext = fields({
  runAsUser: userId,
  runAsGroup: userId,
  fsGroup: userId,
  supplementalGroups: each(userId),
  fsGroupChangePolicy: oneOf('Always', 'OnRootMismatch'),
  seccompProfile: securityProfile,
  appArmorProfile: securityProfile,
  sysctls: [each(fields({ name: [required, sysctlName] })), distinct('name')],
});

const hostPortsAreContainerPorts: Check = (spec) => {
  if (!spec.at('hostNetwork').isTrue) return;
  for (const port of spec.at('containers').items.flatMap((item) => item.at('ports').items)) {
    const [hostPort, containerPort] = [port.at('hostPort'), port.at('containerPort')];
    if (!hostPort.number || !containerPort.number || hostPort.number === containerPort.number) continue;
    const message = `hostPort ${hostPort.number} must equal containerPort ${containerPort.number} under hostNetwork`;
    hostPort.report({ message, basis: [containerPort.node, spec.at('hostNetwork').node] });
  }
};

/** All but the mounts, which `checkMounts` checks, and the restart policy, which depends on the pod's owner. */
export const podSpec: Check = fields(
  {
    containers: [required, each(container)],
    initContainers: each(initContainer),
    volumes: [each(volume), distinct('name')],
    dnsPolicy: oneOf('ClusterFirst', 'ClusterFirstWithHostNet', 'Default', 'None'),
    dnsConfig: fields({ nameservers: each(ipAddress), options: each(fields({ name: required })) }),
    nodeSelector: labels,
    nodeName: dnsSubdomain,
    serviceAccountName: dnsSubdomain,
    priorityClassName: dnsSubdomain,
    runtimeClassName: dnsSubdomain,
    preemptionPolicy: oneOf('PreemptLowerPriority', 'Never'),
    hostname: dnsLabel,
    subdomain: dnsLabel,
    hostAliases: each(fields({ ip: [required, ipAddress], hostnames: each(dnsSubdomain) })),
    activeDeadlineSeconds: between(1, 2 ** 31 - 1),
    securityContext,
    affinity,
    tolerations: each(toleration),
    topologySpreadConstraints: each(spreadConstraint),
  },
  (spec) => checkDistinct(containersOf(spec), 'name'),
  depending('dnsPolicy', { None: fields({ dnsConfig: [required, fields({ nameservers: required })] }) }),
  hostPortsAreContainerPorts,
);

export const hasImage = (spec: ObjectField): boolean =>
  spec.at('containers').items.some((item) => !item.at('image').isEmpty);
