// A Helm repository's index.yaml. It may hold 50 MB, so only the part of the chart that is asked for is parsed.

import { FAILSAFE_SCHEMA, load } from 'js-yaml';
import { cached, lazy } from '../../common/memo.ts';
import { unquote } from '../../common/words.ts';

export interface IndexEntry {
  readonly version: string;
  readonly url: string | undefined;
  readonly digest: string;
}

export interface IndexFile {
  readonly names: readonly string[];
  /** Undefined if that part cannot be read. */
  entriesOf(name: string): readonly IndexEntry[] | undefined;
}

const isMapping = (data: unknown): data is Record<string, unknown> =>
  typeof data === 'object' && data !== null && !Array.isArray(data);

/** Every value stays text, so that a version 1.10 is not 1.1. */
function parse(text: string): unknown {
  try {
    return /^\{\s*"/.test(text) ? JSON.parse(text) : load(text, { schema: FAILSAFE_SCHEMA, json: true });
  } catch {
    return undefined;
  }
}

function entriesIn(list: unknown): IndexEntry[] | undefined {
  if (!Array.isArray(list)) return undefined;
  return list.filter(isMapping).map(({ version, urls, digest }) => ({
    version: String(version),
    url: Array.isArray(urls) && typeof urls[0] === 'string' ? urls[0] : undefined,
    digest: `sha256:${String(digest).replace(/^sha256:/, '')}`,
  }));
}

/** Where each chart's part lies, if the index is laid out as Helm writes it: one name to a line, indented by two. */
function partsOf(text: string): Map<string, [start: number, end: number]> | undefined {
  const heading = /^entries:\r?\n(?= {2}[^ ])/m.exec(text);
  if (!heading) return undefined;
  const parts = new Map<string, [number, number]>();
  const outerLine = /\n(?: {2})?[^ \r\n#-].*/g;
  outerLine.lastIndex = heading.index;
  for (let line = outerLine.exec(text); line?.[0].startsWith('\n  '); ) {
    const name = /^\n {2}(["']?[\w.@+/-]+["']?):$/.exec(line[0])?.[1];
    if (!name) return undefined;
    const start = line.index + line[0].length;
    line = outerLine.exec(text);
    parts.set(unquote(name), [start, line?.index ?? text.length]);
  }
  return parts;
}

/** Undefined for what is no index, such as a login page. */
export function readIndex(bytes: Buffer): IndexFile | undefined {
  const whole = lazy(() => {
    const data = parse(bytes.toString());
    return isMapping(data) && isMapping(data.entries) ? data.entries : undefined;
  });
  // One character for each byte, so that offsets in the text are offsets in the bytes.
  const parts = partsOf(bytes.toString('latin1'));
  if (!parts && !whole()) return undefined;
  const names = parts ? [...parts.keys()] : Object.keys(whole() ?? {});
  const read = new Map<string, IndexEntry[] | undefined>();
  const entriesOf = (name: string): IndexEntry[] | undefined => {
    const part = parts?.get(name);
    // A part may use an anchor of another one.
    return (part && entriesIn(parse(bytes.toString('utf8', ...part)))) ?? entriesIn(whole()?.[name]);
  };
  return { names, entriesOf: (name) => cached(read, name, () => entriesOf(name)) };
}
