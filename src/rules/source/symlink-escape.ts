import type { Source } from '../../argocd/application.ts';
import { isSwitchedOn, mentions } from '../../argocd/install/install.ts';
import { rendersNothing } from '../../argocd/source/spec.ts';
import { featureHolds } from '../../argocd/version.ts';
import { dirName } from '../../tree/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import { defineRule } from '../rule.ts';
import { sourcesBy } from '../shared/sources.ts';

/** The test is lexical: the target must not step above the root at any point. */
function escapes(link: string, target: string): boolean {
  if (target.startsWith('/')) return true;
  let depth = dirName(link).split('/').filter(Boolean).length;
  for (const segment of target.split('/')) {
    if (segment === '..') depth--;
    else if (segment !== '.' && segment !== '') depth++;
    if (depth < 0) return true;
  }
  return false;
}

/** A source that only has a ref is checked out, and scanned, when another one uses it. */
function scannedTree(source: Source): Tree | undefined {
  const isUsed = ({ valueFiles }: Source): boolean => valueFiles.some(({ ref }) => ref?.node === source.node);
  const isCheckedOut = !rendersNothing(source) || source.app.sources.some(isUsed);
  return isCheckedOut && source.revision.kind === 'found' ? source.revision.tree : undefined;
}

export const sourceSymlinkEscape = defineRule({
  id: 'source/symlink-escape',
  severity: 'error',
  summary: 'No symlink may leave a repository that apps load.',
  details:
    'From 2.5 Argo CD scans the whole repository, so one such link, anywhere, fails every app on that revision. It is reported once, on the link.',
  dependsOnArgoVersion: true,
  belongsTo: 'file',
  *check(model) {
    const isScanned = model.installs.every(
      (install) =>
        featureHolds(install.versions, 'symlinkScan') === 'always' &&
        !isSwitchedOn(install, 'reposerver.allow.oob.symlinks') &&
        !mentions(install, '--allow-oob-symlinks') &&
        !mentions(install, 'ALLOW_OUT_OF_BOUNDS_SYMLINKS'),
    );
    if (!isScanned) return;
    for (const [{ links, origin }, sources] of sourcesBy(model, scannedTree)) {
      for (const [path, target] of links) {
        if (!escapes(path, target)) continue;
        yield {
          at: { file: { path, origin, text: target }, start: 0, end: target.length },
          sources,
          fingerprint: target,
          message: `the link points to "${target}", outside the repository, which fails every app that loads it`,
          help: 'Remove it, or make it a relative link that stays inside. Argo CD would report: repository contains out-of-bounds symlinks',
        };
      }
    }
  },
});
