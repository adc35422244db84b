// Which apps a change to an environment branch concerns, of the default branch's and of its own.
import type { App, Source } from '../argocd/application.ts';
import { memoize } from '../common/memo.ts';
import { basesOf, type Kustomization } from '../kustomize/kustomization.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw } from '../yaml/edit.ts';
import type { Producer } from './producer.ts';
import { childrenIn } from './roots.ts';

function leadsInto(tree: Tree, root: Kustomization): boolean {
  const reached = new Set([root]);
  for (const kustomization of reached) {
    const missesThere = kustomization.entries.some(({ target }) => target.kind === 'missing' && target.tree === tree);
    if (kustomization.tree === tree || missesThere) return true;
    for (const { base } of basesOf(kustomization)) reached.add(base);
  }
  return false;
}

const identityOf = ({ name, namespace }: App): string => `${getRaw(namespace)}/${getRaw(name)}`;

/**
 * The default branch's apps count if they read the checkout. The checkout's own count, unless one is only a copy of
 * such an app that nothing loads. A namesake that reads another branch may well be another cluster's app.
 */
export function concernedApps(producers: readonly Producer[], checkout: Tree): (producer: Producer) => readonly App[] {
  const leadsHere = memoize((root: Kustomization) => leadsInto(checkout, root));
  const readsCheckout = ({ revision, contents }: Source): boolean =>
    (revision.kind === 'found' && revision.tree === checkout) ||
    [contents.kustomization, contents.settings].some((root) => root && leadsHere(root));
  const followers = memoize(({ apps, generatorTrees }: Producer) =>
    apps.filter(({ sources, set }) => sources.some(readsCheckout) || (set && generatorTrees.get(set)?.has(checkout))),
  );
  const originals = producers.filter(({ home }) => home !== checkout).flatMap(followers);
  const taken = new Set(originals.filter(({ name }) => getRaw(name)).map(identityOf));
  const loaded = childrenIn(producers);
  return (producer) => {
    if (producer.home !== checkout) return followers(producer);
    return loaded.has(producer) ? producer.apps : producer.apps.filter((app) => !taken.has(identityOf(app)));
  };
}
