// The summary's sections on what a change deletes and what it changes.

import { inline } from '../common/printable.ts';
import { clip, plural } from '../common/words.ts';
import type { Report } from '../report/report.ts';
import { fenceFor, markdownCode } from './escape.ts';
import type { Section } from './fit.ts';
import { deletionLines, diffOfApp, type ImpactGroup, impactGroups, linesOfImpact, titleOfGroup } from './impact.ts';

/** One app's diff must leave room for the others. */
const MOST_DIFF_LINES = 300;
const MOST_LINE_LENGTH = 300;

const LABELS = { changed: '', added: 'New: ', removed: 'Removed: ' };

export function impactSections(report: Report, showsDiff: boolean): Section[] {
  const groups = impactGroups(report);
  return [
    {
      noun: 'deletion',
      heading: '### Deleted by Argo CD after the merge\n\n',
      items: deletionLines(report, markdownCode).map((line) => `- ${line}\n`),
      close: '\n',
    },
    {
      noun: 'changed app',
      heading: '### What changes\n\n',
      items: groups.map(groupItem),
      diffs: showsDiff ? groups.map(foldedDiff) : undefined,
    },
  ];
}

function groupItem(group: ImpactGroup): string {
  const [app] = group;
  const { apps, where } = titleOfGroup(group, markdownCode);
  const facts = linesOfImpact(group, markdownCode).map((line) => `- ${line}\n`);
  return `**${LABELS[app.change]}${apps}** ${where}\n\n${facts.join('')}\n`;
}

function foldedDiff([app, ...others]: ImpactGroup): string {
  const lines = diffOfApp(app);
  if (lines.length === 0) return '';
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  const shown = lines.slice(0, MOST_DIFF_LINES).map((line) => inline(clip(line, MOST_LINE_LENGTH)));
  const fence = fenceFor(shown.join('\n'), 3);
  const rest = lines.length - shown.length;
  const cut = rest > 0 ? `\n${plural(rest, 'more line')} not shown. \`--diff\` prints them all.\n` : '';
  const title = `Diff${others.length > 0 ? ' of the first' : ''} (+${count('+')} −${count('-')})`;
  return `<details><summary>${title}</summary>\n\n${fence}diff\n${shown.join('\n')}\n${fence}\n${cut}\n</details>\n\n`;
}
