// Examples for the rules that compare a change with its base. See index.mjs for the notation.
import { app, argo, configMap, DESTINATION, object, REPO, SOURCE, source, under, WEB } from './parts.mjs';

const claim = (name, size) =>
  object(
    'v1',
    'PersistentVolumeClaim',
    name,
    under('spec:', 'accessModes: [ReadWriteOnce]', `resources: { requests: { storage: ${size} } }`),
  );

const set = (...paths) =>
  argo(
    'ApplicationSet',
    'name: services',
    under(
      'generators:',
      under(
        '- git:',
        `  repoURL: ${REPO}`,
        '  revision: main',
        under('  directories:', ...paths.map((path) => `  ${path}`)),
      ),
    ),
    under(
      'template:',
      'metadata: { name: "{{path.basename}}" }',
      under('spec:', 'project: default', DESTINATION, source('path: "{{path}}"')),
    ),
  );

export const CHANGES = {
  'resource/immutable': {
    given: 'in a change to a claim of 5Gi',
    files: {
      ...WEB,
      'web/claim.yaml': claim('name: data', '5Gi'),
      '[pr] web/claim.yaml': claim('name: data', '5Gi').replace(/ {2}resources:.*/, (line) =>
        [line.replace('5Gi', '1Gi').concat(' #-'), line.replace('5Gi', '10Gi').concat(' #+')].join('\n'),
      ),
    },
  },
  'change/deletes-app': {
    given: 'in a change to a set that had `services/*`, where the folders are `web` and `api`',
    files: {
      'apps/set.yaml': set('- path: services/*'),
      '[pr] apps/set.yaml': set('- path: services/w* #-', '- path: services/web #+', '- path: services/api #+'),
      'services/web/config.yaml': configMap('web'),
      'services/api/config.yaml': configMap('api'),
    },
  },
  'change/deletes-data': {
    given: 'in a change to the claim `data` of an app that prunes',
    files: {
      'apps/web.yaml': app(SOURCE, 'syncPolicy: { automated: { prune: true } }'),
      'web/claim.yaml': claim('name: data', '5Gi'),
      '[pr] web/claim.yaml': claim('name: web-data #-\nname: data #+', '10Gi'),
    },
  },
};
