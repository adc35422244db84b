import {
  app,
  chart,
  configMap,
  KUSTOMIZED,
  kustomization,
  lines,
  marked,
  object,
  PLAIN,
  source,
  under,
  WEB,
} from './parts.mjs';

const UNKNOWN_OPTIONS = "where the install's build options are not known";
const BASES = 'https://github.com/acme/bases';

const web = (...fields) => ({ ...WEB, ...PLAIN, 'web/kustomization.yaml': lines(...fields) });
const listing = (...entries) => web(kustomization('- config.yaml', ...entries));
const buildOptions = (...values) => ({
  'argocd/argocd-cm.yaml': configMap(
    'argocd-cm',
    'url: https://argocd.example.com',
    ...values.map((value) => `kustomize.buildOptions: ${value}`),
  ),
});
const remote = (failing, passing = `${BASES}//cache?ref=v1.0.0`) => ({
  ...listing(`- ${failing} #-`, `- ${passing} #+`),
  '[acme/bases tag v1.0.0] cache/kustomization.yaml': kustomization('- config.yaml'),
  '[acme/bases tag v1.0.0] cache/config.yaml': configMap('cache'),
  '[acme/bases branch main] cache/kustomization.yaml': kustomization('- config.yaml'),
  '[acme/bases branch main] cache/config.yaml': configMap('cache'),
});

export const KUSTOMIZE = {
  'kustomize/file-missing': {
    warns: 'for a file that git ignores, or that a plugin may write',
    files: web(kustomization('- config.yml #-', '- config.yaml #+')),
  },
  'kustomize/invalid': { files: web('resource: #-', 'resources: #+', '  - config.yaml #=') },
  'kustomize/resource-invalid': {
    warns: 'where the faulty object may not be in what Argo CD loads',
    given: 'in a file that a kustomization lists',
    files: {
      ...WEB,
      ...KUSTOMIZED,
      'web/config.yaml': object('v1', 'ConfigMap', ['namespace: web #=', 'name: web #+']),
    },
  },
  'kustomize/duplicate-resource': {
    given: 'where a kustomization lists both files',
    files: {
      ...listing('- flags.yaml'),
      'web/config.yaml': configMap('web #='),
      'web/flags.yaml': object('v1', 'ConfigMap', ['name: web #-', 'name: flags #+']),
    },
  },
  'kustomize/cycle': {
    files: {
      ...listing('- ../base #='),
      'base/kustomization.yaml': kustomization('- config.yaml #=', '- ../web #-'),
      'base/config.yaml': configMap('base'),
    },
  },
  'kustomize/load-restriction': {
    warns: UNKNOWN_OPTIONS,
    given: 'where the install sets no build options',
    files: {
      ...listing('- ../base/config.yaml #-', '- ../base #+'),
      'base/kustomization.yaml': marked('+', kustomization('- config.yaml')),
      'base/config.yaml': configMap('base'),
      ...buildOptions(),
    },
  },
  'kustomize/helm-not-enabled': {
    warns: UNKNOWN_OPTIONS,
    files: {
      ...web(kustomization('- config.yaml'), under('helmCharts:', '- name: cache #=')),
      'web/charts/cache/Chart.yaml': chart('cache'),
      'web/charts/cache/values.yaml': 'replicas: 1',
      ...buildOptions('--enable-helm #+'),
    },
  },
  'kustomize/plugin-not-enabled': {
    warns: UNKNOWN_OPTIONS,
    files: {
      ...web(kustomization('- config.yaml'), under('generators:', '- ksops.yaml #=')),
      'web/ksops.yaml': object('viaduct.ai/v1', 'ksops', [
        'name: secrets',
        under('annotations:', under('config.kubernetes.io/function: |', under('exec:', 'path: ksops #='))),
      ]),
      ...buildOptions('--enable-exec #-', '--enable-exec --enable-alpha-plugins #+'),
    },
  },
  'kustomize/build-options': {
    warns: 'where the repo-server mounts a kustomize of its own',
    files: {
      ...WEB,
      ...KUSTOMIZED,
      ...buildOptions('--load_restrictor none #-', '--load-restrictor LoadRestrictionsNone #+'),
    },
  },
  'kustomize/no-match': {
    files: web(
      kustomization('- config.yaml'),
      'patches:',
      '- target: { kind: Secret } #-',
      '- target: { kind: ConfigMap } #+',
      '  patch: |',
      '    - { op: add, path: /immutable, value: true }',
    ),
  },
  'kustomize/deprecated-field': {
    files: web(
      kustomization('- config.yaml'),
      marked('-', under('commonLabels:', 'team: shop')),
      marked('+', under('labels:', under('- includeSelectors: true', under('pairs:', 'team: shop')))),
    ),
  },
  'kustomize/unlisted-file': {
    given: 'where `web/flags.yaml` holds a manifest',
    files: { ...web(kustomization('- config.yaml #=', '- flags.yaml #+')), 'web/flags.yaml': configMap('flags') },
  },
  'remote/invalid-url': { files: remote(`${BASES}/tree/v1.0.0/cache`) },
  'remote/legacy-url': { files: remote('github.com/acme/bases/cache?ref=v1.0.0') },
  'remote/unpinned': { files: remote(`${BASES}//cache`) },
  'remote/ref-missing': { files: remote(`${BASES}//cache?ref=1.0.0`) },
  'remote/path-missing': { files: remote(`${BASES}//redis?ref=v1.0.0`) },
  'remote/no-credentials': {
    files: {
      ...remote('git@github.com:acme/bases.git//cache?ref=v1.0.0'),
      'apps/web.yaml': app(source('path: web #=').replace(/gitops$/m, '$& #=')),
    },
  },
};
