import { argo, configMap, DESTINATION, PLAIN, REPO, source, under } from './parts.mjs';

const set = ({
  generator,
  name = "name: '{{name}}'",
  path = 'path: web',
  options = [],
  destination = DESTINATION,
}) => ({
  'apps/set.yaml': argo(
    'ApplicationSet',
    'name: shop',
    options,
    under('generators:', generator),
    under('template:', under('metadata:', name), under('spec:', 'project: default', destination, source(path))),
  ),
  ...PLAIN,
});

const list = (...elements) =>
  under(
    '- list:',
    under(
      '  elements:',
      elements.map((element) => `  ${element}`),
    ),
  );

export const GENERATED = {
  'appset/invalid-spec': {
    warns: 'for a key with no value in a list element, which a client-side apply may drop',
    files: set({ generator: list('- name: web', '  replicas: 2 #-', '  replicas: "2" #+') }),
  },
  'appset/template': {
    warns: 'in a field that nothing is known to read, or a row that may not exist',
    files: set({
      options: 'goTemplate: true #=',
      generator: list('- name: web'),
      name: ["name: '{{name}}' #-", "name: '{{.name}}' #+"],
    }),
  },
  'appset/duplicate-name': {
    warns: 'where a row may not exist, or the name is the same for all that a generator may find',
    files: set({
      generator: list('- { name: web, env: dev } #=', '- { name: web, env: prod } #='),
      destination: under('destination:', 'server: https://kubernetes.default.svc', "namespace: '{{env}}'"),
      name: ["name: '{{name}}' #-", "name: '{{name}}-{{env}}' #+"],
    }),
  },
  'appset/no-match': {
    given: 'where the folders are under `services`',
    files: {
      ...set({
        generator: under(
          '- git:',
          `  repoURL: ${REPO}`,
          '  revision: main',
          '  directories:',
          '    - path: service/* #-',
          '    - path: services/* #+',
        ),
        name: "name: '{{path.basename}}'",
        path: "path: '{{path}}'",
      }),
      'services/api/config.yaml': configMap('api'),
    },
  },
};
