// The config file's vocabulary, which its parser and its JSON Schema share.

export const CONFIG_KEYS = [
  'argocd-version',
  'kube-version',
  'repo-urls',
  'ignore',
  'rules',
  'unloaded',
  'plugins',
  'kustomize-build-options',
  'clusters',
  'charts',
] as const;

export const CLUSTER_KEYS = ['name', 'server', 'labels', 'annotations', 'kube-version'] as const;
export const CHART_KEYS = ['path', 'values'] as const;
export const LEVELS = ['error', 'warning', 'notice', 'off'] as const;
export const UNLOADED = ['error', 'warning', 'off'] as const;

/** What may stand under `rules`: each id, and `family/*` for each family. */
export const ruleKeys = (ids: readonly string[]): string[] => [
  ...ids,
  ...new Set(ids.map((id) => id.replace(/\/.*/, '/*'))),
];
