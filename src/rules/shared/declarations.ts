import { type Mismatch, mismatchesOf } from '../../argocd/crd.ts';
import type { Declaration } from '../../argocd/declaration.ts';
import { groupBy } from '../../common/collections.ts';
import { memoize } from '../../common/memo.ts';
import type { Model } from '../../load/model.ts';
import { get } from '../../yaml/node.ts';
import type { Diagnostic } from '../diagnostic.ts';

/** A spec that someone wrote, checked against the CRD. */
export interface WrittenSpec {
  readonly declaration: Declaration;
  readonly mismatches: readonly Mismatch[];
  /** To spread into each diagnostic about it. */
  readonly blame: Pick<Diagnostic, 'apps' | 'declaration'>;
}

/** Each Application, set and project, and each generated app whose set has a `templatePatch`, which can add any field. */
export const writtenSpecs = memoize((model: Model): WrittenSpec[] => {
  const appsByDeclaration = groupBy(model.apps, ({ set, node }) => set?.node ?? node);
  // The default branch's objects are loaded only to find the apps that track the branch under review.
  const declarations = model.declarations.filter(({ at }) => at.file.origin !== model.defaultBranch?.tree.origin);
  const declared = declarations.map((declaration) => ({
    declaration,
    mismatches: mismatchesOf(declaration, model.versions),
    blame: { apps: appsByDeclaration.get(declaration.node), declaration },
  }));

  const mismatchesByNode = new Map(declared.map(({ declaration, mismatches }) => [declaration.node, mismatches]));
  const patched = model.apps.flatMap((app) => {
    if (!app.set || !get(app.set.spec, 'templatePatch')) return [];
    const inTemplate = mismatchesByNode.get(app.set.node) ?? [];
    const mismatches = mismatchesOf(app, model.versions).filter((mismatch) => isFromPatch(mismatch, inTemplate));
    return { declaration: app, mismatches, blame: { apps: [app] } };
  });
  return [...declared, ...patched];
});

function isFromPatch({ kind, name, path }: Mismatch, inTemplate: readonly Mismatch[]): boolean {
  // The controller writes the app from Go's types, which hold every required string, if only as an empty one.
  if (kind === 'missing' && name !== 'repoURL') return false;
  return !inTemplate.some(
    (other) => other.kind === kind && other.name === name && other.path === `spec.template.${path}`,
  );
}
