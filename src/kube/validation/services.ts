// Services (ValidateService). Addresses, IP families and the range of node ports depend on the cluster, and are not checked.

import { isSubdomain } from '../labels.ts';
import {
  all,
  checkDistinct,
  depending,
  distinct,
  each,
  fields,
  forbidden,
  inReleases,
  matches,
  missing,
  oneOf,
  required,
  unlessZero,
} from './checks.ts';
import type { Check, ObjectField } from './field.ts';
import {
  cidr,
  DNS_SUBDOMAIN,
  dnsLabel,
  ipAddress,
  isAddress,
  portNumber,
  portNumberOrName,
  protocol,
} from './formats.ts';
import type { Family } from './kind.ts';
import { labels } from './meta.ts';

const port = fields({
  name: dnsLabel,
  port: [required, portNumber],
  targetPort: unlessZero(portNumberOrName),
  protocol,
});

const portsAreToldApart: Check = ({ items }) => {
  if (items.length < 2) return;
  checkDistinct(items, 'port', (item) => item.at('protocol'));
  checkDistinct(items, 'nodePort', (item) => item.at('protocol'));
  for (const name of items.map((item) => item.at('name')))
    if (name.isEmpty) missing(name, { advice: 'Each port needs a name when there are several.' });
};

const clusterIpOf = (spec: ObjectField): ObjectField => spec.at('clusterIPs').items[0] ?? spec.at('clusterIP');

const hasPorts: Check = (spec) => {
  const clusterIp = clusterIpOf(spec);
  if (spec.at('ports').isEmpty && clusterIp.text !== 'None')
    missing(spec.at('ports'), { advice: 'Only a headless Service may have none.', basis: [clusterIp.node] });
};

const notHeadless: Check = (spec) => {
  const clusterIp = clusterIpOf(spec);
  if (clusterIp.text === 'None') clusterIp.report({ message: `a ${spec.at('type').text} Service cannot be headless` });
};

const onlyExternal = forbidden('in a ClusterIP Service');
const onlyBalanced = forbidden('unless the type is LoadBalancer');
const notBalanced = fields({ loadBalancerSourceRanges: onlyBalanced });

const internal = fields(
  { ports: each(fields({ nodePort: unlessZero(onlyExternal) })) },
  hasPorts,
  notBalanced,
  (spec) => {
    if (spec.at('externalIPs').isEmpty) onlyExternal(spec.at('externalTrafficPolicy'));
  },
);

const externalName = matches({
  ...DNS_SUBDOMAIN,
  noun: 'a host name',
  test: (text) => isSubdomain(text.replace(/\.$/, '')),
});

const addressOrNone = matches({
  noun: 'an IP address',
  advice: 'A headless Service has "None".',
  test: (text) => text === 'None' || isAddress(text),
});

const serviceSpec = fields(
  {
    type: oneOf('ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName'),
    ports: [each(port), distinct('name'), portsAreToldApart],
    selector: labels,
    clusterIP: addressOrNone,
    sessionAffinity: oneOf('None', 'ClientIP'),
    externalTrafficPolicy: oneOf('Cluster', 'Local'),
    internalTrafficPolicy: oneOf('Cluster', 'Local'),
    ipFamilyPolicy: oneOf('SingleStack', 'PreferDualStack', 'RequireDualStack'),
    ipFamilies: each(oneOf('IPv4', 'IPv6')),
    externalIPs: each(ipAddress),
    loadBalancerSourceRanges: each(cidr),
  },
  depending('type', {
    '': internal,
    ClusterIP: internal,
    NodePort: all([hasPorts, notHeadless, notBalanced]),
    LoadBalancer: all([hasPorts, notHeadless]),
    ExternalName: fields({ externalName: [required, externalName] }),
  }),
);

const startsWithLetter = matches({
  noun: 'a valid name of a Service',
  advice: 'Start it with a letter.',
  test: (text) => !/^\d/.test(text),
});

export const SERVICES: Family = {
  'v1 Service': {
    // RelaxedServiceNameValidation is on by default from 1.36.
    name: all([dnsLabel, inReleases(0, 35, startsWithLetter)]),
    check: fields({ spec: [required, serviceSpec] }),
    isWhole: (service) => !service.at('spec', 'selector').isEmpty && !service.at('spec', 'ports').isEmpty,
  },
};
