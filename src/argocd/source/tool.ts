// Which tool renders a source, as Argo CD decides it.
import { KUSTOMIZATION_NAMES } from '../../kustomize/file.ts';
import { joinPath } from '../../tree/paths.ts';
import type { Tree, TreeFile } from '../../tree/tree.ts';
import { mergePatch } from '../../yaml/edit.ts';
import { fieldsAt, get, type Node } from '../../yaml/node.ts';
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
  /** The source with its `.argocd-source` files applied. */
  readonly settings: Node;
  /** The keys that count, in written order. More than one is a conflict. */
  readonly keys: readonly ToolKey[];
  /** What the files alone would choose. */
  readonly detected: Tool | undefined;
  /** Undefined where it cannot be told, or the keys conflict. */
  readonly tool: Tool | undefined;
}

function isZero(node: Node): boolean {
  if (node.kind === 'map') return [...node.fields.values()].every(isZero);
  return node.kind === 'list' ? node.items.length === 0 : node.kind === 'scalar' && !node.value;
}

export function detectTool(tree: Tree, folder: string): Tool {
  const isMarker = (name: string): boolean => name.endsWith('Chart.yaml') || KUSTOMIZATION_NAMES.includes(name);
  const last = tree
    .children(folder)
    .findLast((name) => isMarker(name) && tree.kind(joinPath(folder, name)) !== 'directory');
  return last === undefined ? 'directory' : last.endsWith('Chart.yaml') ? 'helm' : 'kustomize';
}

/** The override files of an app, in the order that they apply. */
export function overridePaths(tree: Tree, folder: string, name: string, namespace: string): string[] {
  const find = (suffix: string): string | undefined => {
    const found = tree.lookup(joinPath(folder, `.argocd-source${suffix}.yaml`));
    return found.kind === 'file' ? found.path : undefined;
  };
  return [find(''), find(`-${namespace}_${name}`) ?? find(`-${name}`)].filter((path) => path !== undefined);
}

export function toolingOf(
  source: Node,
  overrides: readonly TreeFile[],
  detected: Tool | undefined,
  keepsZeroKeys: boolean,
): Tooling {
  const settings = overrides.reduce((node, file) => {
    const patch = readYaml(file).documents.find(({ shape }) => shape === 'map');
    return mergePatch(node, patch?.node()) ?? node;
  }, source);
  const keys = [...fieldsAt(settings).keys()].flatMap((key): ToolKey[] => {
    const tool = TOOLS.find((name) => name === key);
    const node = tool && get(settings, tool);
    if (!tool || !node) return [];
    const found = { tool, node, isZero: tool !== 'plugin' && isZero(node) };
    return found.isZero && !keepsZeroKeys && get(source, tool) === node ? [] : [found];
  });
  return { settings, keys, detected, tool: keys.length > 1 ? undefined : (keys[0]?.tool ?? detected) };
}
