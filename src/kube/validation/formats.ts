// The forms of strings and numbers that many kinds share (k8s.io/apimachinery/pkg/util/validation).

import { isIP } from 'node:net';
import { isDnsLabel, isLabelKey, isLabelValue, isSubdomain } from '../labels.ts';
import { quantityOf } from '../quantity.ts';
import { all, between, type Format, inQuotes, matches, notNegative, oneOf } from './checks.ts';
import type { Check } from './field.ts';

export const dnsLabel: Check = matches({
  noun: 'a valid name',
  advice: 'Use up to 63 lower-case letters, digits and "-", with a letter or digit at each end.',
  test: isDnsLabel,
});

export const DNS_SUBDOMAIN: Format = {
  noun: 'a valid name',
  advice: 'Use up to 253 lower-case letters, digits, "-" and ".", with a letter or digit at each end.',
  test: isSubdomain,
};

export const pathSegment: Check = matches({
  noun: 'a valid name',
  advice: 'It may not hold "/" or "%".',
  test: (text) => !/[/%]|^\.\.?$/.test(text),
});

export const QUALIFIED_NAME: Format = {
  noun: 'a valid key',
  advice: 'Write NAME or DOMAIN/NAME, with a name of up to 63 letters, digits, "-", "_" and ".".',
  test: isLabelKey,
};

export const labelValue: Check = matches({
  noun: 'a valid label value',
  advice: 'Use up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end.',
  test: isLabelValue,
});

export const DATA_KEY: Format = {
  noun: 'a valid key',
  advice: 'Use up to 253 letters, digits, "-", "_" and ".".',
  test: (text) => /^[\w.-]{1,253}$/.test(text) && text !== '.' && !text.startsWith('..'),
};

export const dnsSubdomain: Check = matches(DNS_SUBDOMAIN);
export const qualifiedName: Check = matches(QUALIFIED_NAME);
export const dataKey: Check = matches(DATA_KEY);

export const atMostLong = (most: number): Check =>
  matches({ noun: 'short enough', advice: `Use up to ${most} characters.`, test: (text) => text.length <= most });

export const portName: Check = matches({
  noun: 'a valid port name',
  advice: 'Use up to 15 lower-case letters, digits and single "-", with at least one letter. A number takes no quotes.',
  test: (text) => text.length <= 15 && /^[a-z\d]+(-[a-z\d]+)*$/.test(text) && /[a-z]/.test(text),
});

export const portNumber: Check = between(1, 65535);
export const portNumberOrName: Check = all([portNumber, portName]);
export const protocol: Check = oneOf('TCP', 'UDP', 'SCTP');

const hasBackstep = (text: string): boolean => text.split('/').includes('..');

export const noBackstep: Check = matches({
  noun: 'a valid path',
  advice: 'It may not hold "..".',
  test: (text) => !hasBackstep(text),
});

export const startsWithSlash: Check = matches({
  noun: 'an absolute path',
  advice: 'Start it with "/".',
  test: (text) => text.startsWith('/'),
});

export const descendingPath: Check = matches({
  noun: 'a relative path',
  advice: 'It may not start with "/" or hold "..".',
  test: (text) => !text.startsWith('/') && !hasBackstep(text),
});

/** Kubernetes still reads an IPv4 address with leading zeros. */
export const isAddress = (text: string): boolean => isIP(text.replace(/\b0+(?=\d)/g, '')) !== 0;

export const ipAddress: Check = matches({
  noun: 'an IP address',
  advice: 'Write one such as 10.9.8.7.',
  test: isAddress,
});

export const cidr: Check = matches({
  noun: 'a CIDR range',
  advice: 'Write one such as 10.9.8.0/24. A single address ends in /32.',
  test(text) {
    const [, address = '', bits] = /^(.*)\/(\d+)$/.exec(text.trim()) ?? [];
    return isAddress(address) && Number(bits) <= (address.includes(':') ? 128 : 32);
  },
});

export const countOrPercent: Check = all([
  notNegative,
  matches({
    noun: 'a percentage',
    advice: 'Write a number without quotes, or a string such as "25%".',
    test: (text) => /^\d+%$/.test(text),
  }),
]);

export const shareOfPods: Check = all([
  countOrPercent,
  matches({
    noun: 'a valid share',
    advice: 'It may not exceed 100%.',
    test: (text) => !text.endsWith('%') || !(Number.parseInt(text, 10) > 100),
  }),
]);

export const notNegativeQuantity: Check = (field) => {
  const { node } = field;
  if (node?.kind === 'scalar' && (quantityOf(node) ?? 0) < 0)
    field.report({ message: `${field.name} must be at least 0, but is ${inQuotes(node.text)}` });
};

export const validKind: Check = matches({
  noun: 'a valid kind',
  advice: 'Use up to 63 letters, digits and "-", with a letter first.',
  test: (text) => /^[a-z]([a-z\d-]{0,61}[a-z\d])?$/i.test(text),
});
