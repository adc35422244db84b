import type { App } from '../../argocd/application.ts';
import type { Declaration } from '../../argocd/declaration.ts';
import type { Model } from '../../load/model.ts';
import { groupBy, memoize } from '../../memo.ts';
import { get } from '../../yaml/node.ts';
import type { Draft } from '../rule.ts';

export interface Written {
  readonly declaration: Declaration;
  /** The apps that a fault in it breaks, and the way to it. */
  readonly blame: Pick<Draft, 'apps' | 'via'>;
}

/** Every spec that someone wrote: each object, and the apps of a set whose `templatePatch` adds to its template. */
export const writtenSpecs = memoize((model: Model): Written[] => {
  const appsOf = groupBy(model.apps, ({ set, node }) => set?.node ?? node);
  const isOwn = ({ at }: Declaration): boolean => at.file.place !== model.defaultBranch?.tree.place;
  const isPatched = ({ set }: App): boolean => get(set?.spec, 'templatePatch') !== undefined;
  return [
    ...model.declarations
      .filter(isOwn)
      .map((declaration) => ({ declaration, blame: { apps: appsOf.get(declaration.node), via: declaration.via } })),
    ...model.apps.filter(isPatched).map((app) => ({ declaration: app, blame: { apps: [app] } })),
  ];
});
