// An overlay that was not built may replace the very value that is at fault in its base.

import { memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Kustomization } from '../kustomize/kustomization.ts';
import { mayPatch } from '../load/ignored.ts';
import type { Model } from '../load/model.ts';
import { joinPath } from '../tree/paths.ts';
import { nearestPath } from './nearest-path.ts';

/** Why a file or a folder of the checkout may not be deployed as it is written, if such an overlay lists it. */
export function unbuiltOverlayOver(path: string, model: Model): UnverifiedReason | undefined {
  const ignored = model.patchedByIgnored.get(path);
  if (ignored) return { reason: 'transformer', message: `${ignored}, which is ignored, may patch it` };
  const broken = brokenOverlays(model).get(path);
  return broken ? { reason: 'transformer', message: `${broken}, which does not load, may patch it` } : undefined;
}

/** The file of each broken overlay, by the paths that it was meant to patch. */
const brokenOverlays = memoize(({ kustomizations, checkout }: Model) => {
  const own = kustomizations.map(({ kustomization }) => kustomization).filter(({ tree }) => tree === checkout);
  return new Map(own.flatMap((overlay) => pathsMeantBy(overlay).map((path) => [path, overlay.paths[0]])));
});

/** What an overlay would patch, were it not for a syntax error or a misspelt entry. */
function pathsMeantBy(overlay: Kustomization): string[] {
  const { file } = overlay;
  if (!file) return [];
  const isPatching = file.problem
    ? /^(patches|replacements|components|transformers)/m.test(file.at.file.text)
    : mayPatch(file);
  return isPatching ? pathsListedBy(overlay) : [];
}

/** What a broken kustomization would list beyond what it does. A file that does not parse is read line by line. */
export function pathsListedBy({ tree, directory, file, entries }: Kustomization): string[] {
  if (file?.problem) {
    const items = file.at.file.text.matchAll(/^ *- +["']?([\w./-]+)/gm);
    return [...items].map(([, path = '']) => joinPath(directory, path));
  }
  return entries.flatMap(({ role, target }) => {
    if (role !== 'resource' || target.kind !== 'missing' || target.tree !== tree) return [];
    return nearestPath({ tree, path: target.path, wants: 'either' }) || [];
  });
}
