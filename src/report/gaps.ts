// Lists what is missing from the rendered outputs, so that a source which was not rendered in full always says why.

import { lineOfSource, type Source } from '../argocd/application.ts';
import { FAILED as TEMPLATE_FAILED } from '../argocd/appset/render.ts';
import { isTakenByPlugin } from '../argocd/install/plugin-use.ts';
import { groupBy } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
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
export function gapItems(model: Model, said: RuleResults): UnverifiedItem[] {
  const keyOfSpan = ({ file, start }: Span): string => `${file.path} ${file.origin.commit} ${start}`;
  const failures = said.findings.filter(mayStopRendering);
  const saidAt = new Set([...failures, ...said.unverified].map(({ at }) => keyOfSpan(at)));
  const saidInFile = new Set(said.unverified.map(({ at, why }) => `${at.file.path} ${why.message}`));
  const broken = sourcesOfAll(failures);
  const reasonsBySource = groupBy(
    said.unverified.flatMap((item) => sourcesOfBlame(item).map((source) => ({ source, why: item.why }))),
    ({ source }) => source,
  );
  const items: UnverifiedItem[] = [];

  for (const source of model.sources) {
    const at = lineOfSource(source);
    const hasReason = (reason: Reason): boolean =>
      reasonsBySource.get(source)?.some(({ why }) => why.reason === reason) ?? false;
    const isExplained = (why: UnverifiedReason): boolean =>
      broken.has(source) ||
      hasReason(why.reason) ||
      why === TEMPLATE_FAILED ||
      (why === VALUES_UNREAD && reasonsBySource.has(source));
    if (isTakenByPlugin(source, model)) {
      const isListed = broken.has(source) || reasonsBySource.has(source) || source.folder?.kind !== 'found';
      if (!isListed) items.push({ at, why: pluginNotRun(source, model), sources: [source], neverFails: true });
    } else if (!source.contents.kustomization && source.revision.kind !== 'registry') {
      for (const { at: own, why } of gapsToList(model.outputOf(source))) {
        if (own ? !saidAt.has(keyOfSpan(own)) : !isExplained(why))
          items.push({ at: own ?? at, why, sources: [source] });
      }
    }
  }
  for (const release of model.releases) {
    const { input, output, sources, inflatedBy } = release;
    for (const item of output.unchecked ?? [])
      items.push({ ...item, sources, referencedFrom: lineThatLoads(item.at, release) });
    const at = sources.length === 0 && !inflatedBy ? input.chart.metadata : undefined;
    // A value file that does not parse has a finding of its own.
    for (const gap of at && !isUnverified(input.release) ? gapsToList(output) : [])
      if (at) items.push({ at: gap.at ?? at, why: gap.why, referencedFrom: at });
  }
  for (const use of model.kustomizations) {
    const { kustomization, referencedFrom } = use;
    // A component is built as a part of what lists it, and its gaps are that build's.
    if (kustomization.file?.isComponent) continue;
    const gaps = model.builds.get(kustomization)?.accumulated.gaps ?? [];
    // What a missing file would have done is unknown, which its finding says already.
    const lacksFile = kustomization.entries.some(({ target }) => target.kind === 'missing');
    for (const { at, why } of gaps) {
      if (!at || why === 'fault' || why === NOT_INFLATED || saidAt.has(keyOfSpan(at))) continue;
      const followsFromFile = lacksFile && (why.reason === 'transformer' || why === VALUES_UNREAD);
      const target = kustomization.entries.find(({ node }) => node === at)?.target;
      const { path } = target?.kind === 'file' ? target.file : at.file;
      if (!followsFromFile && !saidInFile.has(`${path} ${why.message}`))
        items.push({ at, why, referencedFrom, sources: standsWithoutApps(use) ? [] : use.sources() });
    }
  }
  return items;
}

/** A template that hides apps is listed as such, which then speaks for its chart too. */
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
