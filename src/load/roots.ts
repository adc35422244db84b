// The files and kustomizations that declare apps, and that no app in the checkout loads in turn.

import type { Declaration } from '../argocd/declaration.ts';
import type { TreeFile } from '../common/file.ts';
import type { Kustomization } from '../kustomize/kustomization.ts';
import type { Producer } from './producer.ts';

export type Root =
  | { readonly kind: 'file'; readonly file: TreeFile }
  | { readonly kind: 'build'; readonly kustomization: Kustomization };

export const childrenIn = (producers: readonly Producer[]): Set<Producer> =>
  new Set(producers.flatMap(({ children }) => [...children.values()].flat()));

/** Each object and app that comes straight from a root. */
export function rootsOf(producers: readonly Producer[]): Map<Declaration, Root> {
  const loaded = childrenIn(producers);
  const roots = new Map<Declaration, Root>();
  for (const producer of producers) {
    const { kind, subject, declarations, apps } = producer;
    if (kind === 'chart' || loaded.has(producer)) continue;
    const root: Root =
      kind === 'file' ? { kind, file: subject as TreeFile } : { kind, kustomization: subject as Kustomization };
    for (const declaration of [...declarations, ...apps]) roots.set(declaration, root);
  }
  return roots;
}
