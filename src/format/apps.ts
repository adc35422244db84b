// The table of --list-apps, and the same as data.

import { inline, jsonText, logLine } from '../common/printable.ts';
import { clip } from '../common/words.ts';
import type { ListedApp } from '../report/app-list.ts';
import type { SourceValues } from '../report/coverage.ts';

const destinationOf = ({ destination: { server, name, namespace } }: ListedApp): string =>
  [name || server.replace('https://kubernetes.default.svc', 'in-cluster'), namespace].filter(Boolean).join(' ');

const sourceOf = ({ repoURL, revision, path }: SourceValues): string =>
  `${repoURL.replace(/^\w+:\/\/|\.git$/g, '')} ${path || '(values only)'} @${revision}`;

function stateOf({ status, rendered, reason, why }: SourceValues): string {
  const checked = { ok: '', broken: 'broken, ', unverified: 'not checked, ' }[status];
  const shown = { full: 'rendered', partial: 'rendered in part', none: 'not rendered', unchanged: 'unchanged' }[
    rendered
  ];
  return checked + shown + (reason ? ` [${reason}]: ${clip(why ?? '', 200)}` : '');
}

/** One line for each source. */
export function formatAppTable(apps: readonly ListedApp[]): string {
  if (apps.length === 0) return 'No Application was found.\n';
  const body = apps.flatMap((app) => {
    const lines =
      app.sources.length > 0 ? app.sources.map((source) => [sourceOf(source), stateOf(source)]) : [['', 'no source']];
    return lines.map((cells, index) => [
      ...(index === 0 ? [app.id, app.madeBy, destinationOf(app)] : ['', '', '']),
      ...cells,
    ]);
  });
  const rows = [['APP', 'MADE BY', 'DESTINATION', 'SOURCE', 'STATE'], ...body].map((row) => row.map(inline));
  // One long cell must not push every other line out of sight.
  const widths = [0, 1, 2, 3].map((column) =>
    Math.min(
      60,
      rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
    ),
  );
  const lines = rows.map((row) =>
    logLine(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    ),
  );
  return `${lines.join('\n')}\n`;
}

export function formatAppJson(apps: readonly ListedApp[]): string {
  const listed = apps.map(({ name, id, file, line, madeBy, destination, sources }) => ({
    name,
    id,
    file,
    line,
    madeBy,
    destination,
    sources: sources.map(({ repoURL, revision, path, status, rendered, reason, why }) => ({
      repoURL,
      revision,
      path,
      status,
      rendered,
      reason,
      why,
    })),
  }));
  return jsonText({ version: 1, apps: listed });
}
