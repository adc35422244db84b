// The dotted paths of replacements: `spec.sources.0.path`, `spec.env.[name=A].value`, `metadata.labels.[a.b/c]`, `*`.

import { LIMITS } from '../../common/limits.ts';
import { compileRegexp } from '../../golang/regexp.ts';
import { compose, getRaw, newSequence, withField } from '../../yaml/edit.ts';
import { get, type Node } from '../../yaml/node.ts';
import { isCostly } from '../budget.ts';

export function splitFieldPath(path: string): string[] {
  const steps = path.match(/\[[^\]]*\]|(?:\\\.|[^.])+/g) ?? [];
  return steps.map((step) => (/^\[[^=]*\]$/.test(step) ? step.slice(1, -1) : step.replaceAll('\\.', '.')));
}

const conditionOf = (step: string): string[] | undefined => /^\[([^=]*)=(.*)\]$/.exec(step)?.slice(1);
const isListStep = (step: string): boolean => /^(\d+|\*|\[.*\])$/.test(step);

export function readField(node: Node | undefined, steps: readonly string[]): Node | undefined {
  return steps.reduce((current, step) => {
    if (current?.kind !== 'list') return get(current, step);
    const [key, value] = conditionOf(step) ?? [];
    if (key === undefined) return step === '-' ? current.items.at(-1) : current.items[Number(step)];
    return current.items.find((item) => (key ? getRaw(item, key) : getRaw(item)) === value);
  }, node);
}

export interface Write {
  readonly creates: boolean;
  /** Where anything that has to be made is placed. */
  readonly at: Node;
  value(old: Node | undefined): Node;
  /** For a path that leads into the text of a string. */
  insideText(old: Node): Node;
}

/** Returns undefined if the path leads nowhere. */
export function writeField(node: Node | undefined, steps: readonly string[], write: Write): Node | undefined {
  const [step, ...rest] = steps;
  if (!node && !write.creates) return undefined;
  if (step === undefined) return write.value(node);
  if (node?.kind === 'unknown') return node;
  if (node?.kind === 'scalar' && node.value !== null) return write.insideText(node);
  if (node?.kind === 'map' || (node?.kind !== 'list' && !isListStep(step))) {
    const map = node?.kind === 'map' ? node : compose(write.at, {});
    const inner = writeField(map.fields.get(step), rest, write);
    return inner && withField(map, step, inner);
  }
  const items = node?.kind === 'list' ? node.items : [];
  const [key, pattern = ''] = conditionOf(step) ?? [];
  const isChosen = (item: Node, index: number): boolean =>
    key === undefined
      ? step === '*' || step === String(index)
      : compileRegexp(pattern)?.test(key ? getRaw(item, key) : getRaw(item)) === true;
  const written = items.map((item, index) => (isChosen(item, index) ? writeField(item, rest, write) : undefined));
  if (written.some(Boolean))
    return newSequence(
      node ?? write.at,
      items.map((item, index) => written[index] ?? item),
    );
  if (!write.creates || (key === undefined && step !== String(items.length))) return undefined;
  const added = writeField(key ? compose(write.at, { [key]: pattern }) : undefined, rest, write);
  return added && newSequence(node ?? write.at, [...items, added]);
}

/** Whether following the path could take too long. */
export const isCostlyPath = (steps: readonly string[]): boolean =>
  steps.length > LIMITS.nesting || steps.some((step) => isCostly(conditionOf(step)?.[1] ?? ''));
