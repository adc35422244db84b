// Helm names the template that failed, never the value. This finds a value without which the chart renders.

import { unique } from '../common/collections.ts';
import { isNull, isText, type Node } from '../yaml/node.ts';
import { lineText, positionOf } from '../yaml/position.ts';
import type { HelmRun } from './attempt.ts';
import type { TemplateFailure } from './failure.ts';
import { helmTemplate } from './template.ts';
import { allFields, type KeyedValue, lastSetting, mergedValues, nodeOfLayer, type Release, without } from './values.ts';

/** Each is a run of helm. */
const MOST_TRIES = 4;
/** Text that breaks the YAML around it when a template prints it as it is. */
const NEEDS_QUOTING = /: |:$|^[*&!{[@%`'"|>,]|\n|"|\\/;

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
function suspectsIn(release: Release, { kind, at, message }: TemplateFailure): KeyedValue[] {
  const line = at ? positionOf(at).line : 0;
  const textOfLine = (number: number): string => (at ? lineText(at.file, number) : '');
  const failureText = `${textOfLine(line)} ${message}`;
  const words = new Set(failureText.match(/[\w-]+/g));
  const isNamed = ({ keys }: KeyedValue): boolean => words.has(keys.at(-1) ?? '');
  const isQuoted = ({ node }: KeyedValue): boolean => isText(node) && words.has(node.value);
  // A `fail` often stands just below the `if` that reads the value.
  const above = [1, 2, 3].map((distance) => textOfLine(line - distance));
  const isInGuard = ({ keys }: KeyedValue): boolean => above.some((text) => text.includes(`.Values.${keys.join('.')}`));
  const breaksYaml = ({ node, keys }: KeyedValue): boolean =>
    kind === 'output' &&
    isText(node) &&
    NEEDS_QUOTING.test(node.value) &&
    (at?.file.text.includes(keys.at(-1) ?? '') ?? true);
  // `tpl` fails in a value's own text, which the message then quotes.
  const failsInTpl = ({ node }: KeyedValue): boolean =>
    isText(node) && node.value.includes('{{') && /\btpl\b/.test(failureText);
  // A null removes one of the chart's defaults, and is itself absent from the merged values.
  const nulls = release.layers
    .flatMap((layer) => [...allFields(nodeOfLayer(layer))])
    .filter(({ node }) => isNull(node));
  const all = [...allFields(mergedValues(undefined, release)), ...nulls];
  const deepestFirst = all.toSorted((a, b) => b.keys.length - a.keys.length);
  return unique([
    ...deepestFirst.filter(breaksYaml),
    ...deepestFirst.filter(failsInTpl),
    ...deepestFirst.filter(isNamed),
    ...deepestFirst.filter(isQuoted),
    ...deepestFirst.filter(isInGuard),
  ]);
}
