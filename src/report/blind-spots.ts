// What one side of a change cannot see, because something did not load there. That the other side has an app or a
// finding in such a place, and this one has not, proves nothing.
import type { App, Source } from '../argocd/application.ts';
import { isTakenByPlugin } from '../argocd/install/plugin-use.ts';
import { groupBy, isPresent } from '../common/collections.ts';
import { haveSameStart, type Span } from '../common/file.ts';
import { cached, memoize } from '../common/memo.ts';
import type { AppId } from '../impact/app-pairs.ts';
import type { Model } from '../load/model.ts';
import { getRaw } from '../yaml/edit.ts';
import type { CheckedSide } from './apps.ts';
import type { Finding } from './finding.ts';

/** How far a source was followed: to its folder, to its revision, or not at all. */
function depthOf({ revision, folder }: Source): number {
  if (revision.kind === 'registry') return 1;
  if (revision.kind !== 'found') return 0;
  return !folder || folder.kind === 'found' ? 2 : 1;
}

const depthOfApp = ({ sources }: App): number => (sources.length === 0 ? 0 : Math.min(...sources.map(depthOf)));

/** For each app that another one loads: the apps that load it. */
export const parentsIn = memoize((model: Model): ReadonlyMap<App, readonly App[]> => {
  const parents = new Map<App, App[]>();
  for (const [children, [source]] of groupBy(model.sources, model.childrenOf)) {
    // Of the many apps that may load one folder, the first stands for all.
    for (const app of children.flatMap(({ apps }) => apps)) if (source) cached(parents, app, () => []).push(source.app);
  }
  return parents;
});

export class BlindSpots {
  /** Files that could not be rendered, read, parsed or found. */
  private readonly files: ReadonlySet<string>;
  /** The names of the sets whose apps are not all known. Argo CD leaves the apps of a set that fails alone. */
  private readonly sets: ReadonlySet<string>;
  private readonly apps: ReadonlyMap<string, App>;
  /** The findings that the blind side could only list as unverified. */
  private readonly unconfirmed: ReadonlySet<string>;
  /** The folders of the builds that lack some of their objects. */
  private readonly incomplete: ReadonlySet<string>;

  /** The blind spots are `blind`'s. The apps and findings that are asked about are `seeing`'s. */
  constructor(
    private readonly seeing: CheckedSide,
    private readonly blind: CheckedSide,
    private readonly appIdOf: AppId,
  ) {
    const { model, findings, unverified } = blind;
    const unread = unverified.filter(({ why }) => why.reason === 'unreadable' || why.reason === 'limit');
    this.files = new Set([
      ...[...model.unrenderedApps, ...unread].map(({ at }) => at.file.path),
      ...unverified.map(({ hidesAppsIn }) => hidesAppsIn).filter(isPresent),
      ...findings.map((finding) => finding.rule.hidesAppsIn?.(finding)).filter(isPresent),
    ]);
    const unsure = model.sets.filter(({ isStopped, apps }) => isStopped || apps.some(({ assumption }) => assumption));
    this.sets = new Set(unsure.map(({ set }) => getRaw(set.name)));
    this.apps = new Map(model.apps.map((app) => [appIdOf(app), app]));
    this.unconfirmed = new Set(
      unverified.flatMap(({ at, identity }) => (identity ? `${at.file.path}\n${identity}` : [])),
    );
    const incomplete = [...model.builds].filter(([, { accumulated }]) => !accumulated.isComplete);
    this.incomplete = new Set(incomplete.map(([{ directory }]) => directory));
  }

  /** Whether the blind side may have an app that it does not show. */
  mayHide(app: App): boolean {
    const lineage = new Set([app]);
    for (const one of lineage) {
      if (this.apps.has(this.appIdOf(one))) {
        // An ancestor that both sides have hides the app if the blind side does not follow it as far.
        const isAncestor = one !== app;
        if (isAncestor && (this.loadsLess(one) || one.sources.some((source) => this.goesToPlugin(source)))) return true;
        continue;
      }
      if (this.isWrittenInBlindSpot(one)) return true;
      for (const parent of parentsIn(this.seeing.model).get(one) ?? []) lineage.add(parent);
    }
    return false;
  }

  /** Whether the blind side may have a finding that it does not show. `path` is what its file is called there. */
  mayHideFinding({ at, rule, identity, apps, sources, kustomization }: Finding, path: string): boolean {
    if (this.files.has(path) || this.unconfirmed.has(`${path}\n${identity}`)) return true;
    if (rule.checksObjects && sources.some((source) => this.rendersLess(source))) return true;
    const isUnseen = (source: Source): boolean => this.goesToPlugin(source) || this.isNotRendered(source, at);
    if (!kustomization && sources.some(isUnseen)) return true;
    if (!kustomization) return apps.some((app) => this.mayHide(app)) || sources.some(({ app }) => this.loadsLess(app));
    // A kustomization is checked whether or not an app gets to it, but a patch is checked only in a whole build.
    const wasComplete = this.seeing.model.builds.get(kustomization.kustomization)?.accumulated.isComplete;
    return wasComplete === true && this.incomplete.has(kustomization.kustomization.directory);
  }

  /** Whether only the blind side hands the source to a plugin, which reads its files in its own way. */
  private goesToPlugin(source: Source): boolean {
    const counterpart = this.counterpartOf(source);
    const { model } = this.seeing;
    if (!counterpart || source.folder?.kind !== 'found' || isTakenByPlugin(source, model)) return false;
    // Files that need a plugin are fixed by getting it.
    if (model.bypassedPlugins.has(source)) return false;
    return isTakenByPlugin(counterpart, this.blind.model);
  }

  /** Whether helm reported a fault at this span, and could not be run for the source on the blind side. */
  private isNotRendered(source: Source, at: Span): boolean {
    const counterpart = source.contents.chart && this.counterpartOf(source);
    const output = counterpart && this.blind.model.outputOf(counterpart);
    if (!output || output.isPrinted || output.gaps.every(({ why }) => why === 'fault')) return false;
    return this.seeing.model.outputOf(source)?.faults.some((fault) => haveSameStart(fault.at, at)) ?? false;
  }

  /** Whether the blind side's output lacks more than the seeing side's does. */
  private rendersLess(source: Source): boolean {
    const counterpart = this.counterpartOf(source);
    if (!counterpart) return false;
    const output = this.blind.model.outputOf(counterpart);
    return !output || output.gaps.length > (this.seeing.model.outputOf(source)?.gaps.length ?? 0);
  }

  private counterpartOf(source: Source): Source | undefined {
    return this.apps.get(this.appIdOf(source.app))?.sources[source.app.sources.indexOf(source)];
  }

  private loadsLess(app: App): boolean {
    const counterpart = this.apps.get(this.appIdOf(app));
    return counterpart !== undefined && depthOfApp(counterpart) < depthOfApp(app);
  }

  private isWrittenInBlindSpot({ set, at, name, sources }: App): boolean {
    if (set && this.sets.has(getRaw(set.name))) return true;
    const writtenAt = [at, name, ...sources.map(({ path }) => path)].filter(isPresent);
    return writtenAt.some(({ file }) => this.files.has(file.path));
  }
}
