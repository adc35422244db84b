import type { App } from '../../argocd/application.ts';
import { type Mismatch, mismatchesOf } from '../../argocd/crd.ts';
import type { Declaration } from '../../argocd/declaration.ts';
import { groupBy } from '../../common/collections.ts';
import { memoize } from '../../common/memo.ts';
import type { Model } from '../../load/model.ts';
import { get } from '../../yaml/node.ts';
import type { Diagnostic } from '../rule.ts';

export interface Written {
  readonly declaration: Declaration;
  readonly mismatches: readonly Mismatch[];
  /** The apps that a fault in it breaks, and the way to it. */
  readonly blame: Pick<Diagnostic, 'apps' | 'referencedFrom' | 'declaration'>;
}

/** Every spec that someone wrote: each object, and the apps of a set whose `templatePatch` adds to its template. */
export const writtenSpecs = memoize((model: Model): Written[] => {
  const appsOf = groupBy(model.apps, ({ set, node }) => set?.node ?? node);
  const isOwn = ({ at }: Declaration): boolean => at.file.origin !== model.defaultBranch?.tree.origin;
  const isPatched = ({ set }: App): boolean => get(set?.spec, 'templatePatch') !== undefined;
  const declared = model.declarations.filter(isOwn).map((declaration) => ({
    declaration,
    mismatches: mismatchesOf(declaration, model.versions),
    blame: { apps: appsOf.get(declaration.node), referencedFrom: declaration.referencedFrom, declaration },
  }));
  const ofTemplates = new Map(declared.map(({ declaration, mismatches }) => [declaration.node, mismatches]));
  const patched = model.apps.filter(isPatched).map((app) => {
    const told = (app.set && ofTemplates.get(app.set.node)) ?? [];
    const isNew = ({ kind, name, path }: Mismatch): boolean =>
      !told.some((other) => other.kind === kind && other.name === name && other.path === `spec.template.${path}`);
    // The controller writes the app from Go's types, which hold every required string, if only as an empty one.
    const matters = ({ kind, name }: Mismatch): boolean => kind !== 'missing' || name === 'repoURL';
    const mismatches = mismatchesOf(app, model.versions).filter(isNew).filter(matters);
    return { declaration: app, mismatches, blame: { apps: [app] } };
  });
  return [...declared, ...patched];
});
