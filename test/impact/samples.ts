import { formatJson } from '../../src/format/json.ts';
import { formatMarkdown } from '../../src/format/markdown.ts';
import { lint } from '../../src/lint.ts';
import { createWorld } from '../support/world.ts';

export const GATE = { failOn: 'error', failOnUnverified: [] };
export const PRUNES = 'syncPolicy: { automated: { prune: true } }';
export const FINALIZER = 'finalizers: [resources-finalizer.argocd.argoproj.io]';

export const app = (
  name,
  {
    source = `path: ${name}`,
    repoURL = 'https://github.com/acme/gitops',
    spec = '',
    metadata = '',
    namespace = name,
  } = {},
) =>
  `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: ${name}, namespace: argocd, ${metadata} }
spec:
  project: default
  destination: { name: in-cluster, namespace: ${namespace} }
  source: { repoURL: "${repoURL}", ${source} }
  ${spec}
`;

export const object = (kind, name, rest = '', metadata = '') =>
  `apiVersion: v1\nkind: ${kind}\nmetadata: { name: ${name}, ${metadata} }\n${rest}\n`;

export const claim = (name, metadata = '') =>
  object(
    'PersistentVolumeClaim',
    name,
    'spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }',
    metadata,
  );

export const deployment = (image, more = '') => `apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - { name: web, image: "${image}", ${more} }
`;

export async function lintChange(files, changes, prepare = (_world) => {}) {
  const world = await createWorld({ 'acme/gitops': { branches: { main: files } } });
  prepare(world);
  const { directory } = world.pullRequest(changes);
  const report = await lint({ directory, env: world.env, change: { base: 'main', compare: true } });
  const json = JSON.parse(formatJson(report));
  const markdown = formatMarkdown(report, { gate: GATE, showsDiff: true });
  return {
    report,
    json,
    markdown,
    /** From the first section on. */
    sections: markdown.slice(markdown.indexOf('###')),
    findings: report.findings.map(({ severity, rule, file, line }) => `${severity} ${rule} ${file}:${line}`),
    deleted: json.impact.flatMap(({ app, deleted, objects }) => [
      ...(deleted ? [`app ${app}`] : []),
      ...objects.filter((one) => one.deleted).map(({ kind, name }) => `${kind} ${name}`),
    ]),
  };
}
