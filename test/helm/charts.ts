// Small charts, for the tests of how helm is run.
const application = (name, path) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
spec:
  project: default
  destination: { server: https://kubernetes.default.svc, namespace: argocd }
  source: { repoURL: https://github.com/acme/gitops.git, path: ${path} }
`;

export const ROOT_APP = application('root', 'chart');

export const RELEASE = { name: 'apps', namespace: '', layers: [], parameters: [], flags: [] };

/** A chart with one template, by default that of an app which loads the chart again. */
export const chart = (template = undefined, appName = '{{ "web" }}') => ({
  'Chart.yaml': 'apiVersion: v2\nname: apps\nversion: 1.0.0\n',
  'templates/app.yaml': template ?? application(appName, 'chart, helm: { releaseName: root }'),
});

export const chartFiles = (files) =>
  new Map(Object.entries(files).map(([path, content]) => [path, { path, bytes: Buffer.from(content) }]));
