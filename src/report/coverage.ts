// What was checked and what was not.

import { type App, assumptionIn, basisOf, type Source } from '../argocd/application.ts';
import { type Span, textOf } from '../common/file.ts';
import type { Model } from '../load/model.ts';
import { baseName } from '../tree/paths.ts';
import { maskCredentials } from '../tree/repo-url.ts';
import { getRaw } from '../yaml/edit.ts';
import type { Node } from '../yaml/node.ts';
import { positionOf } from '../yaml/position.ts';
import { byPosition } from './findings.ts';
import { branchOf, placesOf } from './place.ts';
import type { ReportedUnverified, SourceStatus } from './report.ts';
import type { Finding } from './run-rules.ts';
import type { Open } from './unverified.ts';
import { isWithheld } from './withheld.ts';

const distinct = <T>(items: readonly T[], keyOf: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

export function toUnverified(open: readonly Open[], model: Model): ReportedUnverified[] {
  const items = distinct(open, ({ at, why }) => `${at.file.path} ${at.start} ${why.message}`).map(({ at, why }) => {
    const { file, line } = positionOf(at);
    return { reason: why.reason, message: maskCredentials(why.message), file, line, ...branchOf(at, model) };
  });
  return items.sort((a, b) => byPosition(a, b) || (a.message < b.message ? -1 : 1));
}

function isResolved(source: Source): boolean {
  const { revision, folder } = source;
  if (revision.kind !== 'found') return revision.kind === 'missing' && !assumptionIn(basisOf(source));
  return !folder || folder.kind === 'found' || (folder.kind !== 'unverified' && !assumptionIn(basisOf(source)));
}

/** A value that is unknown, or made from another repository's files, is shown as it is written here. */
function shown(node: Node | undefined, { set }: App, model: Model): string {
  if (!node || node.file.origin.kind === 'foreign') return node ? '(in another repository)' : '';
  return maskCredentials(
    node.kind === 'unknown' || isWithheld(node, set, model)
      ? (textOf(node).split('\n', 1)[0] ?? '').replace(/^(["'])(.*)\1$/, '$2')
      : getRaw(node).trim(),
  );
}

export function toSources(model: Model, findings: readonly Finding[], isShown: (at: Span) => boolean): SourceStatus[] {
  const errors = findings.filter(({ severity }) => severity === 'error');
  const broken = new Set(
    errors.flatMap(({ sources, apps }) => (sources.length > 0 ? sources : apps.flatMap((app) => app.sources))),
  );
  const row = (at: Span, rest: Omit<SourceStatus, 'file' | 'line'>): SourceStatus[] => {
    const { file, line } = positionOf(at);
    const { app, ...values } = rest;
    return isShown(at) ? [{ app, file, line, ...values }] : [];
  };
  const rows = model.sources.flatMap((source) => {
    const { app, repoURL, targetRevision, path, chart, node } = source;
    const status =
      broken.has(source) && (isResolved(source) || source.revision.kind === 'invalid')
        ? 'broken'
        : isResolved(source)
          ? 'ok'
          : 'unverified';
    const values = {
      app: app.label,
      repoURL: shown(repoURL, app, model),
      revision: shown(targetRevision, app, model) || 'HEAD',
      path: shown(path ?? chart, app, model),
      status,
    } as const;
    return placesOf({ at: (repoURL ?? node) as Span, sources: [source] }, model).flatMap(({ at }) => row(at, values));
  });
  const templates = model.unrendered.flatMap((item) => placesOf(item, model));
  const unrendered = templates.flatMap(({ at }) =>
    row(at, { app: baseName(at.file.path), repoURL: '', revision: '', path: '', status: 'unverified' }),
  );
  const all = distinct([...rows, ...unrendered], (source) => Object.values(source).join('\n'));
  return all.sort(
    (a, b) => byPosition(a, b) || (`${a.app} ${a.path} ${a.revision}` < `${b.app} ${b.path} ${b.revision}` ? -1 : 1),
  );
}
