// Rendered YAML has no lines that anyone can edit. This points each of its values back at the template or the data.

import { partitionPoint } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import { cached, memoize } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { newMapping, newScalar, newSequence, newText } from './edit.ts';
import { getFields, getItems, getString, keyOf, type Node, type Scalar } from './node.ts';
import { type Line, linesOf } from './template-lines.ts';

interface Datum {
  readonly node: Node;
  readonly key: string;
  /** The keys above it and the `name` of each mapping there, one of which may be the name of the object that it is for. */
  readonly owners: readonly string[];
}

/** The data's strings by their text, keys among them, and its collections by their key. */
const indexOf = memoize((data: Node): ReadonlyMap<string, Datum[]> => {
  const index = new Map<string, Datum[]>();
  const visit = (node: Node, key: string, owners: readonly string[]): void => {
    const add = (name: string, at: Node, under: string): number =>
      cached(index, name, () => []).push({ node: at, key: under, owners });
    if (key && node.keyStart >= 0) add(`=${key}`, newText(keyOf(node), key), '');
    if (node.kind !== 'scalar') {
      if (key) add(`:${key}`, node, key);
      const inner = [...owners, key, getString(node, 'name')].filter(Boolean);
      for (const item of getItems(node)) visit(item, '', inner);
      for (const [name, value] of getFields(node)) visit(value, name, inner);
      return;
    }
    add(`=${node.text}`, node, key);
    // An unquoted 1.10 is printed as 1.1.
    if (typeof node.value === 'number' && String(node.value) !== node.text) add(`=${node.value}`, node, key);
    // A block of text may be a manifest for `tpl` to print.
    const lines = node.text.includes('\n') && !node.file.origin.download ? linesOf(node).all : [];
    for (const line of lines) {
      const [text = '', ...more] = line.parts;
      if (line.key && text && more.length === 0) add(`=${text}`, newText(line, text), line.key);
    }
  };
  visit(data, '', []);
  return index;
});

/** A common value may stand thousands of times. */
const MOST_CANDIDATES = 500;

/** The likeliest place where `data` states a value. `hint` is the action that printed it, `owner` the object's name. */
function findDatum(data: readonly Node[], name: string, key: string, hint: string, owner: string): Node | undefined {
  const isInHint = (own: string): boolean =>
    hint.includes(own) && (hint.includes(`.${own}`) || hint.includes(`"${own}"`));
  const scoreOf = ({ node, key: own, owners }: Datum): number => {
    const ofKey = own === key || isInHint(own) ? 2 : 0.5;
    return (own === '' ? 0 : ofKey) + (owners.includes(owner) ? 1 : 0) + (node.file.origin.download ? 0 : 0.25);
  };
  let best: Node | undefined;
  let bestScore = -1;
  for (const values of data) {
    for (const datum of indexOf(values).get(name)?.slice(0, MOST_CANDIDATES) ?? []) {
      const score = scoreOf(datum);
      if (score <= bestScore) continue;
      best = datum.node;
      bestScore = score;
    }
  }
  return best;
}

/** Whether an action names a key, as a whole word. */
function names(action: string, key: string): boolean {
  for (let at = key ? action.indexOf(key) : -1; at >= 0; at = action.indexOf(key, at + 1)) {
    if (!/[\w-]/.test(action.charAt(at - 1) + action.charAt(at + key.length))) return true;
  }
  return false;
}

/** Where `data` states the value that a template consisting of one action printed, under a key that it names. */
export function traceAction(template: string, value: string, data: readonly Node[]): Node | undefined {
  if (!template.startsWith('{{') || template.indexOf('}}') !== template.length - 2) return undefined;
  for (const origin of data) {
    const found = indexOf(origin)
      .get(`=${value}`)
      ?.find(({ key }) => names(template, key.slice(key.lastIndexOf('.') + 1)));
    if (found) return found.node;
  }
  return undefined;
}

export interface Rendering {
  readonly template: Span;
  readonly data: readonly Node[];
  /** Marks values that the template does not state literally. */
  assumption(isInData: boolean): UnverifiedReason | undefined;
}

export function traceRendered(root: Node, { template, data, assumption }: Rendering): Node {
  const lines = linesOf(template);
  const owner = getString(root, 'metadata', 'name');
  // Output follows the template's order, so of equal lines the next one is the likeliest.
  let cursor = lines.stating('name', owner)[0]?.start ?? 0;
  const next = (candidates: readonly Line[], advances: boolean): Line | undefined => {
    const ahead = candidates[partitionPoint(candidates, ({ start }) => start < cursor)];
    if (ahead && advances) cursor = ahead.start;
    return ahead ?? candidates.at(-1);
  };
  const previous = (candidates: readonly Line[]): Line | undefined =>
    candidates[partitionPoint(candidates, ({ start }) => start <= cursor) - 1] ?? candidates[0];

  const traceScalar = (node: Scalar, key: string, parent: Span, isTop: boolean): Scalar => {
    const literals = lines.stating(key, node.text);
    const pool = literals.length > 0 ? literals : lines.mayPrint(key, node.text);
    const line = isTop ? previous(pool) : next(pool, true);
    const isWhole = !line || (line.parts.length > 1 && line.parts.join('') === '');
    const hint = line ? template.file.text.slice(line.start, line.end) : '';
    const isPrinted = isWhole && node.text !== '';
    const datum = isPrinted ? findDatum(data, `=${node.text}`, key, hint, owner) : undefined;
    // As in `.path | default "charts/web"`, which states the value as plainly as the data would.
    const isDefault = isPrinted && hint.includes(`default "${node.text}"`);
    const inherited = datum?.kind === 'scalar' ? datum.assumption : undefined;
    // A chart often makes a whole file out of the values under a key of that name.
    const isMadeFile = template.file.origin.download && /\.\w+$/.test(key) && node.text.includes('\n');
    const madeFrom = isMadeFile ? findDatum(data, `:${key.replace(/\.\w+$/, '')}`, key, '', owner) : undefined;
    const at = datum ?? (madeFrom && keyOf(madeFrom)) ?? line ?? next(lines.withKey(key), false) ?? parent;
    const style = datum?.kind === 'scalar' ? datum.style : 'quoted';
    const traced = { ...newScalar(at, node.value), text: node.text, style };
    const assumed = literals.length > 0 ? undefined : (inherited ?? assumption(isDefault || datum !== undefined));
    return assumed ? { ...traced, assumption: assumed } : traced;
  };

  const trace = (node: Node, key: string, parent: Span, depth: number): Node => {
    if (node.kind === 'scalar') return traceScalar(node, key, parent, depth === 1);
    const inTemplate = (): Span | undefined => next(lines.withKey(key), false);
    const inData = (): Span | undefined => findDatum(data, `:${key}`, key, '', owner);
    // A line of a downloaded template is none that a person here can edit.
    const [first, second] = template.file.origin.download ? [inData, inTemplate] : [inTemplate, inData];
    const at = (key ? (first() ?? second()) : undefined) ?? parent;
    if (node.kind === 'list')
      return newSequence(
        at,
        node.items.map((item) => trace(item, '', at, depth + 1)),
      );
    if (node.kind !== 'map') return node;
    return newMapping(at, new Map([...node.fields].map(([name, value]) => [name, trace(value, name, at, depth + 1)])));
  };
  return trace(root, '', lines.withKey('kind')[0] ?? template, 0);
}
