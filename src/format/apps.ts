// The table of --list-apps, and the same as data.

import { IN_CLUSTER } from '../argocd/registered.ts';
import { inline, jsonText, logLine } from '../common/printable.ts';
import { clip } from '../common/words.ts';
import type { ListedApp } from '../report/app-list.ts';
import type { SourceValues } from '../report/coverage.ts';

const HEADER = ['APP', 'MADE BY', 'DESTINATION', 'SOURCE', 'STATE'];
/** One long cell must not push every other line out of sight. */
const MOST_COLUMN_WIDTH = 60;

const STATUS_WORDS = { ok: '', broken: 'broken, ', unverified: 'not checked, ' };
const RENDERED_WORDS = { full: 'rendered', partial: 'rendered in part', none: 'not rendered', unchanged: 'unchanged' };

const destinationCell = ({ destination: { server, name, namespace } }: ListedApp): string =>
  [name || server.replace(IN_CLUSTER.server, IN_CLUSTER.name), namespace].filter(Boolean).join(' ');

const sourceCell = ({ repoURL, revision, path }: SourceValues): string =>
  `${repoURL.replace(/^\w+:\/\/|\.git$/g, '')} ${path || '(values only)'} @${revision}`;

function stateCell({ status, rendered, reason, why }: SourceValues): string {
  const state = STATUS_WORDS[status] + RENDERED_WORDS[rendered];
  return reason ? `${state} [${reason}]: ${clip(why ?? '', 200)}` : state;
}

/** One row for each source. Only the first names the app. */
function rowsOf(app: ListedApp): string[][] {
  const appCells = [app.id, app.madeBy, destinationCell(app)];
  if (app.sources.length === 0) return [[...appCells, '', 'no source']];
  return app.sources.map((source, index) => [
    ...(index === 0 ? appCells : ['', '', '']),
    sourceCell(source),
    stateCell(source),
  ]);
}

export function formatAppTable(apps: readonly ListedApp[]): string {
  if (apps.length === 0) return 'No Application was found.\n';
  const rows = [HEADER, ...apps.flatMap(rowsOf)].map((row) => row.map(inline));
  const widths = HEADER.map((_, column) => {
    const longest = rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
    return Math.min(longest, MOST_COLUMN_WIDTH);
  });
  const lines = rows.map((row) => {
    const padded = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    return logLine(padded.join('  ').trimEnd());
  });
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
