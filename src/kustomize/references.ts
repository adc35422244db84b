// Every field that names a file or a folder.
import { get, getItems, getString, getText, getTexts, type Node } from '../yaml/node.ts';
import { splitFileSource } from './file.ts';
import type { Reference, Role } from './kustomization.ts';
import { fromLegacyChart } from './legacy-chart.ts';

const PLUGIN_FIELDS = ['generators', 'transformers', 'validators'] as const;

/** The `field` of a file that a ksops generator lists. */
export const KSOPS_FILES = 'ksops';

class References {
  readonly all: Reference[] = [];

  list(owner: Node, field: string, role: Role, mayBeInline = false): void {
    for (const node of getTexts(owner, field)) {
      if (node.value !== '') this.all.push({ field, role, node, path: node.value, mayBeInline });
    }
  }

  one(owner: Node | undefined, key: string, role: Role, field = key): void {
    const node = getText(owner, key);
    if (node) this.all.push({ field, role, node, path: node.value });
  }

  generator(generator: Node): void {
    for (const node of getTexts(generator, 'files')) {
      const path = splitFileSource(node.value)?.path;
      if (path) this.all.push({ field: 'files', role: 'data', node, path });
    }
    this.list(generator, 'envs', 'data');
    this.one(generator, 'env', 'data');
  }

  /** The plugin opens these itself, so they are only looked for. */
  ksops(config: Node): void {
    const templates = getItems(config, 'secretFrom');
    const keyed = templates.flatMap((one) => [...getTexts(one, 'files'), ...getTexts(one, 'binaryFiles')]);
    const plain = [...getTexts(config, 'files'), ...templates.flatMap((one) => getTexts(one, 'envs'))];
    for (const node of [...plain, ...keyed]) {
      const path = keyed.includes(node) ? splitFileSource(node.value)?.path : node.value;
      if (path && !path.startsWith('/')) this.all.push({ field: KSOPS_FILES, role: 'data', node, path });
    }
  }

  chart(chart: Node): void {
    if (readsValuesFile(chart)) this.one(chart, 'valuesFile', 'data');
    this.list(chart, 'additionalValuesFiles', 'data');
  }

  replacements(owner: Node): void {
    for (const replacement of getItems(owner, 'replacements')) this.one(replacement, 'path', 'data', 'replacements');
  }
}

export function readsValuesFile(chart: Node): boolean {
  const inline = get(chart, 'valuesInline');
  return !(getString(chart, 'valuesMerge') === 'replace' && inline?.kind === 'map' && inline.fields.size > 0);
}

export function referencesOf(kustomization: Node): Reference[] {
  const found = new References();
  for (const field of ['resources', 'bases']) found.list(kustomization, field, 'resource');
  found.list(kustomization, 'components', 'component');
  for (const field of PLUGIN_FIELDS) found.list(kustomization, field, 'plugin', true);
  found.list(kustomization, 'patchesStrategicMerge', 'patch', true);
  for (const field of ['patches', 'patchesJson6902']) {
    for (const patch of getItems(kustomization, field)) found.one(patch, 'path', 'patch', field);
  }
  found.replacements(kustomization);
  for (const field of ['configMapGenerator', 'secretGenerator']) {
    for (const generator of getItems(kustomization, field)) found.generator(generator);
  }
  for (const field of ['configurations', 'crds']) found.list(kustomization, field, 'data');
  found.one(get(kustomization, 'openapi'), 'path', 'data', 'openapi');
  for (const chart of getItems(kustomization, 'helmCharts')) found.chart(chart);
  for (const chart of getItems(kustomization, 'helmChartInflationGenerator')) {
    if (readsValuesFile(fromLegacyChart(chart))) found.one(chart, 'values', 'data');
  }
  return found.all;
}

export const builtinKind = (config: Node): string | undefined =>
  getString(config, 'apiVersion') === 'builtin' ? getString(config, 'kind') : undefined;

/** These paths start at the kustomization that lists the config, wherever the config's file lies. */
export function referencesOfBuiltin(config: Node): Reference[] {
  const found = new References();
  const kind = builtinKind(config);
  if (kind === 'PatchTransformer' || kind === 'PatchJson6902Transformer') found.one(config, 'path', 'patch');
  if (kind === 'PatchStrategicMergeTransformer') found.list(config, 'paths', 'patch', true);
  if (kind === 'ReplacementTransformer') found.replacements(config);
  if (kind === 'ValueAddTransformer') found.one(config, 'targetFilePath', 'data');
  if (kind === 'ConfigMapGenerator' || kind === 'SecretGenerator') found.generator(config);
  if (kind === 'HelmChartInflationGenerator') found.chart(config);
  if (getString(config, 'kind') === 'ksops' && getString(config, 'apiVersion').startsWith('viaduct.ai/'))
    found.ksops(config);
  return found.all;
}
