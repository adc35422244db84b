import { lint } from '../../src/lint.ts';
import { createWorld, SELF_URL } from '../support/world.ts';

/** `repoURL` is on line 12, `targetRevision` on 13 and `path` on 14. */
export const app = (
  name,
  path,
  { revision = 'HEAD', url = SELF_URL, more = '', namespace = 'web' } = {},
) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: ${namespace}
  source:
    repoURL: ${url}
    targetRevision: ${revision}
    path: ${path}
${more}`;

export const configMap = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;

export const resources = (...paths) => `resources:\n${paths.map((path) => `  - ${path}\n`).join('')}`;

export const brief = (findings) =>
  findings.map(({ severity, rule, file, line }) => `${severity} ${rule} ${file}:${line}`);

export async function lintMain(files, options = {}, others = {}) {
  const world = await createWorld({ 'acme/gitops': { branches: { main: files } }, ...others });
  return lint({ directory: world.checkout(), env: world.env, ...options });
}

export async function lintChange(files, changes, pullRequest = {}, branches = {}) {
  const world = await createWorld({ 'acme/gitops': { branches: { main: files, ...branches } } });
  const { directory, change } = world.pullRequest(changes, pullRequest);
  return lint({ directory, env: world.env, change });
}

export const deployment = (name, replicas = 1) =>
  `apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: ${name}\nspec:\n  replicas: ${replicas}\n  template:\n    spec:\n      containers: []\n`;

export const listSet = (rows, { name, path, revision = 'HEAD' }) => `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: set
  namespace: argocd
spec:
  generators:
    - list:
        elements: ${JSON.stringify(rows)}
  template:
    metadata:
      name: '${name}'
    spec:
      project: default
      destination: { server: https://kubernetes.default.svc, namespace: web }
      source:
        repoURL: ${SELF_URL}
        targetRevision: '${revision}'
        path: '${path}'
`;
