// The clusters and repositories that are registered with Argo CD, as far as the repository shows them.

import { uniqueBy } from '../common/collections.ts';
import { normalizeGitUrl } from '../golang/git-url.ts';
import type { KubeObject } from '../kube/object.ts';
import { getRaw } from '../yaml/edit.ts';
import { get, getFields, getString, type Node } from '../yaml/node.ts';
import { hasPlaceholder } from '../yaml/placeholder.ts';
import { slipIn } from './source/repo-url.ts';

const SECRET_TYPE = 'argocd.argoproj.io/secret-type';

export interface Cluster {
  readonly name: string;
  readonly server: string;
  readonly project: string;
  /** Of its Secret. */
  readonly namespace?: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly annotations: Readonly<Record<string, string>>;
}

export const IN_CLUSTER: Cluster = {
  name: 'in-cluster',
  server: 'https://kubernetes.default.svc',
  project: '',
  labels: {},
  annotations: {},
};

export interface RegisteredRepository {
  readonly name: string;
  readonly url: string;
  readonly type: string;
  readonly project: string;
}

export const mayRegister = ({ id, at }: KubeObject): boolean =>
  id.kind === 'Secret'
    ? at.file.origin.download !== undefined || at.file.text.includes(SECRET_TYPE)
    : id.kind === 'Repository' && id.apiVersion.includes('argocd.crossplane.io');

const pairsOf = (node: Node | undefined): Record<string, string> =>
  Object.fromEntries([...getFields(node)].map(([key, value]) => [key, getRaw(value)]));

function secretValue(secret: Node | undefined, key: string): string {
  const value = getRaw(secret, 'stringData', key) || Buffer.from(getString(secret, 'data', key), 'base64').toString();
  return hasPlaceholder(value) || value.startsWith('ENC[') ? '' : value.trim();
}

const secretsOfType = (objects: readonly KubeObject[], type: string): (Node | undefined)[] =>
  objects
    .filter(mayRegister)
    .map(({ body }) => body())
    .filter((secret) => getString(secret, 'metadata', 'labels', SECRET_TYPE) === type);

export function clustersIn(objects: readonly KubeObject[]): Cluster[] {
  const clusters = secretsOfType(objects, 'cluster').map((secret) => ({
    name: secretValue(secret, 'name'),
    server: secretValue(secret, 'server'),
    project: secretValue(secret, 'project'),
    namespace: getString(secret, 'metadata', 'namespace'),
    labels: pairsOf(get(secret, 'metadata', 'labels')),
    annotations: pairsOf(get(secret, 'metadata', 'annotations')),
  }));
  const isFullyKnown = ({ name, server, labels, annotations }: Cluster): boolean =>
    name !== '' && server.includes('://') && !Object.values({ ...labels, ...annotations }).some(hasPlaceholder);
  return uniqueBy(clusters.filter(isFullyKnown), ({ name }) => name);
}

export const configuredCluster = (node: Node): Cluster => ({
  name: getRaw(node, 'name'),
  server: getRaw(node, 'server'),
  project: '',
  labels: { ...pairsOf(get(node, 'labels')), [SECRET_TYPE]: 'cluster' },
  annotations: pairsOf(get(node, 'annotations')),
});

/** Argo CD clones the URL of the Secret that a repoURL matches, and not the repoURL itself (GetRepository). */
export function soundUrlRegisteredFor(url: string, repositories: readonly RegisteredRepository[]): string | undefined {
  const wanted = normalizeGitUrl(url);
  if (wanted === '') return undefined;
  return repositories.find((one) => normalizeGitUrl(one.url) === wanted && !slipIn(one.url))?.url;
}

export function repositoriesIn(objects: readonly KubeObject[]): RegisteredRepository[] {
  const managed = objects
    .filter((object) => object.id.kind === 'Repository')
    .map(({ body }) => get(body(), 'spec', 'forProvider'));
  return [
    ...secretsOfType(objects, 'repository').map((secret) => ({
      name: secretValue(secret, 'name'),
      url: secretValue(secret, 'url'),
      type: secretValue(secret, 'type'),
      project: secretValue(secret, 'project'),
    })),
    ...managed.map((spec) => ({
      name: getString(spec, 'name'),
      url: getString(spec, 'repo'),
      type: getString(spec, 'type'),
      project: getString(spec, 'project') || getString(spec, 'projectRef', 'name'),
    })),
  ];
}

/** Only the keys are looked at. A repository's files never supply a credential. */
const holdsCredentials = (secret: Node | undefined): boolean =>
  ['data', 'stringData'].some((part) =>
    ['username', 'password', 'tlsClientCertData', 'useAzureWorkloadIdentity'].some((key) => get(secret, part, key)),
  );

export const withoutScheme = (url: string): string => url.toLowerCase().replace(/^\w+:\/\/|\/+$/g, '');

/** The URLs, and the starts of URLs, for which Argo CD has a login and may see more than an anonymous client. */
export function urlsWithCredentials(objects: readonly KubeObject[]): string[] {
  const secrets = ['repository', 'repo-creds'].flatMap((type) => secretsOfType(objects, type));
  return secrets
    .filter(holdsCredentials)
    .map((secret) => withoutScheme(secretValue(secret, 'url')))
    .filter(Boolean);
}
