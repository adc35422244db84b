// Which of the rendered objects the loader reads.

import { argoKindOf, isCrossplaneWrapper, isProviderConfig } from '../argocd/declaration.ts';
import { isOperatorResource, isRepoServer, isSetController } from '../argocd/install/discover.ts';
import { mayRegister } from '../argocd/registered.ts';
import { sourceKeysOf, sourceSpecsOf } from '../argocd/source/spec.ts';
import type { KubeObject } from '../kube/object.ts';
import { kustomizationFilesIn } from '../kustomize/file.ts';
import { foldersAbove } from '../tree/paths.ts';
import type { Tree } from '../tree/tree.ts';
import { get, type Node } from '../yaml/node.ts';

/** Whether an object may declare an app or a project, or be a part of an install. */
export function concernsArgo(object: KubeObject): boolean {
  const { id } = object;
  return (
    id.kind === 'ConfigMap' ||
    id.kind === 'ConfigManagementPlugin' ||
    argoKindOf(id) !== undefined ||
    isRepoServer(id) ||
    isSetController(id) ||
    isOperatorResource(id) ||
    mayRegister(object) ||
    isProviderConfig(id) ||
    isCrossplaneWrapper(id)
  );
}

/** Whether an app or a set in a file by itself is more likely a patch that nothing lists than a whole one with fields missing. */
export function isFragment({ id, body }: KubeObject, tree: Tree, path: string): boolean {
  if (id.kind !== 'Application' && id.kind !== 'ApplicationSet') return false;
  const spec = get(body(), 'spec');
  if (get(spec, 'forProvider')) return false;

  const required = id.kind === 'Application' ? ['project', 'destination'] : ['generators', 'template'];
  const present = required.filter((key) => get(spec, key));
  if (present.length === 0) return true;
  const isWhole = present.length === required.length && (id.kind === 'ApplicationSet' || hasWholeSources(spec));
  return !isWhole && isBelowKustomization(tree, path);
}

function hasWholeSources(spec: Node | undefined): boolean {
  const sources = sourceSpecsOf(spec, sourceKeysOf(spec)[0]);
  return sources.length > 0 && sources.every(({ repoURL, path, chart, ref }) => repoURL && (path ?? chart ?? ref));
}

function isBelowKustomization(tree: Tree, path: string): boolean {
  return foldersAbove(path).some((folder) => kustomizationFilesIn(tree, folder).length > 0);
}
