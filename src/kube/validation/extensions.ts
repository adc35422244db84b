// What extends the API: admission webhooks and CRDs. A CRD's own schema is not checked below its root.

import { isSubdomain } from '../labels.ts';
import { between, distinct, each, exactlyOne, fields, inQuotes, matches, oneOf, required } from './checks.ts';
import type { Check } from './field.ts';
import { dnsLabel, portNumber, validKind } from './formats.ts';
import type { Family, KindRules } from './kind.ts';
import { labelSelector } from './meta.ts';

const domainOf = (labels: number): Check =>
  matches({
    noun: 'a domain name',
    advice: `Write a lower-case name of at least ${labels} parts, separated by dots.`,
    test: (text) => isSubdomain(text) && text.split('.').length >= labels,
  });

const rule = fields({
  operations: [required, each(oneOf('*', 'CREATE', 'UPDATE', 'DELETE', 'CONNECT'))],
  apiGroups: required,
  apiVersions: required,
  resources: required,
  scope: oneOf('*', 'Cluster', 'Namespaced'),
});

const clientConfig = fields(
  { service: fields({ name: required, namespace: required, port: portNumber }) },
  exactlyOne('service', 'url'),
);

const knowsReview: Check = (field) => {
  if (field.items.length > 0 && !field.items.some(({ text }) => text === 'v1' || text === 'v1beta1'))
    field.report({ message: `${field.name} must include v1 or v1beta1` });
};

const webhook = fields({
  name: [required, domainOf(3)],
  clientConfig: [required, clientConfig],
  admissionReviewVersions: [required, each(dnsLabel), knowsReview],
  sideEffects: [required, oneOf('None', 'NoneOnDryRun')],
  failurePolicy: oneOf('Fail', 'Ignore'),
  matchPolicy: oneOf('Exact', 'Equivalent'),
  timeoutSeconds: between(1, 30),
  namespaceSelector: labelSelector,
  objectSelector: labelSelector,
  rules: each(rule),
});

const webhooks: KindRules = { check: fields({ webhooks: [each(webhook), distinct('name')] }) };

const schema = [required, fields({ openAPIV3Schema: [required, fields({ type: oneOf('object') })] })];

const storesOneVersion: Check = (versions) => {
  const flags = versions.items.map((version) => version.at('storage'));
  const count = flags.filter(({ isTrue }) => isTrue).length;
  if (flags.length > 0 && count !== 1)
    versions.report({ message: `exactly one version must have storage: true, but ${count} have` });
};

const definitionSpec = fields({
  group: [required, domainOf(2)],
  scope: [required, oneOf('Namespaced', 'Cluster')],
  names: [required, fields({ kind: [required, validKind], plural: [required, dnsLabel], singular: dnsLabel })],
  versions: [required, distinct('name'), storesOneVersion, each(fields({ name: [required, dnsLabel], schema }))],
});

const namedAfterResource: Check = (definition) => {
  const name = definition.at('metadata', 'name');
  const parts = [definition.at('spec', 'names', 'plural'), definition.at('spec', 'group')];
  const expected = parts.map(({ text }) => text).join('.');
  if ([name, ...parts].some(({ text }) => text === '') || name.text === expected) return;
  const message = `the CRD must be named ${inQuotes(expected)}, after its plural and its group`;
  name.report({ message, basis: parts.map(({ node }) => node) });
};

export const EXTENSIONS: Family = {
  'admissionregistration.k8s.io/v1 MutatingWebhookConfiguration': webhooks,
  'admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration': webhooks,
  'apiextensions.k8s.io/v1 CustomResourceDefinition': {
    check: fields({ spec: [required, definitionSpec] }, namedAfterResource),
  },
};
