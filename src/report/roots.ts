// The producers that no app loads. Each is applied by hand, by an app that is not seen, or not at all.

import { memoize } from '../common/memo.ts';
import type { Model } from '../load/model.ts';
import { childrenOfAll, type Producer, sourcesOfProducer } from '../load/producer.ts';
import { dirName } from '../tree/paths.ts';
import { nearestPath } from './nearest-path.ts';

export const rootProducers = memoize((model: Model): Producer[] => {
  const loaded = childrenOfAll(model.producers, model);
  return model.producers.filter((producer) => !loaded.has(producer));
});

/** These producers, and those that their apps load at every depth. */
export function withDescendants(producers: Iterable<Producer>, model: Model): Set<Producer> {
  const reached = new Set(producers);
  // Thousands of apps may load one folder, and they share one list of children.
  const seen = new Set<readonly Producer[]>();
  for (const producer of reached) {
    for (const children of sourcesOfProducer(producer).map(model.childrenOf)) {
      if (seen.has(children)) continue;
      seen.add(children);
      for (const child of children) reached.add(child);
    }
  }
  return reached;
}

export const yieldsApps = memoize((producers: readonly Producer[]): boolean =>
  producers.some(({ apps, sets }) => apps.length > 0 || sets.length > 0),
);

/** An app of apps is where a cluster starts, so someone applies it by hand. That holds too if its path is misspelt. */
export function isRootApp(root: Producer, model: Model): boolean {
  return sourcesOfProducer(root).some((source) => {
    const { folder } = source;
    if (folder?.kind !== 'absent' || folder.tree !== model.checkout) return yieldsApps(model.childrenOf(source));
    const meant = nearestPath({ tree: folder.tree, path: folder.path, wants: 'directory' });
    return meant !== undefined && foldersOfRoots(model).has(meant);
  });
}

const foldersOfRoots = memoize(
  (model: Model): ReadonlySet<string | undefined> =>
    new Set(
      rootProducers(model)
        .filter((root) => yieldsApps([root]))
        .map(folderOfProducer),
    ),
);

export function folderOfProducer({ input }: Producer): string | undefined {
  if (input.kind === 'file') return dirName(input.file.path);
  return input.kind === 'build' ? input.kustomization.directory : undefined;
}

/** Its file, or the folder of its kustomization or chart, where that is in the checkout. */
export function pathOfProducer({ input }: Producer, { checkout }: Model): string | undefined {
  if (input.kind === 'file') return input.file.origin.kind === 'checkout' ? input.file.path : undefined;
  if (input.kind === 'chart') return input.chart.tree === checkout ? input.chart.path : undefined;
  return input.kind === 'build' && input.kustomization.tree === checkout ? input.kustomization.directory : undefined;
}
