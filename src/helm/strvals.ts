// How Helm reads the name and the value of a parameter, as its package strvals does.

import { newMapping, newScalar, newSequence, withField, withText } from '../yaml/edit.ts';
import { get, getItems, type Node, type Scalar } from '../yaml/node.ts';

/** A key of a mapping, or an index of a list. */
type Step = string | number;

/** Helm refuses a higher one. */
const MAX_INDEX = 65_536;
const STEP = /\[(?<index>\d+)\]|(?:\\.|[^\\.[])+/gs;
const LIST = /^\{(?<items>(?:\\.|[^\\}])*)\}$/s;
const ITEM = /((?:\\.|[^\\,])*),/gs;
const WORDS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);

const withoutEscapes = (text: string): string => text.replace(/\\(.?)/gs, '$1');

export function stepsOfName(name: string): Step[] {
  return [...name.matchAll(STEP)].map(([key, index]) => (index === undefined ? withoutEscapes(key) : Number(index)));
}

/** As typedVal. A leading zero keeps a number a string, unless a sign comes first. */
function typedValue(text: string): Scalar['value'] {
  const word = WORDS.get(text.toLowerCase());
  if (word !== undefined) return word;
  if (!/^(0|[1-9]\d*|[-+]\d+)$/.test(text)) return text;
  const integer = BigInt(text);
  return BigInt.asIntN(64, integer) === integer ? Number(integer) : text;
}

/** What `--set` makes of a value, or `--set-string` if it is not typed. Argo CD escapes the commas outside a list. */
export function parseValue(written: Scalar, isTyped: boolean): Node {
  const scalarOf = (escaped: string): Scalar => {
    const text = withoutEscapes(escaped);
    return isTyped ? { ...written, text, value: typedValue(text) } : withText(written, text);
  };
  const items = LIST.exec(written.text)?.groups?.items;
  if (items === undefined) return scalarOf(written.text);
  return newSequence(
    written,
    [...`${items},`.matchAll(ITEM)].map(([, item = '']) => scalarOf(item)),
  );
}

/** Makes mappings and lists on the way. A list that is too short is filled up with nulls. */
export function setAt(node: Node | undefined, [step, ...rest]: readonly Step[], value: Node): Node {
  if (step === undefined) return value;
  if (node?.kind === 'unknown') return node;
  if (typeof step === 'string') {
    const map = node?.kind === 'map' ? node : newMapping(value, new Map());
    return withField(map, step, setAt(get(map, step), rest, value));
  }
  const items = [...getItems(node)];
  if (step <= MAX_INDEX) {
    while (items.length < step) items.push(newScalar(value, null));
    items[step] = setAt(items[step], rest, value);
  }
  return newSequence(node?.kind === 'list' ? node : value, items);
}
