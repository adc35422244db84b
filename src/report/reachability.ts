// Whether what a diagnostic is about gets deployed as it is written.

import type { Declaration } from '../argocd/declaration.ts';
import { isDrySource, isInTool, readsDryTools } from '../argocd/source/dry-source.ts';
import type { FileText } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Model } from '../load/model.ts';
import type { Producer } from '../load/producer.ts';
import type { KustomizationUse } from '../load/uses.ts';
import type { Diagnostic } from '../rules/diagnostic.ts';
import { joinPath } from '../tree/paths.ts';
import { getRaw } from '../yaml/edit.ts';
import { textOfFile } from '../yaml/read.ts';
import { appsOfBlame, type Blame } from './finding.ts';
import { unbuiltOverlayOver } from './overlays.ts';
import { rootProducers } from './roots.ts';
import { type Unapplied, unappliedApps, unappliedProducers } from './unapplied.ts';
import { isUnusedChart, unusedKustomizations } from './unloaded.ts';

export type Reachability =
  /** As for a kustomization. A file that stands by itself counts as `loaded`, since it may be applied by hand. */
  | KustomizationUse['state']
  /** A kustomization that no app loads, and that none elsewhere is likely to. See unloaded.ts. */
  | 'unused'
  | 'unused-chart'
  | Unapplied
  /** It is a setting that some of the possible Argo CD releases drop. */
  | 'pruned';

export interface Reach {
  readonly reachability: Reachability;
  /** Set when an overlay that was not built may replace the value at fault. */
  readonly mayBePatched?: UnverifiedReason;
}

const LOADED: Reach = { reachability: 'loaded' };

const UNAPPLIED: readonly Reachability[] = ['unlisted', 'excluded', 'retired'] satisfies Unapplied[];

const LIKELIEST_FIRST: readonly Reachability[] = ['loaded', 'unloaded', 'other-revision', 'unused', ...UNAPPLIED];

/** The reach of the diagnostic's kustomization, or else of the app that is likeliest to be deployed among those it breaks. */
export function reachOf(diagnostic: Diagnostic, blame: Blame, model: Model): Reach {
  if (mayBePruned(blame, model)) return { reachability: 'pruned' };
  if (diagnostic.kustomization) return { reachability: reachOfUse(diagnostic.kustomization, model) };
  if (diagnostic.unloadedChart)
    return isUnusedChart(diagnostic.unloadedChart, model) ? { reachability: 'unused-chart' } : LOADED;
  const declaration = diagnostic.set ?? diagnostic.declaration;
  const subjects = declaration ? [declaration] : appsOfBlame(blame);
  if (subjects.length === 0) return reachOfFile(diagnostic.at.file, model);
  const { reachability, mayBePatched } = likeliestReach(subjects, blame, model);
  if (reachability === 'loaded' && !mayBePatched) return LOADED;
  if (!isInFilesOfSource(blame)) return { reachability, mayBePatched };
  // No patch of the app, and no revision that it is loaded at, changes a fault in a file that its source reads.
  return UNAPPLIED.includes(reachability) ? { reachability } : LOADED;
}

function likeliestReach(subjects: readonly Declaration[], blame: Blame, model: Model): Reach {
  const reaches: Reach[] = [];
  for (const subject of subjects) {
    const reach = reachOfDeclaration(subject, blame, model);
    // Thousands of apps may share a fault, and one that is deployed as it is written decides.
    if (reach.reachability === 'loaded' && !reach.mayBePatched) return LOADED;
    reaches.push(reach);
  }
  const reachability = LIKELIEST_FIRST.find((wanted) => reaches.some((reach) => reach.reachability === wanted));
  // One app that no overlay may patch is enough to make the fault certain.
  const mayBePatched = reaches.every((reach) => reach.mayBePatched) ? reaches[0]?.mayBePatched : undefined;
  return reachability ? { reachability, mayBePatched } : LOADED;
}

function reachOfUse({ kustomization, state }: KustomizationUse, model: Model): Reachability {
  if (state === 'other-revision') return state;
  // Most kustomizations are loaded, and most repositories have no app that nothing applies.
  if (state === 'loaded' && unappliedApps(model).size === 0) return state;
  return unusedKustomizations(model).has(kustomization) ? 'unused' : state;
}

function mayBePruned({ at, sources: [source] = [] }: Blame, { versions }: Model): boolean {
  if (!source || !isDrySource(source, source.app)) return false;
  return isInTool(at, source.node) && readsDryTools(versions) !== 'always';
}

function isInFilesOfSource({ at, sources = [] }: Blame): boolean {
  return sources.some(({ contents: { directory, yamlFiles = [] } }) => {
    const manifests = directory?.files.map(({ file }) => file) ?? [];
    return [...yamlFiles, ...manifests].some((file) => textOfFile(file) === at.file);
  });
}

/** For a fault that keeps a file's object from being read as an app at all. */
function reachOfFile(file: FileText, model: Model): Reach {
  const root = rootsOf(model).get(file);
  return { reachability: (root && unappliedProducers(model).get(root)) ?? 'loaded' };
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

/** For each app, set and loose file that belongs to a producer which no applied app loads: that producer. */
const rootsOf = memoize((model: Model): ReadonlyMap<Declaration | FileText, Producer> => {
  const roots = new Map<Declaration | FileText, Producer>();
  for (const producer of [...rootProducers(model), ...unappliedProducers(model).keys()]) {
    if (producer.input.kind === 'file') roots.set(textOfFile(producer.input.file), producer);
    for (const declaration of [...producer.declarations, ...producer.apps]) roots.set(declaration, producer);
  }
  return roots;
});

const reachOfRoots = memoize((model: Model) => {
  const { checkout } = model;
  const states = new Map(model.kustomizations.map(({ kustomization, state }) => [kustomization, state]));
  return memoize((root: Producer): Reach => {
    const { input } = root;
    const unapplied = unappliedProducers(model).get(root);
    if (unapplied === 'retired') return { reachability: unapplied };
    if (input.kind === 'file' && input.file.origin.kind === 'checkout')
      return { reachability: unapplied || 'loaded', mayBePatched: unbuiltOverlayOver(input.file.path, model) };
    if (input.kind === 'build' && input.kustomization.tree === checkout) {
      const state = states.get(input.kustomization) ?? 'loaded';
      if (state === 'loaded') return LOADED;
      const reachability = (state === 'unloaded' && unapplied) || state;
      return { reachability, mayBePatched: unbuiltOverlayOver(input.kustomization.directory, model) };
    }
    return LOADED;
  });
});
