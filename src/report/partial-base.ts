// A base that could be read only in part lacks findings that it really has. The head's are then not known to be new.

import type { App } from '../argocd/application.ts';
import { groupBy, isPresent, unique } from '../common/collections.ts';
import { isUnverified, type Reason, type UnverifiedReason } from '../common/unverified.ts';
import type { AppId } from '../impact/app-pairs.ts';
import { formerPaths } from '../tree/change/renames.ts';
import type { Tree } from '../tree/tree.ts';
import type { Base } from '../tree/workspace-types.ts';
import type { CheckedSide } from './apps.ts';
import { parentsIn } from './blind-spots.ts';
import type { Compared } from './build.ts';
import { isManifestOrTemplate } from './change.ts';
import { pathsInUse } from './entries.ts';
import { appsOfBlame, type Finding, type UnverifiedItem } from './finding.ts';

/** These may not happen on another run, or on the other side. */
const TRANSIENT_REASONS: readonly Reason[] = ['unreachable', 'unreadable', 'limit'];

/** Why the base's copies of some changed files could not be read. The other files are the checkout's own. */
export interface UnreadBase extends UnverifiedReason {
  readonly paths: ReadonlySet<string>;
}

export async function whyBaseIsUnread(base: Base, checkout: Tree): Promise<UnreadBase | undefined> {
  const mayBeLoaded = (path: string): boolean => isManifestOrTemplate(path) && base.tree.kind(path) === 'file';
  const reads = [...base.modified, ...base.deleted].filter(mayBeLoaded).map(async (path) => {
    const before = await base.tree.read(path);
    if (!isUnverified(before)) return undefined;
    // A deleted file that is too large is listed by the base's model, if that needs it.
    // A file that the head cannot read either hides the same on both sides.
    const hidesNothing = base.deleted.has(path) ? isTooLarge(before) : isUnverified(await checkout.read(path));
    return hidesNothing ? undefined : { path, why: before };
  });
  const failures = (await Promise.all(reads)).filter(isPresent);
  const gravest = failures.find(({ why }) => !isTooLarge(why)) ?? failures[0];
  if (!gravest) return undefined;
  return {
    reason: gravest.why.reason,
    message: `${gravest.path} could not be read on the base: ${gravest.why.message}`,
    paths: new Set(failures.map(({ path }) => path)),
  };
}

const isTooLarge = ({ reason }: UnverifiedReason): boolean => reason === 'limit';

interface Sides {
  readonly head: CheckedSide;
  readonly base: CheckedSide;
  readonly compared: Compared;
  readonly appIdOf: AppId;
}

/** For a finding that the base was not seen to have: why it may have it all the same. */
export function whyMayBeOld(sides: Sides): (finding: Finding) => UnverifiedReason | undefined {
  const { head, base, compared, appIdOf } = sides;
  const { unread } = compared;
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
    if (!unread && byFile.size + byApp.size === 0) return undefined;
    if (isCausedByChange(finding, compared)) return undefined;
    const { path } = finding.at.file;
    // An unread file that is not oversized may be the install, a project or a patch, and so may bear on any finding.
    if (unread && (!isTooLarge(unread) || unread.paths.has(path))) return unread;
    if (byFile.has(path)) return byFile.get(path);
    // The base checked this file by itself, whatever else its app lacked there.
    if (finding.rule.belongsTo === 'file' && pathsInUse(base.model).has(path)) return undefined;
    const ofApps = finding.apps.map(inLineage);
    return ofApps.length > 0 && ofApps.every(isPresent) ? ofApps[0] : undefined;
  };
}

/** What only the base could not check, by the file that it is in and by the apps that it concerns. */
function unseenOnBase({ head, base, appIdOf }: Sides): Record<'byFile' | 'byApp', Map<string, UnverifiedReason>> {
  const keyOfItem = ({ at, why }: UnverifiedItem): string => `${at.file.path} ${why.message}`;
  const onHead = new Set(head.unverified.map(keyOfItem));
  const items = base.unverified.filter(
    (item) => TRANSIENT_REASONS.includes(item.why.reason) && !onHead.has(keyOfItem(item)),
  );
  const usesByFile = groupBy(base.model.kustomizations, ({ kustomization }) => kustomization.paths[0]);
  const directories = unique(base.model.sources.map(({ contents }) => contents.directory));
  const manifests = new Set(directories.flatMap((directory) => directory?.files.map(({ file }) => file.path) ?? []));
  const [byFile, byApp] = [new Map<string, UnverifiedReason>(), new Map<string, UnverifiedReason>()];
  for (const item of items) {
    const { path } = item.at.file;
    const why = { reason: item.why.reason, message: `the base could not be checked there: ${item.why.message}` };
    const building = usesByFile.get(path)?.flatMap((use) => use.sources()) ?? [];
    const apps = [...appsOfBlame(item), ...building.map(({ app }) => app)];
    // A directory app reads each of its files by itself.
    if (!manifests.has(path)) for (const app of apps) byApp.set(appIdOf(app), why);
    if (apps.length === 0 || manifests.has(path) || pathsInUse(base.model).has(path)) byFile.set(path, why);
  }
  return { byFile, byApp };
}

/** The listings alone show that the change brings it about: it removes the missing path, or adds the file. */
function isCausedByChange({ at, missingPath }: Finding, { base, unread, renames }: Compared): boolean {
  if (missingPath?.tree.origin.kind === 'checkout' && base.tree.kind(missingPath.path) !== undefined) return true;
  // An added file may be a deleted one that could not be read, under a new name.
  const hasUnreadDeletion = [...(unread?.paths ?? [])].some((path) => base.deleted.has(path));
  return base.added.has(at.file.path) && !formerPaths(renames).has(at.file.path) && !hasUnreadDeletion;
}
