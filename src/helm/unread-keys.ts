// The values that one version of a chart read and the next does not. Candidates are found in the chart's
// text, and confirmed by rendering with and without each.

import { isPresent } from '../common/collections.ts';
import { mayQuote, type TreeFile } from '../common/file.ts';
import { toData } from '../yaml/edit.ts';
import { getFields, isNull, type Node } from '../yaml/node.ts';
import { firstNode, textOfFile } from '../yaml/read.ts';
import { isTemplate } from './files.ts';
import type { ChartFiles, Helm } from './run.ts';
import { helmTemplate } from './template.ts';
import { allFields, forSecondRun, type Release, valueAt, without, withoutKey } from './values.ts';

type Keys = readonly string[];

/** One version of the chart that was moved, within the chart that is rendered. */
export interface ChartVersion {
  /** All that helm is given. */
  readonly files: ChartFiles;
  /** Where the moved chart lies in them: '' or `charts/NAME/`. */
  readonly folder: string;
  /** One that it renders with. */
  readonly release: Release;
}

export interface UnreadKey {
  /** From the top of the release's values. */
  readonly keys: Keys;
  /** A key of the same name that the new version has gained. */
  readonly movedTo: Keys | undefined;
}

/** Each costs up to two runs of helm. */
const MOST_SUSPECTS = 20;

/** `set` is what the repository sets for the moved chart, and `prefix` is where that lies in the release's values. */
export async function unreadKeys(
  helm: Helm,
  [before, after]: readonly [ChartVersion, ChartVersion],
  set: Node | undefined,
  prefix: Keys,
): Promise<UnreadKey[]> {
  const [old, next] = [knownKeysOf(before), knownKeysOf(after)];
  const checks = [...suspectsIn(set, [], old, next)].slice(0, MOST_SUSPECTS).map(async (own) => {
    const keys = [...prefix, ...own];
    if ((await matters(helm, after, keys)) || !(await matters(helm, before, keys))) return undefined;
    const quotable = next.defaults && mayQuote(next.defaults.file.origin) ? next.defaults : undefined;
    const gained = [...allFields(quotable)].map((field) => field.keys).filter((one) => !valueAt(old.defaults, one));
    const [movedTo] = gained.filter((one) => one.at(-1) === own.at(-1)).sort((a, b) => a.length - b.length);
    return { keys, movedTo: movedTo && [...prefix, ...movedTo] };
  });
  return (await Promise.all(checks)).filter(isPresent);
}

/** The keys that one version of the chart mentions. */
interface KnownKeys {
  readonly defaults: Node | undefined;
  isInTemplates(keys: Keys): boolean;
}

function knownKeysOf({ files, folder }: ChartVersion): KnownKeys {
  const templates = [...files].filter(
    ([name]) => name.startsWith(folder) && isTemplate(name) && !name.endsWith('NOTES.txt'),
  );
  const paths = templates.flatMap(([, file]) => textOfFile(file).text.match(/(?<=\.Values)(\.\w+)+/g) ?? []);
  return {
    defaults: firstNode(files.get(`${folder}values.yaml`)),
    isInTemplates: (keys) => paths.some((path) => `${path}.`.startsWith(`.${keys.join('.')}.`)),
  };
}

/** The outermost keys that the old version has in its defaults or its templates, and the new one in neither. */
function* suspectsIn(set: Node | undefined, above: Keys, old: KnownKeys, next: KnownKeys): Generator<Keys> {
  for (const [key, value] of getFields(set)) {
    const keys = [...above, key];
    const isKnownTo = ({ defaults, isInTemplates }: KnownKeys): boolean =>
      valueAt(defaults, keys) !== undefined || isInTemplates(keys);
    if (isKnownTo(next)) yield* suspectsIn(value, keys, old, next);
    else if (isKnownTo(old) && !isNull(value)) yield keys;
  }
}

/** Whether the chart prints anything else without the key. Lines that differ on every run do not count. */
async function matters(helm: Helm, { files, folder, release }: ChartVersion, keys: Keys): Promise<boolean> {
  const linesOf = async (given: ChartFiles, values: Release): Promise<string[] | undefined> => {
    const printed = await helmTemplate(helm, given, values);
    return 'templates' in printed ? printed.templates.flatMap(({ text }) => text.split('\n')) : undefined;
  };
  // A wrapper chart sets its dependency's values in its own defaults.
  const filesWithout = folder === '' ? files : withoutDefault(files, keys);
  const [first, lacking] = await Promise.all([linesOf(files, release), linesOf(filesWithout, without(release, keys))]);
  if (!first || first.length !== lacking?.length) return true;
  if (first.every((line, index) => line === lacking[index])) return false;
  const second = await linesOf(files, forSecondRun(release));
  return first.some((line, index) => line !== lacking[index] && line === second?.[index]);
}

function withoutDefault(files: ChartFiles, keys: Keys): ChartFiles {
  const file = files.get('values.yaml');
  const defaults = firstNode(file);
  if (!file || !defaults || !valueAt(defaults, keys)) return files;
  const edited: TreeFile = { ...file, bytes: Buffer.from(JSON.stringify(toData(withoutKey(defaults, keys)))) };
  return new Map([...files, ['values.yaml', edited]]);
}
