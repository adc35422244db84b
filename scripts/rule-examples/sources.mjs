import {
  app,
  argo,
  CHART,
  chart,
  configMap,
  DESTINATION,
  KUSTOMIZED,
  lines,
  marked,
  object,
  PLAIN,
  REPO,
  SOURCE,
  source,
  under,
  WEB,
} from './parts.mjs';

const withSpec = (folder, ...spec) => ({ 'apps/web.yaml': app(...spec), ...folder });
const valueFiles = (...entries) => under('helm:', under('valueFiles:', ...entries));
const COMMON = ['- name: common', 'version: 1.0.0', 'repository: file://../common'];
const child = (folder, ...name) =>
  argo('Application', name, 'project: default', DESTINATION, source(`path: ${folder}`));

export const SOURCES = {
  'yaml/syntax': {
    files: { ...WEB, 'web/config.yaml': configMap('web', 'greeting: Note: hello #-', 'greeting: "Note: hello" #+') },
  },
  'app/invalid-spec': {
    warns: 'for a server that is no URL, or a fault that only some releases mind',
    files: {
      ...withSpec(PLAIN, source('path: web', 'targetRevision: 1.10 #-', 'targetRevision: "1.10" #+')),
      '[tag 1.10] web/config.yaml': configMap('web'),
    },
  },
  'app/unknown-field': {
    files: withSpec(PLAIN, source('path: web', under('directory:', 'recursive: true #-', 'recurse: true #+'))),
  },
  'app/sync-option': {
    files: withSpec(
      PLAIN,
      SOURCE,
      under('syncPolicy:', under('syncOptions:', '- createNamespace=true #-', '- CreateNamespace=true #+')),
    ),
  },
  'app/duplicate': {
    given: 'where one app loads the folder `apps`',
    files: {
      'root.yaml': argo('Application', 'name: root', 'project: default', DESTINATION, source('path: apps')),
      'apps/web.yaml': child('web', 'name: web #='),
      'apps/worker.yaml': child('worker', 'name: web #-', 'name: worker #+'),
      'worker/config.yaml': configMap('worker'),
      ...PLAIN,
    },
  },
  'source/path-missing': {
    warns: 'for a path that git ignores',
    files: withSpec(PLAIN, source('path: wbe #-', 'path: web #+')),
  },
  'source/revision-missing': {
    files: withSpec(PLAIN, source('path: web', 'targetRevision: master #-', 'targetRevision: main #+')),
  },
  'source/tracks-pr-branch': {
    given: 'in a pull request from the branch `change`',
    files: {
      ...PLAIN,
      'web/namespace.yaml': object('v1', 'Namespace', 'name: web'),
      '[pr] apps/web.yaml': app(source('path: web', 'targetRevision: change #-', 'targetRevision: main #+')),
    },
  },
  'source/repo-url': {
    warns: 'where the kind of repository is only likely',
    files: withSpec(PLAIN, under('source:', `repoURL: ${REPO}/tree/main #-`, `repoURL: ${REPO} #+`, 'path: web')),
  },
  'source/type-mismatch': {
    given: 'where `web` holds a kustomization and no chart',
    files: withSpec(KUSTOMIZED, source('path: web #=', 'helm: #-', '  releaseName: web #-')),
  },
  'source/ref-invalid': {
    warns: 'for a ref that is not replaced',
    files: withSpec(
      { ...CHART, 'env/prod.yaml': 'replicas: 3' },
      under(
        'sources:',
        under(
          `- repoURL: ${REPO}`,
          'path: web',
          valueFiles('- $config/env/prod.yaml #-', '- $values/env/prod.yaml #+'),
        ),
        under(`- repoURL: ${REPO}`, 'ref: values #='),
      ),
    ),
  },
  'source/manifest-invalid': {
    files: withSpec(
      { ...PLAIN, 'web/package.json': '{ "name": "web" } #=' },
      source('path: web #=', 'directory: #+', '  exclude: package.json #+'),
    ),
  },
  'source/empty': {
    given: 'where `web` holds only subfolders',
    files: withSpec(
      { 'web/settings/config.yaml': configMap('web') },
      source('path: web #=', 'directory: #+', '  recurse: true #+'),
    ),
  },
  'source/symlink-escape': {
    given: 'with a link outside the folder of any app',
    files: {
      ...WEB,
      ...PLAIN,
      'docs/config.yaml -> /srv/web/config.yaml': '#-',
      'docs/config.yaml -> ../web/config.yaml': '#+',
    },
  },
  'helm/values-missing': {
    warns: 'for a file that git ignores, or one that a downloaded chart may hold',
    files: withSpec(
      { ...CHART, 'env/prod.yaml': 'replicas: 3 #=' },
      source('path: web #=', valueFiles('- env/prod.yaml #-', '- ../env/prod.yaml #+')),
    ),
  },
  'helm/values-scheme': {
    warns: "where the install's settings are not known",
    files: withSpec(
      {
        ...CHART,
        'web/secrets.yaml': 'token: encrypted',
        'argocd/argocd-cm.yaml': configMap(
          'argocd-cm',
          'helm.valuesFileSchemes: https #-',
          'helm.valuesFileSchemes: https, secrets #+',
        ),
      },
      source('path: web', valueFiles('- secrets://secrets.yaml #=')),
    ),
  },
  'helm/dependency-missing': {
    files: {
      ...WEB,
      'web/Chart.yaml': chart(
        'web',
        under(
          'dependencies:',
          under('- name: common', 'version: 1.0.0', 'repository: file://common #-', 'repository: file://../common #+'),
        ),
      ),
      'common/Chart.yaml': chart('common').replace('name: common', '$& #='),
    },
  },
  'helm/lock-stale': {
    files: {
      ...WEB,
      'web/Chart.yaml': chart('web', under('dependencies:', under(...COMMON, 'condition: common.enabled #='))),
      'web/Chart.lock': lines(
        under('dependencies:', under(...COMMON)),
        'digest: sha256:07cebde439abe4ba19bb28e844b7419dab83c7f613886416aaf3ec08e8059144 #-',
        'digest: sha256:f00e914abfc3048b439fdc99919048c87db905248eaf6566610f442b2538bb3a #+',
      ),
      'common/Chart.yaml': chart('common'),
    },
  },
  'helm/render-failed': {
    needs: 'helm',
    warns: 'where another cluster, or a newer Helm, may render the chart',
    files: {
      ...WEB,
      ...CHART,
      'web/templates/config.yaml': configMap('web', 'host: {{ required "set host" .Values.host }} #='),
      'web/values.yaml': marked('+', 'host: example.com'),
    },
  },
  'helm/values-invalid': {
    needs: 'helm',
    warns: 'where Helm 3 and Helm 4 differ',
    files: {
      ...WEB,
      ...CHART,
      'web/values.schema.json': '{ "properties": { "replicas": { "type": "integer" } } }',
      'web/values.yaml': lines('replicas: three #-', 'replicas: 3 #+'),
    },
  },
  'config/unused-suppression': {
    files: withSpec(
      PLAIN,
      source(lines('# gitops-lint-disable-next-line source/path-missing -- added soon #-', 'path: web #=')),
    ),
  },
};
