// Which tool renders a source, as Argo CD decides it.

import { isPresent } from '../../common/collections.ts';
import type { TreeFile } from '../../common/file.ts';
import { cached, memoize } from '../../common/memo.ts';
import { KUSTOMIZATION_NAMES } from '../../kustomize/file.ts';
import { joinPath } from '../../tree/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import { mergePatch, newMapping } from '../../yaml/edit.ts';
import { get, getFields, isNull, type Node } from '../../yaml/node.ts';
import { readYaml } from '../../yaml/read.ts';

export const TOOLS = ['helm', 'kustomize', 'directory', 'plugin'] as const;
export type Tool = (typeof TOOLS)[number];

export interface ToolKey {
  readonly tool: Tool;
  readonly node: Node;
  /** It holds no setting. Under `source` the controller removes such a key. */
  readonly isZero: boolean;
}

export interface Tooling {
  /** The content of each `.argocd-source` file that applies. */
  readonly overrides: readonly Node[];
  /** The source with its `.argocd-source` files applied. */
  readonly settings: Node;
  /** The keys that count, in written order. More than one is a conflict. */
  readonly keys: readonly ToolKey[];
  /** What the files alone would choose. */
  readonly detected: Tool | undefined;
  /** Undefined where it cannot be told, or the keys conflict. */
  readonly tool: Tool | undefined;
}

/** The fields that make a tool's key count, as in Argo CD's `IsZero`. Kubernetes has already pruned unknown ones. */
const SETTINGS: Readonly<Record<Exclude<Tool, 'plugin'>, RegExp>> = {
  helm: /^(version|releaseName|valueFiles|parameters|fileParameters|values|valuesObject|passCredentials|ignoreMissingValueFiles|skipCrds|skipTests|skipSchemaValidation|kubeVersion|apiVersions|namespace)$/,
  kustomize:
    /^(namePrefix|nameSuffix|version|namespace|images|replicas|commonLabels|commonAnnotations|patches|components|kubeVersion|apiVersions|ignoreMissingComponents)$/,
  directory: /^(recurse|include|exclude|jsonnet|disableExtensionFilter)$/,
};

function isSet(name: string, node: Node | undefined): boolean {
  if (name === 'jsonnet') return ['extVars', 'tlas', 'libs'].some((key) => isSet(key, get(node, key)));
  if (node?.kind === 'map') return name === 'valuesObject' || node.fields.size > 0;
  if (node?.kind === 'list') return node.items.length > 0;
  return node?.kind === 'scalar' ? Boolean(node.value) : node !== undefined;
}

const isZero = (tool: Tool, node: Node): boolean =>
  tool !== 'plugin' &&
  node.kind !== 'unknown' &&
  ![...getFields(node)].some(([name, value]) => SETTINGS[tool].test(name) && isSet(name, value));

/** Thousands of apps may load one folder. */
const detectedIn = memoize((_: Tree) => new Map<string, Tool>());

export const detectTool = (tree: Tree, folder: string): Tool =>
  cached(detectedIn(tree), folder, () => toolByMarker(tree, folder));

function toolByMarker(tree: Tree, folder: string): Tool {
  const isMarker = (name: string): boolean => name.endsWith('Chart.yaml') || KUSTOMIZATION_NAMES.includes(name);
  const last = tree
    .children(folder)
    .findLast((name) => isMarker(name) && tree.kind(joinPath(folder, name)) !== 'directory');
  if (last === undefined) return 'directory';
  return last.endsWith('Chart.yaml') ? 'helm' : 'kustomize';
}

/** The override files of an app, in the order that they apply. */
export function overridePaths(tree: Tree, folder: string, name: string, namespace: string): string[] {
  const find = (suffix: string): string | undefined => {
    const path = joinPath(folder, `.argocd-source${suffix}.yaml`);
    const found = tree.kind(path) && tree.lookup(path);
    return found?.kind === 'file' ? found.path : undefined;
  };
  return [find(''), find(`-${namespace}_${name}`) ?? find(`-${name}`)].filter((path) => path !== undefined);
}

/**
 * Argo CD decodes the patched source onto the old one (mergeSourceParameters), so a null removes no setting.
 * Only `valuesObject` is decoded as a whole, and loses what a null inside it removes.
 */
function withoutNulls(patch: Node): Node {
  if (patch.kind !== 'map') return patch;
  const fields = new Map<string, Node>();
  for (const [key, value] of patch.fields) {
    if (!isNull(value)) fields.set(key, key === 'valuesObject' ? value : withoutNulls(value));
  }
  return newMapping(patch, fields);
}

export function toolingOf(
  source: Node,
  overrideFiles: readonly TreeFile[],
  detected: Tool | undefined,
  keepsZeroKeys: boolean,
  isDisabled: (tool: Tool) => boolean,
): Tooling {
  const overrides = overrideFiles
    .map((file) => readYaml(file).documents.find(({ shape }) => shape === 'map'))
    .map((document) => document?.node())
    .filter(isPresent);
  const settings = overrides.reduce((node, patch) => mergePatch(node, withoutNulls(patch)) ?? node, source);
  const keys = [...getFields(settings).keys()].flatMap((key): ToolKey[] => {
    const tool = TOOLS.find((name) => name === key);
    const node = tool && get(settings, tool);
    if (!tool || !node) return [];
    const found = { tool, node, isZero: isZero(tool, node) };
    const isFromOverride = get(source, tool) !== node;
    return found.isZero && !keepsZeroKeys && !isFromOverride ? [] : [found];
  });
  const enabled = (tool: Tool | undefined): Tool | undefined =>
    (tool === 'helm' || tool === 'kustomize') && isDisabled(tool) ? 'directory' : tool;
  const tool = keys.length > 1 ? undefined : enabled(keys[0]?.tool ?? detected);
  return { overrides, settings, keys, detected: enabled(detected), tool };
}
