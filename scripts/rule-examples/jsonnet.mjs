// Examples for the rules about Jsonnet. See index.mjs for the notation.
import { app, lines, source, under } from './parts.mjs';

const withJsonnet = (...settings) => app(source('path: web', under('directory:', under('jsonnet:', ...settings))));

export const JSONNET = {
  'jsonnet/import-missing': {
    warns: 'for a value that may never be needed, a path that git ignores or that leaves the repository, or a plugin',
    files: {
      'apps/web.yaml': withJsonnet(under('libs:', '- vendor #-', '- web/vendor #+')),
      'web/main.jsonnet': "(import 'kit.libsonnet').config('web') #=",
      'web/vendor/kit.libsonnet':
        "{ config(name):: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: name } } }",
    },
  },
  'jsonnet/failed': {
    needs: 'jsonnet',
    files: {
      'apps/web.yaml': withJsonnet(under('tlas:', '- { name: title, value: web } #=')),
      'web/main.jsonnet': lines(
        'function(title) #+',
        "{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: title } } #=",
      ),
    },
  },
};
