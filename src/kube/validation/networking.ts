// Ingresses and network policies (pkg/apis/networking/validation).

import { isSubdomain } from '../labels.ts';
import {
  atLeastOne,
  atMostOne,
  depending,
  each,
  exactlyOne,
  fields,
  matches,
  oneOf,
  required,
  unlessZero,
} from './checks.ts';
import type { Check } from './field.ts';
import {
  cidr,
  dnsLabel,
  dnsSubdomain,
  isAddress,
  pathSegment,
  portName,
  portNumber,
  portNumberOrName,
  protocol,
  startsWithSlash,
} from './formats.ts';
import type { Family } from './kind.ts';
import { labelSelector } from './meta.ts';

const host = matches({
  noun: 'a host name',
  advice: 'Write a lower-case name, with no scheme, port or path. Only its first label may be "*".',
  test: (text) => isSubdomain(text.replace(/^\*\./, '')),
});

const notAddress = matches({
  noun: 'a host name',
  advice: 'It may not be an IP address.',
  test: (text) => !isAddress(text),
});

/** Go cannot tell a number of 0 from an absent one. */
const nameOrNumber: Check = (port) => {
  const check = port.at('number').number === 0 ? atLeastOne('name') : exactlyOne('name', 'number');
  check(port);
};

const backend = fields(
  {
    service: fields({
      name: [required, dnsLabel],
      port: [required, fields({ name: portName, number: unlessZero(portNumber) }, nameOrNumber)],
    }),
    resource: fields({ apiGroup: dnsSubdomain, kind: [required, pathSegment], name: [required, pathSegment] }),
  },
  exactlyOne('service', 'resource'),
);

const clean = matches({
  noun: 'a valid path',
  advice: 'It may not hold "//", "/./", "/../" or "%2f".',
  test: (text) => !/\/\/|\/\.\.?(\/|$)|%2f/i.test(text),
});

const literalPath = fields({ path: [required, startsWithSlash, clean] });

const path = fields(
  { pathType: [required, oneOf('Exact', 'Prefix', 'ImplementationSpecific')], backend: [required, backend] },
  depending('pathType', {
    Exact: literalPath,
    Prefix: literalPath,
    ImplementationSpecific: fields({ path: startsWithSlash }),
  }),
);

const ingressSpec = fields(
  {
    ingressClassName: dnsSubdomain,
    defaultBackend: backend,
    rules: each(fields({ host: [host, notAddress], http: fields({ paths: [required, each(path)] }) })),
    tls: each(fields({ hosts: each(required, host), secretName: dnsSubdomain })),
  },
  atLeastOne('rules', 'defaultBackend'),
);

const peer = fields(
  {
    podSelector: labelSelector,
    namespaceSelector: labelSelector,
    ipBlock: fields({ cidr: [required, cidr], except: each(cidr) }),
  },
  atLeastOne('podSelector', 'namespaceSelector', 'ipBlock'),
  atMostOne('ipBlock', 'podSelector'),
  atMostOne('ipBlock', 'namespaceSelector'),
);

const ports = each(fields({ port: portNumberOrName, protocol }));

const policySpec = fields({
  podSelector: labelSelector,
  policyTypes: each(oneOf('Ingress', 'Egress')),
  ingress: each(fields({ ports, from: each(peer) })),
  egress: each(fields({ ports, to: each(peer) })),
});

export const NETWORKING: Family = {
  'networking.k8s.io/v1 Ingress': { check: fields({ spec: [required, ingressSpec] }) },
  'networking.k8s.io/v1 IngressClass': { check: fields({ spec: [required, fields({ controller: required })] }) },
  'networking.k8s.io/v1 NetworkPolicy': { check: fields({ spec: policySpec }) },
};
