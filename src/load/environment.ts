// A change into an environment branch concerns the apps that track it, which are often declared on the default branch.

import type { App, Source } from '../argocd/application.ts';
import { memoize } from '../common/memo.ts';
import { type Entry, type Kustomization, withAllBases } from '../kustomize/kustomization.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw } from '../yaml/edit.ts';
import { type AppGraph, childrenOfAll, type Producer } from './producer.ts';

/**
 * The default branch's apps count if they read the checkout. The checkout's own count too, but for a leftover copy:
 * one that no app loads, and that has the name of such an app on the default branch.
 */
export function appsOfEnvironment(graph: AppGraph, checkout: Tree): App[] {
  const buildsOnCheckout = memoize((root: Kustomization) => leadsInto(checkout, root));
  const readsCheckout = ({ revision, contents }: Source): boolean =>
    (revision.kind === 'found' && revision.tree === checkout) ||
    [contents.kustomization, contents.appOverlay].some((root) => root && buildsOnCheckout(root));
  const appsReadingCheckout = memoize(({ apps, sets }: Producer): App[] => {
    const generatedFromCheckout = new Set(
      sets.filter(({ generatorTrees }) => generatorTrees.has(checkout)).map(({ set }) => set),
    );
    return apps.filter(({ sources, set }) => sources.some(readsCheckout) || (set && generatedFromCheckout.has(set)));
  });

  const onDefaultBranch = graph.producers.filter(({ home }) => home !== checkout).flatMap(appsReadingCheckout);
  const takenNames = new Set(onDefaultBranch.filter(({ name }) => getRaw(name)).map(qualifiedName));
  const loaded = childrenOfAll(graph.producers, graph);
  return graph.producers.flatMap((producer) => {
    if (producer.home !== checkout) return appsReadingCheckout(producer);
    if (loaded.has(producer)) return producer.apps;
    return producer.apps.filter((app) => !takenNames.has(qualifiedName(app)));
  });
}

const qualifiedName = ({ name, namespace }: App): string => `${getRaw(namespace)}/${getRaw(name)}`;

/** Whether a kustomization or one of its bases is in the tree, or names a path that the tree lacks. */
function leadsInto(tree: Tree, root: Kustomization): boolean {
  const isMissingInTree = ({ target }: Entry): boolean => target.kind === 'missing' && target.tree === tree;
  return withAllBases(root).some((one) => one.tree === tree || one.entries.some(isMissingInTree));
}
