// How sure it is that an app is deployed as it is written, and so how much a fault in it weighs.

import type { Declaration } from '../argocd/declaration.ts';
import { isLeftOut } from '../argocd/source/directory.ts';
import { isDrySource, isInTool, readsDryTools } from '../argocd/source/dry-source.ts';
import type { TreeFile } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Kustomization } from '../kustomize/kustomization.ts';
import { mayPatch } from '../load/ignored.ts';
import type { Model } from '../load/model.ts';
import type { Root } from '../load/roots.ts';
import type { Diagnostic } from '../rules/rule.ts';
import { joinPath } from '../tree/paths.ts';
import { getRaw } from '../yaml/edit.ts';
import { get } from '../yaml/node.ts';
import { textOfFile } from '../yaml/read.ts';
import { nearestPath } from './nearest-path.ts';

export interface Reachability {
  /** `excluded`: the directory app over its file leaves that file out. `pruned`: some releases drop the setting. */
  readonly state: NonNullable<Diagnostic['state']> | 'excluded' | 'pruned';
  /** Set when an overlay that was not applied may replace the value at fault. */
  readonly why?: UnverifiedReason;
}

const LOADED: Reachability = { state: 'loaded' };
const LIKELIEST_FIRST: readonly Reachability['state'][] = ['loaded', 'unloaded', 'elsewhere', 'excluded'];

/** What an overlay would patch, were it not for a misspelt entry or a syntax error. */
function meantBy({ tree, directory, file, entries }: Kustomization): string[] {
  if (file?.problem) {
    const { text } = file.at.file;
    const items = /^(patches|replacements|components|transformers)/m.test(text)
      ? text.matchAll(/^ *- +["']?([\w./-]+)/gm)
      : [];
    return [...items].map(([, path = '']) => joinPath(directory, path));
  }
  return entries.flatMap(({ role, target }) => {
    const isLost = role === 'resource' && target.kind === 'missing' && target.tree === tree;
    return (isLost && file && mayPatch(file) && nearestPath({ tree, path: target.path, wants: 'either' })) || [];
  });
}

const brokenOverlays = memoize(({ kustomizations, checkout }: Model) => {
  const own = kustomizations.map(({ kustomization }) => kustomization).filter(({ tree }) => tree === checkout);
  return new Map(own.flatMap((overlay) => meantBy(overlay).map((path) => [path, overlay.paths[0]])));
});

function overlayDoubt(path: string, model: Model): UnverifiedReason | undefined {
  const [ignored, broken] = [model.patchedByIgnored.get(path), brokenOverlays(model).get(path)];
  const overlay = ignored ? `${ignored}, which is ignored,` : broken && `${broken}, which does not load,`;
  return overlay ? { reason: 'transformer', message: `${overlay} may patch it` } : undefined;
}

const isExcluded = (file: TreeFile, { sources, checkout }: Model): boolean =>
  sources.some(
    ({ app, folder, contents, tooling }) =>
      contents.directory &&
      // A root app that leaves out its own file is applied by hand.
      app.at.file !== textOfFile(file) &&
      folder?.kind === 'found' &&
      folder.tree === checkout &&
      isLeftOut(file, folder.path, get(tooling.settings, 'directory')),
  );

const standingsIn = memoize((model: Model) => {
  const states = new Map(model.kustomizations.map(({ kustomization, state }) => [kustomization, state]));
  return memoize((root: Root): Reachability => {
    if (root.kind === 'file') {
      const { file } = root;
      if (file.origin !== model.checkout.origin) return LOADED;
      return { state: isExcluded(file, model) ? 'excluded' : 'loaded', why: overlayDoubt(file.path, model) };
    }
    const { tree, directory } = root.kustomization;
    const state = (tree === model.checkout && states.get(root.kustomization)) || 'loaded';
    return state === 'loaded' ? LOADED : { state, why: overlayDoubt(directory, model) };
  });
});

/** A fault in what a source reads is that folder's own, whichever app names it. */
const isInContents = ({ at, sources = [] }: Diagnostic): boolean =>
  sources.some(({ contents: { directory, yamlFiles = [] } }) =>
    [...yamlFiles, ...(directory?.files.map(({ file }) => file) ?? [])].some((file) => textOfFile(file) === at.file),
  );

/** An app that loads its own kustomization at another revision is first applied from the checkout. */
const pinsItself = ({ sources = [] }: Diagnostic, root: Root): boolean =>
  root.kind === 'build' &&
  sources.some(({ path }) => path && joinPath('', getRaw(path)) === root.kustomization.directory);

const mayBePruned = ({ at, sources: [source] = [] }: Diagnostic, { versions }: Model): boolean =>
  source !== undefined &&
  isDrySource(source, source.app) &&
  isInTool(at, source.node) &&
  readsDryTools(versions) !== 'always';

/** That of its kustomization, or else that of the likeliest app that it breaks. */
export function reachabilityOf(diagnostic: Diagnostic, model: Model): Reachability {
  if (mayBePruned(diagnostic, model)) return { state: 'pruned' };
  if (diagnostic.state) return { state: diagnostic.state };
  const apps = [...(diagnostic.apps ?? []), ...(diagnostic.sources ?? []).map(({ app }) => app)];
  const subjects: readonly Declaration[] = diagnostic.declaration ? [diagnostic.declaration] : apps;
  const standings = subjects.map((subject) => {
    const root = model.rootOf(subject);
    return root && !pinsItself(diagnostic, root) ? standingsIn(model)(root) : LOADED;
  });
  const state = LIKELIEST_FIRST.find((wanted) => standings.some((reachability) => reachability.state === wanted));
  const why = standings.every((reachability) => reachability.why) ? standings[0]?.why : undefined;
  return !state || (state === 'loaded' && !why) || isInContents(diagnostic) ? LOADED : { state, why };
}
