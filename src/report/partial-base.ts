// A base that could be read only in part lacks findings that it really has. The head's are then not known to be new.

import type { App } from '../argocd/application.ts';
import { groupBy, isPresent } from '../common/collections.ts';
import { isUnverified, type Reason, type UnverifiedReason } from '../common/unverified.ts';
import { formerPaths } from '../tree/change/renames.ts';
import type { Tree } from '../tree/tree.ts';
import type { Base } from '../tree/workspace-types.ts';
import type { AppId, CheckedSide } from './apps.ts';
import { parentsIn } from './blind-spots.ts';
import type { Compared } from './build.ts';
import { appsOfBlame, type Finding, type UnverifiedItem } from './finding.ts';

/** These may not happen on another run, or on the other side. */
const PASSING_REASONS: readonly Reason[] = ['unreachable', 'unreadable', 'limit'];

/** Why the base's copies of the changed files could not all be read. The other files are the checkout's own. */
export async function whyBaseIsUnread(base: Base, checkout: Tree): Promise<UnverifiedReason | undefined> {
  const mayBeLoaded = (path: string): boolean =>
    /\.(ya?ml|json|tpl)$|Kustomization$/.test(path) && base.tree.kind(path) === 'file';
  const failures = [...base.modified, ...base.deleted].filter(mayBeLoaded).map(async (path) => {
    const before = await base.tree.read(path);
    // A file that is too large for both sides hides the same on each.
    if (!isUnverified(before) || (base.modified.has(path) && isUnverified(await checkout.read(path)))) return undefined;
    return { reason: before.reason, message: `${path} could not be read on the base: ${before.message}` };
  });
  return (await Promise.all(failures)).find(isPresent);
}

interface Sides {
  readonly head: CheckedSide;
  readonly base: CheckedSide;
  readonly compared: Compared;
  readonly appIdOf: AppId;
}

/** For a finding that the base was not seen to have: why it may have it all the same. */
export function whyMayBeOld(sides: Sides): (finding: Finding) => UnverifiedReason | undefined {
  const { head, compared, appIdOf } = sides;
  const { byFile, byApp } = unseenOnBase(sides);

  const inLineage = (app: App): UnverifiedReason | undefined => {
    const lineage = new Set([app]);
    for (const one of lineage) {
      const why = byApp.get(appIdOf(one)) ?? byFile.get(one.at.file.path);
      if (why) return why;
      for (const parent of parentsIn(head.model).get(one) ?? []) lineage.add(parent);
    }
    return undefined;
  };

  return (finding) => {
    if (!compared.unread && byFile.size + byApp.size === 0) return undefined;
    if (isCausedByChange(finding, compared)) return undefined;
    // An unread file may be the install, a project or a patch, and so may bear on any finding.
    if (compared.unread) return compared.unread;
    const ofApps = finding.apps.map(inLineage);
    return ofApps.length > 0 && ofApps.every(isPresent) ? ofApps[0] : undefined;
  };
}

/** What only the base could not check, by the file that it is in and by the apps that it concerns. */
function unseenOnBase({ head, base, appIdOf }: Sides): Record<'byFile' | 'byApp', Map<string, UnverifiedReason>> {
  const keyOfItem = ({ at, why }: UnverifiedItem): string => `${at.file.path} ${why.message}`;
  const onHead = new Set(head.unverified.map(keyOfItem));
  const items = base.unverified.filter(
    (item) => PASSING_REASONS.includes(item.why.reason) && !onHead.has(keyOfItem(item)),
  );
  const usesByFile = groupBy(base.model.kustomizations, ({ kustomization }) => kustomization.paths[0]);
  const [byFile, byApp] = [new Map<string, UnverifiedReason>(), new Map<string, UnverifiedReason>()];
  for (const item of items) {
    const { path } = item.at.file;
    const why = { reason: item.why.reason, message: `the base could not be checked there: ${item.why.message}` };
    const building = usesByFile.get(path)?.flatMap((use) => use.sources()) ?? [];
    const apps = [...appsOfBlame(item), ...building.map(({ app }) => app)];
    for (const app of apps) byApp.set(appIdOf(app), why);
    if (apps.length === 0) byFile.set(path, why);
  }
  return { byFile, byApp };
}

/** The listings alone show that the change brings it about: it removes the missing path, or adds the file. */
function isCausedByChange({ at, missingPath }: Finding, { base, unread, renames }: Compared): boolean {
  if (missingPath?.tree.origin.kind === 'checkout' && base.tree.kind(missingPath.path) !== undefined) return true;
  // Without the contents of the deleted files, an added one may be any of them under a new name.
  const mayBeRenamed = formerPaths(renames).has(at.file.path) || (unread !== undefined && base.deleted.size > 0);
  return base.added.has(at.file.path) && !mayBeRenamed;
}
