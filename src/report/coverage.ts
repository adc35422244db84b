// What was checked and what was not.

import { type App, assumptionIn, basisOf, type Source } from '../argocd/application.ts';
import { onlyAssumesRow } from '../argocd/appset/assumption.ts';
import { uniqueBy } from '../common/collections.ts';
import { mayQuote, type Span, textOf } from '../common/file.ts';
import { maskCredentials } from '../common/mask.ts';
import { unquote } from '../common/words.ts';
import type { Model } from '../load/model.ts';
import { baseName } from '../tree/paths.ts';
import { getRaw } from '../yaml/edit.ts';
import type { Node } from '../yaml/node.ts';
import { positionOf } from '../yaml/position.ts';
import { type Blame, sourcesOfAll, type UnverifiedItem } from './finding.ts';
import { branchOf, placementsOf } from './placement.ts';
import { byPosition } from './present.ts';
import { renderStatuses } from './rendered.ts';
import type { ReportedUnverified, SourceStatus } from './report.ts';
import type { SuppressedResults } from './suppress.ts';
import type { Age } from './unverified-age.ts';
import { isWithheld } from './withheld.ts';

const OLDEST_FIRST: readonly Age[] = ['old', 'touched', 'new'];
const MOST_RENDERED_FIRST: readonly SourceStatus['rendered'][] = ['unchanged', 'full', 'partial', 'none'];

export function presentUnverified(
  items: readonly UnverifiedItem[],
  model: Model,
  ageOf?: (item: UnverifiedItem) => Age,
): ReportedUnverified[] {
  // Where several apps have the same item on one line, the newest is kept.
  const newestLast = OLDEST_FIRST.flatMap((age) => items.filter((item) => (ageOf?.(item) ?? 'old') === age));
  const once = uniqueBy(newestLast, ({ at, why }) => `${at.file.path} ${at.start} ${why.message}`);
  const reported = once.map((item) => {
    const { at, why, neverFails } = item;
    const { file, line } = positionOf(at);
    return {
      reason: why.reason,
      message: maskCredentials(why.message),
      file,
      line,
      ...branchOf(at, model),
      ...(neverFails && { neverFails }),
      ...(ageOf && { age: ageOf(item) }),
    };
  });
  return reported.sort((a, b) => byPosition(a, b) || (a.message < b.message ? -1 : 1));
}

export type SourceValues = Omit<SourceStatus, 'app' | 'file' | 'line'>;

/** What a report says of each source, wherever it is written. */
export function describeSources(model: Model, results: SuppressedResults): (source: Source) => SourceValues {
  const broken = sourcesOfAll(results.findings.filter(({ severity }) => severity === 'error'));
  const renderStatusOf = renderStatuses(model, { ...results, findings: [...results.findings, ...results.hidden] });
  return (source) => {
    const { app, repoURL, targetRevision, path, chart } = source;
    return {
      repoURL: shownValue(repoURL, app, model),
      revision: shownValue(targetRevision, app, model) || 'HEAD',
      path: shownValue(path ?? chart, app, model),
      status: statusOf(source, broken.has(source)),
      ...renderStatusOf(source),
    };
  };
}

/** One row for each source, and one for each template whose apps could not be rendered. */
export function presentSources(
  model: Model,
  describe: (source: Source) => SourceValues,
  isShown: (at: Span) => boolean,
): SourceStatus[] {
  const linesOf = (blame: Blame): Span[] =>
    placementsOf(blame, model)
      .map(({ at }) => at)
      .filter(isShown);
  const ofSources = model.sources.flatMap((source) =>
    linesOf({ at: source.repoURL ?? source.node, sources: [source] }).map((at) =>
      rowAt(at, source.app.label, describe(source)),
    ),
  );
  const ofTemplates = model.unrenderedApps.flatMap((item) => {
    const values = {
      repoURL: '',
      revision: '',
      path: '',
      status: 'unverified',
      rendered: 'none',
      reason: item.why.reason,
    } as const;
    return linesOf(item).map((at) => rowAt(at, baseName(at.file.path), values));
  });

  // One line may yield an app for several environments. The row is the one that was rendered least.
  const leastLast = [...ofSources, ...ofTemplates].sort(
    (a, b) => MOST_RENDERED_FIRST.indexOf(a.rendered) - MOST_RENDERED_FIRST.indexOf(b.rendered),
  );
  const rows = uniqueBy(leastLast, ({ app, file, line, repoURL, revision, path, status }) =>
    [app, file, line, repoURL, revision, path, status].join('\n'),
  );
  const nameOf = ({ app, path, revision }: SourceStatus): string => `${app} ${path} ${revision}`;
  return rows.sort((a, b) => byPosition(a, b) || (nameOf(a) < nameOf(b) ? -1 : 1));
}

function rowAt(at: Span, app: string, values: SourceValues): SourceStatus {
  const { file, line } = positionOf(at);
  return { app, file, line, ...values };
}

function statusOf(source: Source, hasError: boolean): SourceStatus['status'] {
  if (isResolved(source)) return hasError ? 'broken' : 'ok';
  return hasError && source.revision.kind === 'invalid' ? 'broken' : 'unverified';
}

/** Whether the source's tree and path were found, or are certainly not there. */
function isResolved(source: Source): boolean {
  const { revision, folder } = source;
  if (revision.kind === 'found' && (!folder || folder.kind === 'found')) return true;
  const isAbsent =
    revision.kind === 'missing' ||
    (revision.kind === 'registry' && revision.pulled.status !== 'unverified') ||
    (revision.kind === 'found' && folder?.kind !== 'unverified');
  const assumption = assumptionIn(basisOf(source));
  return isAbsent && (!assumption || onlyAssumesRow(assumption));
}

/** A value that is unknown, or made from another repository's files, is shown as it is written here. */
export function shownValue(node: Node | undefined, { set }: App, model: Model): string {
  if (!node) return '';
  if (!mayQuote(node.file.origin)) return '(in another repository)';
  if (node.kind !== 'unknown' && !isWithheld(node, set, model)) return maskCredentials(getRaw(node).trim());
  // Its span is that of the transformer that may change it, so the text there is not the value.
  if (node.kind === 'unknown' && node.why.reason === 'transformer') return '';
  const [firstLine = ''] = textOf(node).split('\n', 1);
  return maskCredentials(unquote(firstLine));
}
