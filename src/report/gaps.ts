// Lists what is missing from the rendered outputs, so that a source which was not rendered in full always says why.

import { lineOfSource, type Source } from '../argocd/application.ts';
import { FAILED as TEMPLATE_FAILED } from '../argocd/appset/render.ts';
import { isTakenByPlugin } from '../argocd/install/plugin-use.ts';
import type { Span } from '../common/file.ts';
import { cached } from '../common/memo.ts';
import { isUnverified, type Reason, type UnverifiedReason } from '../common/unverified.ts';
import type { Model } from '../load/model.ts';
import { lineThatLoads } from '../load/release-lines.ts';
import { standsWithoutApps } from '../load/uses.ts';
import { NOT_INFLATED } from '../render/build.ts';
import { isAppGap, type RenderOutput } from '../render/output.ts';
import { VALUES_UNREAD } from '../render/releases.ts';
import { getString } from '../yaml/node.ts';
import { mayStopRendering, type RuleResults, sourcesOfAll, sourcesOfBlame, type UnverifiedItem } from './finding.ts';

/** The unverified items for what is missing from outputs, where no finding or other item says it already. */
export function gapItems(model: Model, results: RuleResults): UnverifiedItem[] {
  const reported = indexOfReported(results);
  return [...inSources(model, reported), ...inReleases(model), ...inBuilds(model, reported)];
}

/** What the findings and the other items say already. */
interface Reported {
  readonly brokenSources: ReadonlySet<Source>;
  reasonsOf(source: Source): Reason[];
  hasSpan(at: Span): boolean;
  hasMessage(path: string, message: string): boolean;
}

function indexOfReported({ findings, unverified }: RuleResults): Reported {
  const keyOfSpan = ({ file, start }: Span): string => `${file.path} ${file.origin.commit} ${start}`;
  const failures = findings.filter(mayStopRendering);
  const spans = new Set([...failures, ...unverified].map(({ at }) => keyOfSpan(at)));
  const messages = new Set(unverified.map(({ at, why }) => `${at.file.path} ${why.message}`));
  const reasons = new Map<Source, Reason[]>();
  for (const item of unverified) {
    for (const source of sourcesOfBlame(item)) cached(reasons, source, () => []).push(item.why.reason);
  }
  return {
    brokenSources: sourcesOfAll(failures),
    reasonsOf: (source) => reasons.get(source) ?? [],
    hasSpan: (at) => spans.has(keyOfSpan(at)),
    hasMessage: (path, message) => messages.has(`${path} ${message}`),
  };
}

function* inSources(model: Model, reported: Reported): Generator<UnverifiedItem> {
  for (const source of model.sources) {
    const line = lineOfSource(source);
    const isBroken = reported.brokenSources.has(source);
    const reasons = reported.reasonsOf(source);
    const isExplained = (why: UnverifiedReason): boolean =>
      isBroken ||
      reasons.includes(why.reason) ||
      why === TEMPLATE_FAILED ||
      (why === VALUES_UNREAD && reasons.length > 0);
    if (isTakenByPlugin(source, model)) {
      const isListed = isBroken || reasons.length > 0 || source.folder?.kind !== 'found';
      if (!isListed) yield { at: line, why: pluginNotRun(source, model), sources: [source], neverFails: true };
    } else if (!source.contents.kustomization && source.revision.kind !== 'registry') {
      for (const { at, why } of gapsToList(model.outputOf(source))) {
        const isListed = at ? reported.hasSpan(at) : isExplained(why);
        if (!isListed) yield { at: at ?? line, why, sources: [source] };
      }
    }
  }
}

function* inReleases({ releases }: Model): Generator<UnverifiedItem> {
  for (const release of releases) {
    const { input, output, sources, inflatedBy } = release;
    for (const item of output.unchecked ?? [])
      yield { ...item, sources, referencedFrom: lineThatLoads(item.at, release) };
    // The gaps of a chart that something loads are listed with that source or build.
    if (sources.length > 0 || inflatedBy) continue;
    const { metadata } = input.chart;
    // A value file that does not parse has a finding of its own.
    if (!metadata || isUnverified(input.release)) continue;
    for (const { at, why } of gapsToList(output)) yield { at: at ?? metadata, why, referencedFrom: metadata };
  }
}

function* inBuilds(model: Model, reported: Reported): Generator<UnverifiedItem> {
  for (const use of model.kustomizations) {
    const { kustomization, referencedFrom } = use;
    // A component is built as a part of what lists it, and its gaps are that build's.
    if (kustomization.file?.isComponent) continue;
    const gaps = model.builds.get(kustomization)?.accumulated.gaps ?? [];
    // What a missing file would have done is unknown, which its finding says already.
    const lacksFile = kustomization.entries.some(({ target }) => target.kind === 'missing');
    for (const { at, why } of gaps) {
      if (!at || why === 'fault' || why === NOT_INFLATED || reported.hasSpan(at)) continue;
      const followsFromFile = lacksFile && (why.reason === 'transformer' || why === VALUES_UNREAD);
      const target = kustomization.entries.find(({ node }) => node === at)?.target;
      const { path } = target?.kind === 'file' ? target.file : at.file;
      if (followsFromFile || reported.hasMessage(path, why.message)) continue;
      yield { at, why, referencedFrom, sources: standsWithoutApps(use) ? [] : use.sources() };
    }
  }
}

/** Leaves out faults, which are findings, and the reasons that are already listed for a template that hides apps. */
function gapsToList(output: RenderOutput | undefined): { at?: Span | undefined; why: UnverifiedReason }[] {
  const gaps = output?.gaps ?? [];
  const ofApps = new Set(gaps.filter(isAppGap).map(({ why }) => why));
  return gaps.flatMap(({ at, why }) => (why === 'fault' || ofApps.has(why) ? [] : { at, why }));
}

function pluginNotRun(source: Source, model: Model): UnverifiedReason {
  const [discovered] = model.pluginUses(source).flatMap((use) => (use.kind === 'rendered' && use.plugin?.name) || []);
  const name = getString(source.tooling.settings, 'plugin', 'name') || discovered;
  return {
    reason: 'plugin',
    message: `the plugin ${name ? `"${name}" ` : ''}is not run, so what it renders is not known`,
  };
}
