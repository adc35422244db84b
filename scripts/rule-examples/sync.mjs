// Examples for the rules about what Argo CD makes of an app's objects. See index.mjs for the notation.
import {
  app,
  argo,
  configMap,
  DESTINATION,
  lines,
  marked,
  object,
  PLAIN,
  SOURCE,
  source,
  under,
  WEB,
} from './parts.mjs';

const named = (name, ...spec) => argo('Application', `name: ${name}`, 'project: default', ...spec);

const destination = (...fields) => under('destination:', 'server: https://kubernetes.default.svc', ...fields);

const syncOptions = (mark, option) => marked(mark, under('syncPolicy:', under('syncOptions:', `- ${option}`)));

const pod = (...container) =>
  object(
    'v1',
    'Pod',
    'name: web',
    under('spec:', under('containers:', '- name: web', '  image: web:1.0.0', lines(...container).replace(/^/gm, '  '))),
  );

export const SYNC = {
  'app/ignore-differences': {
    files: {
      ...PLAIN,
      'apps/web.yaml': app(
        SOURCE,
        under(
          'ignoreDifferences:',
          '- group: apps/v1 #-',
          '- group: apps #+',
          '  kind: Deployment #=',
          '  jsonPointers: [/spec/replicas]',
        ),
      ),
    },
  },
  'project/resource-denied': {
    warns: 'for a namespace, or for an allow-list that a global project may extend',
    files: {
      'apps/web.yaml': argo('Application', 'name: web', 'project: shop', DESTINATION, SOURCE),
      'apps/project.yaml': argo(
        'AppProject',
        'name: shop',
        "sourceRepos: ['*']",
        "destinations: [{ server: '*', namespace: '*' }]",
        marked('-', under('namespaceResourceBlacklist:', "- { group: '', kind: ResourceQuota }")),
      ),
      'web/quota.yaml': object('v1', 'ResourceQuota #=', 'name: web'),
    },
  },
  'resource/invalid': {
    warns: 'for what an existing object, a webhook or another release of Kubernetes may make work',
    files: {
      ...WEB,
      'web/pod.yaml': pod(under('resources:', under('limits:', 'memory: 512MB #-', 'memory: 512Mi #+'))),
    },
  },
  'resource/unknown-field': {
    warns: 'where the field is dropped, or a newer release of Kubernetes may have it',
    files: {
      'apps/web.yaml': app(SOURCE, syncOptions('=', 'ServerSideApply=true')),
      'web/pod.yaml': pod('imagePullPolcy: Always #-', 'imagePullPolicy: Always #+'),
    },
  },
  'resource/api-removed': {
    warns: "unless the cluster's version is known",
    files: {
      ...WEB,
      '.gitops-lint.yaml': 'kube-version: "1.34" #=',
      'web/budget.yaml': lines(
        'apiVersion: policy/v1beta1 #-',
        'apiVersion: policy/v1 #+',
        'kind: PodDisruptionBudget #=',
        under('metadata:', 'name: web'),
      ),
    },
  },
  'resource/shared': {
    warns: 'unless one of the apps sets `FailOnSharedResource=true`',
    files: {
      'apps/web.yaml': app(SOURCE, syncOptions('=', 'FailOnSharedResource=true')),
      'apps/api.yaml': named('api', DESTINATION, source('path: api')),
      'api/config.yaml': object('v1', 'ConfigMap', 'name: settings #='),
      'web/config.yaml': object('v1', 'ConfigMap', lines('name: settings #-', 'name: web-settings #+')),
    },
  },
  'resource/repeated': {
    files: {
      ...WEB,
      'web/config.yaml': object('v1', 'ConfigMap', 'name: web #='),
      'web/flags.yaml': object('v1', 'ConfigMap', lines('name: web #-', 'name: flags #+')),
    },
  },
  'resource/annotation': {
    files: {
      ...WEB,
      'web/config.yaml': object(
        'v1',
        'ConfigMap',
        lines(
          'name: web',
          under('annotations:', 'argocd.argoproj.io/hook: Presync #-', 'argocd.argoproj.io/hook: PreSync #+'),
        ),
      ),
    },
  },
  'resource/namespace-missing': {
    given: 'where a pull request adds this app',
    files: {
      ...PLAIN,
      '[pr] apps/web.yaml': named(
        'web',
        destination('namespace: web #='),
        SOURCE,
        syncOptions('+', 'CreateNamespace=true'),
      ),
    },
  },
  'resource/reference-missing': {
    files: {
      ...WEB,
      'web/config.yaml': configMap('web', 'log-level: info #='),
      'web/pod.yaml': pod(
        under(
          'env:',
          '- name: LOG_LEVEL',
          '  valueFrom:',
          '    configMapKeyRef: { name: web, key: log_level } #-',
          '    configMapKeyRef: { name: web, key: log-level } #+',
        ),
      ),
    },
  },
};
