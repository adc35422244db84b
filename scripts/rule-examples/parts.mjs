// The unremarkable parts of the examples. Each takes the lines that matter, and puts them in their place.
export const REPO = 'https://github.com/acme/gitops';

export const lines = (...parts) => parts.flat().join('\n');

export const under = (key, ...parts) => `${key}\n${lines(...parts).replace(/^/gm, '  ')}`;

/** Marks every line, for a whole file that one side has, or that is shown. */
export const marked = (mark, text) => text.replace(/$/gm, ` #${mark}`);

export const object = (apiVersion, kind, metadata, ...rest) =>
  lines(`apiVersion: ${apiVersion}`, `kind: ${kind}`, under('metadata:', metadata), ...rest);

export const argo = (kind, metadata, ...spec) =>
  object('argoproj.io/v1alpha1', kind, metadata, under('spec:', ...spec));

export const configMap = (name, ...data) =>
  object('v1', 'ConfigMap', `name: ${name}`, ...(data.length > 0 ? [under('data:', ...data)] : []));

export const DESTINATION = under('destination:', 'server: https://kubernetes.default.svc', 'namespace: web');

export const source = (...fields) => under('source:', `repoURL: ${REPO}`, ...fields);

export const SOURCE = source('path: web');

export const app = (...spec) => argo('Application', 'name: web', 'project: default', DESTINATION, ...spec);

export const kustomization = (...resources) => under('resources:', ...resources);

/** The folder `web`, as plain files, a kustomization or a chart. */
export const PLAIN = { 'web/config.yaml': configMap('web') };
export const KUSTOMIZED = { ...PLAIN, 'web/kustomization.yaml': kustomization('- config.yaml') };
export const chart = (name, ...rest) => lines('apiVersion: v2', `name: ${name}`, 'version: 1.0.0', ...rest);
export const CHART = { 'web/Chart.yaml': chart('web') };

/** An app that loads `web`. */
export const WEB = { 'apps/web.yaml': app(SOURCE) };
