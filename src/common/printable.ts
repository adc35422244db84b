// File names and values come from a pull request. These make them safe to print in a terminal or a log.

/** Controls, invisible and direction-changing characters, line separators, and halves of characters. */
const HIDDEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
const HIDDEN_BUT_LINE_FEED = new RegExp(`(?!\\n)${HIDDEN.source}`, HIDDEN.flags);
/** GitHub's runner obeys `##[command]` anywhere in a line, and Azure's obeys `##vso[command]`. */
const LOG_COMMAND = /(?<=##(?:vso)?)\[/gi;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Each UTF-16 unit as `\uXXXX`. */
export const unicodeEscape = (text: string): string =>
  text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Text for the middle of a line: no line break, terminal escape or log command survives. */
export const inline = (text: string): string =>
  text.replace(HIDDEN, (hidden) => SHORT_ESCAPES[hidden] ?? unicodeEscape(hidden)).replace(LOG_COMMAND, '\\[');

/** Text that may start a line of a log, where the runner also obeys `::command`. */
export const logLine = (text: string): string => inline(text).replace(/^(\s*)::/, '$1\\::');

/** Text that is meant to span lines, each made safe. */
export const logLines = (text: string): string[] => text.trimEnd().split(/\r?\n/).map(logLine);

/** JSON that parses to the same value and is safe to print in a log. */
export function jsonText(value: unknown): string {
  const json = JSON.stringify(value, null, 2).replace(HIDDEN_BUT_LINE_FEED, unicodeEscape);
  return `${json.replace(LOG_COMMAND, unicodeEscape)}\n`;
}
