// Helm names the template that failed, never the value. This finds a value without which the chart renders.

import { unique } from '../common/collections.ts';
import { getFields, isNull, isText, type Node } from '../yaml/node.ts';
import { lineText, positionOf } from '../yaml/position.ts';
import type { HelmRun } from './attempt.ts';
import type { TemplateFailure } from './failure.ts';
import { helmTemplate } from './template.ts';
import { lastSetting, mergedValues, nodeOfLayer, type Release, without } from './values.ts';

/** Each is a run of helm. */
const MOST_TRIES = 4;

interface Suspect {
  readonly keys: readonly string[];
  readonly node: Node;
}

export async function findCulprit(
  { helm, files }: HelmRun,
  release: Release,
  failure: TemplateFailure,
): Promise<Node | undefined> {
  for (const { keys, node } of suspectsIn(release, failure).slice(0, MOST_TRIES)) {
    const printed = await helmTemplate(helm, files, without(release, keys));
    if ('templates' in printed) return lastSetting(release, keys) ?? node;
  }
  return undefined;
}

/** The release's own values that the failing action names, or that would not survive being printed without quotes. */
function suspectsIn(release: Release, { kind, at, message }: TemplateFailure): Suspect[] {
  const named = new Set(`${at ? lineText(at.file, positionOf(at).line) : ''} ${message}`.match(/[\w-]+/g));
  const isNamed = ({ keys }: Suspect): boolean => named.has(keys.at(-1) ?? '');
  const isQuoted = ({ node }: Suspect): boolean => isText(node) && named.has(node.value);
  // A `fail` often stands just below the `if` that reads the value.
  const line = at ? positionOf(at).line : 0;
  const above = [1, 2, 3].map((distance) => (at && line > distance ? lineText(at.file, line - distance) : ''));
  const isInGuard = ({ keys }: Suspect): boolean => above.some((text) => text.includes(`.Values.${keys.join('.')}`));
  const breaksYaml = ({ node, keys }: Suspect): boolean =>
    kind === 'output' &&
    isText(node) &&
    /: |:$|^[*&!{[@%`'"|>,]|\n|"|\\/.test(node.value) &&
    (at?.file.text.includes(keys.at(-1) ?? '') ?? true);
  // `tpl` fails in a value's own text, which the message then quotes.
  const failsInTpl = ({ node }: Suspect): boolean =>
    isText(node) && node.value.includes('{{') && /\btpl\b/.test([...named].join(' '));
  const all = [
    ...settingsIn(mergedValues(undefined, release), []),
    ...release.layers.flatMap((layer) => [...nullsIn(nodeOfLayer(layer))]),
  ];
  const deepestFirst = all.toSorted((a, b) => b.keys.length - a.keys.length);
  return unique([
    ...deepestFirst.filter(breaksYaml),
    ...deepestFirst.filter(failsInTpl),
    ...deepestFirst.filter(isNamed),
    ...deepestFirst.filter(isQuoted),
    ...deepestFirst.filter(isInGuard),
  ]);
}

function* settingsIn(values: Node | undefined, above: readonly string[]): Generator<Suspect> {
  for (const [key, node] of getFields(values)) {
    yield { keys: [...above, key], node };
    yield* settingsIn(node, [...above, key]);
  }
}

/** A null removes one of the chart's defaults, and itself with it. */
function* nullsIn(values: Node | undefined): Generator<Suspect> {
  for (const suspect of settingsIn(values, [])) if (isNull(suspect.node)) yield suspect;
}
