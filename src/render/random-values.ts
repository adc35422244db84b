// A value that differs on each render is not known. Taken as printed, it would make its app a new one on every run.

import { groupBy } from '../common/collections.ts';
import { type TreeFile, textOf } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { isTemplate } from '../helm/files.ts';
import type { ChartFiles, Helm } from '../helm/run.ts';
import { helmTemplate, type PrintedTemplate } from '../helm/template.ts';
import { contentOfLayer, forSecondRun, type Release } from '../helm/values.ts';
import { newMapping, newSequence, newUnknown } from '../yaml/edit.ts';
import type { Node } from '../yaml/node.ts';

const RANDOM: UnverifiedReason = {
  reason: 'template-function',
  message: 'the chart prints another value on each render',
};

/** The second run's clock is moved only in templates, so a value that `tpl` renders is told by its own text. */
const readsClock = (node: Node): boolean => /\{\{[^}]*(?<![.\w$"])now\b/.test(textOf(node));

/** `second` is what another render printed in the same place. `mark` gives what stands for a part that differs. */
function withMarks(first: Node, second: Node | undefined, mark: (node: Node, secondText: string) => Node): Node {
  if (first.kind === 'map' && second?.kind === 'map') {
    const fields = [...first.fields].map(
      ([key, value]) => [key, withMarks(value, second.fields.get(key), mark)] as const,
    );
    return newMapping(first, new Map(fields));
  }
  if (first.kind === 'list' && second?.kind === 'list')
    return newSequence(
      first,
      first.items.map((item, index) => withMarks(item, second.items[index], mark)),
    );
  if (first.kind !== 'scalar' || second?.kind !== 'scalar' || readsClock(first)) return mark(first, '');
  return first.text === second.text ? first : mark(first, second.text);
}

/** Makes each random value unknown. For Argo CD's own objects, whose values decide what is loaded next. */
export const withoutRandom = (first: Node, second: Node | undefined): Node =>
  withMarks(first, second, (node) => newUnknown(node, RANDOM));

/** Keeps each random value, and notes what the second render printed. For all other objects. */
export const withRandomMarked = (first: Node, second: Node | undefined): Node =>
  withMarks(first, second, (node, secondText) => (node.kind === 'scalar' ? { ...node, secondText } : node));

const DECLARES_APP = /^kind: *["']?App(lication|Project)/m;

const RANDOM_FUNCTION = /\{\{[^}]*(?<![.\w$"])(rand[A-Z]\w+|uuidv4|shuffle|now|gen[A-Z]\w+|htpasswd|bcrypt)\b/;

const callsRandom = memoize(({ bytes }: TreeFile): boolean => RANDOM_FUNCTION.test(bytes.toString()));

/** Values count too, since `tpl` may render them. */
const mayPrintRandom = (files: ChartFiles, { layers }: Release): boolean =>
  [...files.values()].some(callsRandom) ||
  layers.some((layer) => RANDOM_FUNCTION.test(contentOfLayer(layer).toString()));

/** Over 400 days, so that every part of a date or a time differs. */
const LATER = '(now | dateModify "9601h1m1s")';
const STRING_OR_NOW = /"(?:[^"\\\n]|\\.)*"|`[^`]*`|(?<![.\w$])now\b/g;

/** Two renders may well fall into the same second, so the second one gets templates whose clock is ahead. */
const withLaterClock = memoize((files: ChartFiles): ChartFiles => {
  const moved = [...files].map(([path, file]): [string, TreeFile] => {
    if (!isTemplate(path) || !callsRandom(file)) return [path, file];
    const text = file.bytes
      .toString()
      .replace(/\{\{[^}]*\}\}/g, (action) => action.replace(STRING_OR_NOW, (word) => (word === 'now' ? LATER : word)));
    return [path, { path: file.path, origin: file.origin, bytes: Buffer.from(text) }];
  });
  return new Map(moved);
});

/** Adds what a second run prints, for a chart that may print random values: if it prints apps, or is compared with a base. */
export async function withSecondRun(
  helm: Helm,
  files: ChartFiles,
  release: Release,
  first: readonly PrintedTemplate[],
): Promise<readonly PrintedTemplate[]> {
  const matters = helm.isForChange || first.some(({ text }) => DECLARES_APP.test(text));
  if (!matters || !mayPrintRandom(files, release)) return first;
  const printed = await helmTemplate(helm, withLaterClock(files), forSecondRun(release));
  if (!('templates' in printed)) return first;
  const second = groupBy(printed.templates, ({ name }) => name);
  return first.map((template) => ({ ...template, secondText: second.get(template.name)?.shift()?.text }));
}
