// Whether what a diagnostic is about gets deployed as it is written.

import type { Declaration } from '../argocd/declaration.ts';
import { isLeftOut } from '../argocd/source/directory.ts';
import { isDrySource, isInTool, readsDryTools } from '../argocd/source/dry-source.ts';
import type { TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Model } from '../load/model.ts';
import { childrenOfAll, type Producer } from '../load/producer.ts';
import type { KustomizationUse } from '../load/uses.ts';
import type { Diagnostic } from '../rules/diagnostic.ts';
import { joinPath } from '../tree/paths.ts';
import { getRaw } from '../yaml/edit.ts';
import { get } from '../yaml/node.ts';
import { textOfFile } from '../yaml/read.ts';
import { appsOfBlame, type Blame } from './finding.ts';
import { unbuiltOverlayOver } from './overlays.ts';

export type Reachability =
  /** As for a kustomization. A file that stands by itself counts as `loaded`, since it may be applied by hand. */
  | KustomizationUse['state']
  /** The directory app over its file leaves that file out. */
  | 'excluded'
  /** It is a setting that some of the possible Argo CD releases drop. */
  | 'pruned';

export interface Reach {
  readonly reachability: Reachability;
  /** Set when an overlay that was not built may replace the value at fault. */
  readonly mayBePatched?: UnverifiedReason;
}

const LOADED: Reach = { reachability: 'loaded' };
const LIKELIEST_FIRST: readonly Reachability[] = ['loaded', 'unloaded', 'other-revision', 'excluded'];

/** That of the diagnostic's kustomization, or else that of the likeliest app that it breaks. */
export function reachOf(diagnostic: Diagnostic, blame: Blame, model: Model): Reach {
  if (mayBePruned(blame, model)) return { reachability: 'pruned' };
  if (diagnostic.kustomization) return { reachability: diagnostic.kustomization.state };
  if (diagnostic.declaration) return LOADED;

  const subjects = diagnostic.set ? [diagnostic.set] : appsOfBlame(blame);
  const reaches = subjects.map((subject) => reachOfDeclaration(subject, blame, model));
  const reachability = LIKELIEST_FIRST.find((wanted) => reaches.some((reach) => reach.reachability === wanted));
  // One app that no overlay may patch is enough to make the fault certain.
  const mayBePatched = reaches.every((reach) => reach.mayBePatched) ? reaches[0]?.mayBePatched : undefined;
  if (!reachability || (reachability === 'loaded' && !mayBePatched)) return LOADED;
  return isInFilesOfSource(blame) ? LOADED : { reachability, mayBePatched };
}

function mayBePruned({ at, sources: [source] = [] }: Blame, { versions }: Model): boolean {
  if (!source || !isDrySource(source, source.app)) return false;
  return isInTool(at, source.node) && readsDryTools(versions) !== 'always';
}

/** A fault in a file that a source reads is that folder's own, whichever app names the folder. */
function isInFilesOfSource({ at, sources = [] }: Blame): boolean {
  return sources.some(({ contents: { directory, yamlFiles = [] } }) => {
    const manifests = directory?.files.map(({ file }) => file) ?? [];
    return [...yamlFiles, ...manifests].some((file) => textOfFile(file) === at.file);
  });
}

function reachOfDeclaration(declaration: Declaration, { sources = [] }: Blame, model: Model): Reach {
  const root = rootsOf(model).get(declaration);
  if (!root) return LOADED;
  // An app that loads its own kustomization at another revision is first applied from the checkout.
  const { input } = root;
  const loadsOwnFolder =
    input.kind === 'build' &&
    sources.some(({ path }) => path && joinPath('', getRaw(path)) === input.kustomization.directory);
  return loadsOwnFolder ? LOADED : reachOfRoots(model)(root);
}

/** For each app and set that comes from a producer which no app loads: that producer. */
const rootsOf = memoize((model: Model): ReadonlyMap<Declaration, Producer> => {
  const loaded = childrenOfAll(model.producers, model);
  const roots = new Map<Declaration, Producer>();
  for (const producer of model.producers.filter((one) => !loaded.has(one))) {
    for (const declaration of [...producer.declarations, ...producer.apps]) roots.set(declaration, producer);
  }
  return roots;
});

const reachOfRoots = memoize((model: Model) => {
  const { checkout } = model;
  const states = new Map(model.kustomizations.map(({ kustomization, state }) => [kustomization, state]));
  return memoize(({ input }: Producer): Reach => {
    if (input.kind === 'file' && input.file.origin === checkout.origin) {
      const reachability = isExcluded(input.file, model) ? 'excluded' : 'loaded';
      return { reachability, mayBePatched: unbuiltOverlayOver(input.file.path, model) };
    }
    if (input.kind === 'build' && input.kustomization.tree === checkout) {
      const reachability = states.get(input.kustomization) ?? 'loaded';
      if (reachability === 'loaded') return LOADED;
      return { reachability, mayBePatched: unbuiltOverlayOver(input.kustomization.directory, model) };
    }
    return LOADED;
  });
});

function isExcluded(file: TreeFile, { sources, checkout }: Model): boolean {
  return sources.some(({ app, folder, contents, tooling }) => {
    if (!contents.directory || folder?.kind !== 'found' || folder.tree !== checkout) return false;
    // A root app that leaves out its own file is applied by hand.
    if (app.at.file === textOfFile(file)) return false;
    return isLeftOut(file, folder.path, get(tooling.settings, 'directory'));
  });
}
