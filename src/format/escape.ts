// File names and values come from a pull request. These make them safe in workflow commands, Markdown and URLs.
import { inline, logLines } from '../common/printable.ts';

/** One workflow command. Properties that are undefined are left out. */
export function workflowCommand(
  name: string,
  properties: Readonly<Record<string, string | number | undefined>>,
  message: string,
): string {
  const encode = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent);
  const pairs = Object.entries(properties).flatMap(([key, value]) =>
    value === undefined ? [] : [`${key}=${encode(inline(String(value)), /[%:,]/g)}`],
  );
  return `::${name}${pairs.length ? ` ${pairs.join(',')}` : ''}::${encode(logLines(message).join('\n'), /[%\n]/g)}`;
}

/** A run of backticks that is longer than any in the text, so that the text cannot close it. */
export function fenceFor(text: string, shortest: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

/** A Markdown code span. GitHub finds no mention, link or emoji in one. Not for table cells. */
export function markdownCode(text: string): string {
  const safe = inline(text) || ' ';
  const fence = fenceFor(safe, 1);
  const pad = /^[` ]|[` ]$/.test(safe) && safe.trim() ? ' ' : '';
  return `${fence}${pad}${safe}${pad}${fence}`;
}

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '`': '&grave;' };
/** Inline syntax, what starts an autolink, and what starts a list or a rule. */
const MARKDOWN_SYNTAX = /[\\*_[\]~|$#]|:(?=\/\/)|(?<=www)\.|(?<=^ ?)[-+=]|(?<=^ ?\d{1,9})[.)]/gi;
/** GitHub finds mentions, references and emoji after rendering, so only a character in between stops them. */
const GITHUB_TRIGGER = /@|#(?=\d)|\bGH-(?=\d)|:(?=[\w+\\-]{1,80}:)/gi;

/** Prose for Markdown, on one line. */
export const markdownText = (text: string): string =>
  inline(text)
    .replace(/^ +/, ' ')
    .replace(MARKDOWN_SYNTAX, '\\$&')
    .replace(/[&<>`]/g, (special) => ENTITIES[special] ?? special)
    .replace(GITHUB_TRIGGER, '$&&#8203;');

/** A link whose label is Markdown already. Without a URL, the label alone. */
export function markdownLink(label: string, url: string | undefined): string {
  if (!url) return label;
  const percent = (special: string): string => Buffer.from(special).toString('hex').toUpperCase().replace(/../g, '%$&');
  return `[${label}](${url.replace(/[^!-~]|[()<>[\]\\`"]/gu, percent)})`;
}

/** A path as part of a URL. Going through UTF-8 replaces half a character, on which encodeURIComponent throws. */
export const urlPath = (path: string): string =>
  Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/');
