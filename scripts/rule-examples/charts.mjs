// Examples for the rules about charts and files that are downloaded. See index.mjs for the notation.
import { app, chart, configMap, kustomization, lines, under, WEB } from './parts.mjs';

const CHARTS = 'https://charts.example.com';
const FILES = 'https://raw.githubusercontent.com/acme/tool';

const fromRepository = (...fields) => app(under('source:', `repoURL: ${CHARTS}`, ...fields));
const published = (version, path = 'Chart.yaml') => `[chart ${CHARTS} cache ${version}] ${path}`;

const readingOnly = (version, key) => ({
  [published(version)]: chart('cache').replace('1.0.0', version),
  [published(version, 'templates/config.yaml')]: configMap('cache', `size: {{ .Values.${key} | quote }}`),
});
const bumped = (version, ...values) =>
  fromRepository('chart: cache', `targetRevision: ${version}`, under('helm:', under('valuesObject:', ...values)));

export const REGISTRIES = {
  'chart/not-found': {
    files: {
      'apps/web.yaml': fromRepository('chart: cahce #-', 'chart: cache #+', 'targetRevision: 1.0.0'),
      [published('1.0.0')]: chart('cache'),
    },
  },
  'chart/version-missing': {
    files: {
      'apps/web.yaml': fromRepository('chart: cache', 'targetRevision: 1.0.1 #-', 'targetRevision: 1.0.0 #+'),
      [published('1.0.0')]: chart('cache'),
    },
  },
  'helm/values-unknown': {
    needs: 'helm',
    given: 'in a change that moves the chart from 1.0.0, which reads `size`, to 2.0.0, which reads `memory`',
    files: {
      'apps/web.yaml': bumped('1.0.0', 'size: 1Gi'),
      '[pr] apps/web.yaml': bumped('2.0.0', 'size: 1Gi #-', 'memory: 1Gi #+'),
      ...readingOnly('1.0.0', 'size'),
      ...readingOnly('2.0.0', 'memory'),
    },
  },
  'remote/file-missing': {
    files: {
      ...WEB,
      'web/kustomization.yaml': kustomization(
        lines(`- ${FILES}/v1.2/install.yaml #-`, `- ${FILES}/v1.2.0/install.yaml #+`),
      ),
      [`[url] ${FILES}/v1.2.0/install.yaml`]: configMap('tool'),
    },
  },
};
