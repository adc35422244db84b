import {
  app,
  argo,
  configMap,
  DESTINATION,
  lines,
  marked,
  object,
  PLAIN,
  REPO,
  SOURCE,
  source,
  under,
} from './parts.mjs';

const RENDER = under('generate:', 'command: [./render.sh]');
const SOCKETS = under('- name: plugins', 'mountPath: /home/argocd/cmp-server/plugins');
const CONFIG = under('- name: cmp', 'mountPath: /home/argocd/cmp-server/config/plugin.yaml', 'subPath: render.yaml');

const sidecar = (mounts) =>
  under(
    '- name: render',
    'image: example.com/render:1.0.0',
    'command: [/var/run/argocd/argocd-cmp-server]',
    under('volumeMounts:', under('- name: var-files', 'mountPath: /var/run/argocd'), mounts),
  );

const repoServer = (...containers) =>
  object(
    'apps/v1',
    'Deployment',
    'name: argocd-repo-server',
    under(
      'spec:',
      under(
        'template:',
        under(
          'spec:',
          under(
            'containers:',
            under(
              '- name: argocd-repo-server',
              'image: quay.io/argoproj/argocd:v3.1.0',
              under('volumeMounts:', SOCKETS),
            ),
            ...containers,
          ),
          under(
            'volumes:',
            '- { name: var-files, emptyDir: {} }',
            '- { name: plugins, emptyDir: {} }',
            '- { name: cmp, configMap: { name: argocd-cmp-cm } }',
          ),
        ),
      ),
    ),
  );

/** An install with the sidecar plugin `render`, and an app that uses it. */
const plugin = ({
  name = 'name: render',
  spec = RENDER,
  use = 'name: render',
  container = sidecar([SOCKETS, CONFIG]),
}) => ({
  'argocd/argocd-cm.yaml': configMap('argocd-cm'),
  'argocd/plugins.yaml': configMap(
    'argocd-cmp-cm',
    under('render.yaml: |', argo('ConfigManagementPlugin', name, spec)),
  ),
  'argocd/repo-server.yaml': repoServer(container),
  'apps/web.yaml': app(source('path: web', under('plugin:', use))),
  'web/main.cue': 'package web',
});

const project = ({
  name = 'name: shop',
  repos = "- '*'",
  namespaces = ["'*'"],
  more = [],
  use = 'project: shop',
  home = 'namespace: argocd',
  spec = [DESTINATION, SOURCE],
}) => ({
  'projects/shop.yaml': argo(
    'AppProject',
    [name, 'namespace: argocd'],
    under('sourceRepos:', repos),
    under(
      'destinations:',
      ...namespaces.map(
        (namespace) => `- { server: '*', namespace: ${namespace} }${namespace.includes('!') ? ' #=' : ''}`,
      ),
    ),
    more,
  ),
  'apps/web.yaml': argo('Application', ['name: web', home], use, spec),
  ...PLAIN,
});

const managed = (...providerConfig) =>
  object(
    'applications.argocd.crossplane.io/v1alpha1',
    'Application',
    'name: web',
    under(
      'spec:',
      under('providerConfigRef:', ...providerConfig),
      under('forProvider:', 'project: default', DESTINATION, SOURCE),
    ),
  );

const DENIES = 'unless a `!` rule denies it';

export const INSTALL = {
  'plugin/not-found': {
    warns: 'where the install may have more plugins than the repository shows',
    files: plugin({
      spec: lines('version: v1.0 #=', RENDER),
      name: 'name: render #=',
      use: ['name: render #-', 'name: render-v1.0 #+'],
    }),
  },
  'plugin/no-match': {
    warns: 'where a plugin that the repository does not show may match',
    given: 'where an app names this plugin for a folder that holds only `main.cue`',
    files: plugin({ spec: lines(RENDER, under('discover:', 'fileName: "*.jsonnet" #-', 'fileName: "*.cue" #+')) }),
  },
  'plugin/legacy-config': {
    warns: 'before Argo CD 2.8, with no version known, or where no app needs the plugin',
    given: 'on Argo CD 3.1, where an app names the plugin',
    files: {
      ...plugin({ container: marked('+', sidecar([SOCKETS, CONFIG])) }),
      'argocd/argocd-cm.yaml': configMap(
        'argocd-cm',
        'url: https://argocd.example.com',
        marked('-', under('configManagementPlugins: |', under('- name: render', RENDER))),
      ),
      'argocd/plugins.yaml': marked('+', plugin({})['argocd/plugins.yaml']),
    },
  },
  'plugin/invalid-config': {
    warns: 'for a key that is ignored',
    files: plugin({ spec: under('generate:', 'command: ./render.sh #-', 'command: [./render.sh] #+') }),
  },
  'plugin/not-mounted': {
    warns: 'where no app needs the plugin',
    given: 'where `argocd-cmp-cm` defines the plugin and an app names it',
    files: plugin({ container: marked('+', sidecar([SOCKETS, CONFIG])) }),
  },
  'plugin/sidecar-invalid': {
    warns: 'where something that the repository does not show may make up for the fault',
    files: plugin({
      container: sidecar([SOCKETS, CONFIG.replace('subPath: render.yaml', 'subPath: plugin.yaml #-\n  $& #+')]),
    }),
  },
  'plugin/env-prefix': {
    files: plugin({
      spec: under(
        'generate:',
        'command: [sh, -c]',
        'args: [cue export -t $STAGE] #-',
        'args: [cue export -t $ARGOCD_ENV_STAGE] #+',
      ),
      use: ['name: render', under('env:', '- { name: STAGE, value: prod } #=')],
    }),
  },
  'plugin/bypassed': {
    given: 'where a plugin that runs argocd-vault-plugin discovers the folder',
    files: {
      ...plugin({
        spec: [
          under('generate:', 'command: [argocd-vault-plugin, generate, .]'),
          under('discover:', 'fileName: "*.yaml"'),
        ],
      }),
      'apps/web.yaml': app(source('path: web #=', 'directory: { recurse: true } #-')),
      'web/login.yaml': object('v1', 'Secret', 'name: login', under('stringData:', 'word: <path:kv/web#word> #=')),
    },
  },
  'plugin/stdout': {
    files: plugin({
      spec: under(
        'generate:',
        'command: [sh, -c]',
        'args: [helm dependency build && helm template .] #-',
        'args: [helm dependency build >&2 && helm template .] #+',
      ),
    }),
  },
  'project/not-found': { files: project({ name: 'name: shop #=', use: ['project: shops #-', 'project: shop #+'] }) },
  'project/source-denied': {
    warns: DENIES,
    given: 'for an app of this project that loads `acme/gitops`',
    files: project({ repos: ["- '!https://github.com/acme/*' #-", `- ${REPO} #+`] }),
  },
  'project/destination-denied': {
    warns: DENIES,
    files: project({
      namespaces: ["'!kube-system'"],
      spec: [DESTINATION.replace('namespace: web', 'namespace: kube-system #-\n  $& #+'), SOURCE],
    }),
  },
  'project/namespace-denied': {
    given: 'on an Argo CD that looks for apps in `team-*`',
    files: {
      ...project({
        more: under('sourceNamespaces:', '- team-api #=', '- team-web #+'),
        home: 'namespace: team-web #=',
      }),
      'argocd/argocd-cm.yaml': object('v1', 'ConfigMap', ['name: argocd-cm', 'namespace: argocd']),
      'argocd/params.yaml': object(
        'v1',
        'ConfigMap',
        ['name: argocd-cmd-params-cm', 'namespace: argocd'],
        under('data:', 'application.namespaces: team-*'),
      ),
    },
  },
  'crossplane/argocd-version': {
    given: "where Crossplane's provider manages an Application",
    files: {
      '.gitops-lint.yaml': lines('argocd-version: "2.6" #-', 'argocd-version: "2.7" #+'),
      'apps/web.yaml': managed('name: default'),
      ...PLAIN,
    },
  },
  'crossplane/provider-config-missing': {
    files: {
      'crossplane/argocd.yaml': object('argocd.crossplane.io/v1alpha1', 'ProviderConfig', 'name: argocd #='),
      'apps/web.yaml': managed('name: argocd-prod #-', 'name: argocd #+'),
      ...PLAIN,
    },
  },
};
