import { type CHART_KEYS, type CLUSTER_KEYS, type CONFIG_KEYS, LEVELS, ruleKeys, UNLOADED } from './keys.ts';

/** The JSON Schema of the config file, for editors. */
export function configSchema(rules: readonly { id: string; summary: string }[]): object {
  const strings = { type: 'array', items: { type: 'string' } };
  const labels = { type: 'object', additionalProperties: { type: ['string', 'number', 'boolean'] } };
  const version = { type: ['string', 'number'], pattern: '^v?\\d+\\.\\d+' };
  const cluster: Record<(typeof CLUSTER_KEYS)[number], object> = {
    name: { description: 'The name that the cluster is registered under.', type: 'string', minLength: 1 },
    server: { description: 'The URL of its API server.', type: 'string', minLength: 1 },
    labels: { description: 'The labels of its Secret, which selectors match.', ...labels },
    'kube-version': { description: 'Its Kubernetes version, in place of the one at the top.', ...version },
    annotations: { description: 'The annotations of its Secret.', ...labels },
  };
  const chart: Record<(typeof CHART_KEYS)[number], object> = {
    path: { description: "The chart's folder, from the repository root.", type: 'string' },
    values: { description: "Its value files, from the chart's folder. A later one wins.", ...strings },
  };
  const levels = ruleKeys(rules.map(({ id }) => id)).map((key) => {
    const description = rules.find(({ id }) => id === key)?.summary ?? 'Every rule of this family that is not named.';
    return [key, { description, enum: LEVELS }];
  });
  const properties: Record<(typeof CONFIG_KEYS)[number], object> = {
    'argocd-version': {
      description: 'The Argo CD version, X.Y or X.Y.Z, in place of the one found in the repository.',
      ...version,
    },
    'kube-version': { description: 'The Kubernetes version of the destination clusters, X.Y or X.Y.Z.', ...version },
    'repo-urls': { description: 'Mirrors and former names of this repository.', ...strings },
    ignore: { description: 'Files and folders not to report on, as globs from the repository root.', ...strings },
    rules: {
      description: 'The severity of a rule or of a family. An exact id beats its family.',
      type: 'object',
      properties: Object.fromEntries(levels),
      additionalProperties: false,
    },
    unloaded: {
      description: 'The severity of faults in a kustomization that no app here loads.',
      enum: UNLOADED,
    },
    plugins: { description: 'The config management plugins of an install that lives elsewhere.', ...strings },
    'kustomize-build-options': {
      description: 'The kustomize.buildOptions of an install that lives elsewhere.',
      type: 'string',
    },
    clusters: {
      description: 'The registered clusters, for ApplicationSet generators.',
      type: 'array',
      items: { type: 'object', properties: cluster, required: ['name', 'server'], additionalProperties: false },
    },
    charts: {
      description: 'The values of charts that no app here loads. Each entry is one release.',
      type: 'array',
      items: { type: 'object', properties: chart, required: ['path'], additionalProperties: false },
    },
  };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'gitops-lint configuration',
    type: 'object',
    properties,
    additionalProperties: false,
  };
}
