// The annotations by which an object tells Argo CD how to sync it.

import { get, getString, type Node } from '../../yaml/node.ts';

export const HOOK = 'argocd.argoproj.io/hook';
export const HOOK_DELETE_POLICY = 'argocd.argoproj.io/hook-delete-policy';
export const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';
export const OBJECT_SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
export const HELM_HOOK = 'helm.sh/hook';

export const annotationOf = (body: Node | undefined, key: string): Node | undefined =>
  get(body, 'metadata', 'annotations', key);

/** Split at commas and trimmed, as GetAnnotationCSVs does. */
export function annotationValues(body: Node | undefined, key: string): string[] {
  const text = getString(body, 'metadata', 'annotations', key);
  if (text === '') return [];
  return text
    .split(',')
    .map((value) => value.trim())
    .filter((value) => value !== '');
}
