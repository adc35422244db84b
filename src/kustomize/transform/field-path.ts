// The dotted paths of replacements: `spec.sources.0.path`, `spec.env.[name=A].value`, `metadata.labels.[a.b/c]`, `*`.

import { LIMITS } from '../../common/limits.ts';
import { compileRegexp } from '../../golang/regexp.ts';
import { compose, getRaw, mapChildren, newSequence, newText, withField } from '../../yaml/edit.ts';
import { get, isNull, type Node, type Scalar } from '../../yaml/node.ts';
import { isCostly } from '../budget.ts';
import { isQuoted, untagged } from '../scalars.ts';
import { splitPath } from './field-specs.ts';

/** A path in which any name may stand in brackets, as Crossplane writes them. */
export function splitFieldPath(path: string): string[] {
  const steps = path.match(/\[[^\]]*\]|(?:\\\.|[^.])+/g) ?? [];
  return steps.map((step) => (/^\[[^=]*\]$/.test(step) ? step.slice(1, -1) : step.replaceAll('\\.', '.')));
}

const conditionOf = (step: string): string[] | undefined => /^\[([^=]*)=(.*)\]$/.exec(step)?.slice(1);

/** utils.SmarterPathSplitter: brackets are dropped only from a name that holds a dot. */
export function splitSteps(path: string): string[] {
  const steps: string[] = [];
  let open: string[] | undefined;
  for (const part of splitPath(path, '.')) {
    if (!open && (!part.startsWith('[') || part.endsWith(']'))) {
      steps.push(part);
      continue;
    }
    open ??= [];
    open.push(part);
    if (!part.endsWith(']')) continue;
    const joined = open.join('.');
    steps.push(joined.includes('=') ? joined : joined.slice(1, -1));
    open = undefined;
  }
  return open ? [...steps, open.join('.').slice(1)] : steps;
}

export function readField(node: Node | undefined, steps: readonly string[]): Node | undefined {
  return steps.reduce((current, step) => {
    if (current?.kind !== 'list') return get(current, step);
    const [key, value] = conditionOf(step) ?? [];
    if (key === undefined) return step === '-' ? current.items.at(-1) : current.items[Number(step)];
    return current.items.find((item) => (key ? getRaw(item, key) : getRaw(item)) === value);
  }, node);
}

const isIndex = (step: string): boolean => /^\+?\d+$/.test(step);
const isListStep = (step: string): boolean => isIndex(step) || /^\[.*\]$/.test(step);

/** yaml.Lookup, to which a number is never a key. */
export function lookUpField(body: Node | undefined, steps: readonly string[]): Node | undefined {
  return steps
    .map((step) => step.trim())
    .filter(Boolean)
    .reduce((node, step) => (node?.kind === 'map' && isIndex(step) ? undefined : readField(node, [step])), body);
}

export interface Write {
  readonly creates: boolean;
  /** Where anything that has to be made is placed. */
  readonly at: Node;
  /** Whether kustomize would print the collection in braces or brackets. */
  isFlow(collection: Node): boolean;
  value(old: Node | undefined, isInFlow: boolean): Node;
  /** For a path that leads into the text of a scalar. `isDirect` if no wildcard or pattern led there. */
  insideText(old: Scalar, steps: readonly string[], isDirect: boolean): Node | undefined;
}

/** How the path has come so far. */
interface Route {
  readonly isDirect: boolean;
  readonly isInFlow: boolean;
}

/** Thrown where the path meets a value of another shape, which fails even if it fits elsewhere. */
class DeadEnd extends Error {}

/** yaml.PathMatcher. Returns undefined if the path leads nowhere. */
export function writeField(body: Node, steps: readonly string[], write: Write): Node | undefined {
  try {
    return writeAt(body, steps, write, { isDirect: true, isInFlow: false });
  } catch (error) {
    if (error instanceof DeadEnd) return undefined;
    throw error;
  }
}

function writeAt(node: Node | undefined, steps: readonly string[], write: Write, above: Route): Node | undefined {
  const [step, ...rest] = steps;
  if (!node && !write.creates) return undefined;
  if (step === undefined) return write.value(node, above.isInFlow);
  if (node?.kind === 'unknown') return node;
  const route = { ...above, isInFlow: above.isInFlow || (node !== undefined && write.isFlow(node)) };
  const start = node ?? (isListStep(step) ? newSequence(write.at, []) : compose(write.at, {}));
  if (isNull(start)) return write.creates && step !== '*' ? start : undefined;
  if (isListStep(step) || step === '*') return writeInList(start, step, rest, write, route);
  if (start.kind !== 'map') throw new DeadEnd();
  const old = start.fields.get(step);
  const isInText = old?.kind === 'scalar' && rest.length > 0;
  const inner = isInText ? write.insideText(old, rest, route.isDirect) : writeAt(old, rest, write, route);
  return inner && withField(start, step, inner);
}

/** A pattern is matched against the value as it would be printed. */
function printedText(node: Node | undefined): string | undefined {
  if (node?.kind !== 'scalar') return node && '';
  return isQuoted(node) ? `"${node.text}"` : node.text;
}

function writeInList(list: Node, step: string, rest: readonly string[], write: Write, route: Route): Node | undefined {
  const { isDirect } = route;
  if (list.kind !== 'list') throw new DeadEnd();
  const { items } = list;
  if (isIndex(step)) {
    const index = Number(step);
    if (index > items.length || (index === items.length && !write.creates)) throw new DeadEnd();
    const old = items[index];
    const isInText = old?.kind === 'scalar' && rest.length > 0 && isDirect;
    const item = isInText ? write.insideText(old, rest, true) : writeAt(old, rest, write, route);
    return item && newSequence(list, items.toSpliced(index, 1, item));
  }
  const [key, pattern = ''] = conditionOf(step) ?? [];
  const regexp = compileRegexp(pattern);
  if (!regexp || (step !== '*' && key === undefined)) throw new DeadEnd();
  let isFound = false;
  const visit = (item: Node): Node => {
    const compared = key ? (item.kind === 'map' ? item.fields.get(key) : undefined) : item;
    const text = printedText(compared);
    const unknown = [item, compared].find((node) => node?.kind === 'unknown');
    if (!unknown && (text === undefined || !regexp.test(text))) return item;
    const isExact = isDirect && step !== '*' && getRaw(compared) === pattern;
    const written = unknown ?? writeAt(item, key === '' ? [] : rest, write, { ...route, isDirect: isExact });
    isFound ||= written !== undefined;
    return written ?? item;
  };
  const edited = mapChildren(list, visit);
  if (isFound) return edited;
  if (!write.creates || key === undefined) return undefined;
  const name = untagged(newText(write.at, pattern), pattern);
  const added = visit(key ? compose(write.at, { [key]: name }) : name);
  return isFound ? newSequence(list, [...items, added]) : undefined;
}

/** Whether following the path could take too long. */
export const isCostlyPath = (steps: readonly string[]): boolean =>
  steps.length > LIMITS.nesting || steps.some((step) => isCostly(conditionOf(step)?.[1] ?? ''));
