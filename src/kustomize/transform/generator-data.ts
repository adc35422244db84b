// The keys and values of a generated ConfigMap or Secret.

import { isUtf8 } from 'node:buffer';
import type { Fault } from '../../common/fault.ts';
import type { Span, TreeFile } from '../../common/file.ts';
import { memoize } from '../../common/memo.ts';
import { newMapping, withText } from '../../yaml/edit.ts';
import { getText, getTexts, type Node, type Text } from '../../yaml/node.ts';
import { textOfFile } from '../../yaml/read.ts';
import { type Step, unknownValue, unmodelled } from '../accumulator.ts';
import { splitFileSource } from '../file.ts';
import { type BuiltScalar, builtText } from '../scalars.ts';

interface Pair {
  readonly key: string;
  readonly at: Span;
  /** A file's content is decoded only if the object is read. */
  readonly value: Node | TreeFile;
}

/** `KEY=VALUE` or a bare `KEY`, on a line that is no comment. */
const ENV_LINE = /(?<=^|\n)[^\S\n]*([^#=\s][^=\n]*?)(?:=([^\n]*?))?(?=\r?(?:\n|$))/g;
/** Go's scanner stops without an error at a line of this length. */
const LONGEST_LINE = 64 * 1024;

const envPairs = memoize((source: TreeFile): readonly Pair[] => {
  const file = textOfFile(source);
  const lines = file.text.split('\n');
  const tooLong = lines.findIndex((line) => Buffer.byteLength(line) >= LONGEST_LINE);
  const text = tooLong < 0 ? file.text : lines.slice(0, tooLong).join('\n');
  return [...text.matchAll(ENV_LINE)].map(({ 0: line, 1: key = '', 2: value = '', index }) => {
    const end = index + line.length;
    return { key, at: { file, start: index, end }, value: builtText({ file, start: end - value.length, end }, value) };
  });
});

function literalPair(literal: Text): Pair {
  const [, key = '', written = ''] = /^([^=]*)=(.*)$/s.exec(literal.value) ?? [];
  const text = written.replace(/^(["'])(.*)\1$/s, '$2');
  const value: BuiltScalar = { ...withText(literal, text), isQuoted: builtText(literal, text).isQuoted };
  return { key, at: literal, value };
}

/** Reports the faults at once, and returns what makes the object's `data` and `binaryData`. */
export function generatorDataOf(
  step: Step,
  generator: Node,
  isSecret: boolean,
): () => Record<string, Node | undefined> {
  const unreadable = (at: Node): Node =>
    unknownValue(step.into, at, unmodelled('a file that it is generated from cannot be read'));
  const fileAt = (path: Text): TreeFile | undefined => {
    const target = step.entryAt(path)?.target;
    return target?.kind === 'file' ? target.file : undefined;
  };
  const pairs = new Map<string, Pair>();
  const envFiles = [...getTexts(generator, 'envs'), getText(generator, 'env')].flatMap((path) => path ?? []);
  const fromEnv = new Set<Pair>();
  let unknown: Node | undefined;
  const add = (pair: Pair): void => {
    const first = pairs.get(pair.key);
    pairs.set(pair.key, pair);
    // checkGenerators in file.ts reports the repeats among a kustomization's own literals and files.
    if (!first || !(fromEnv.has(first) || getText(generator, 'metadata', 'name'))) return;
    step.fail({
      kind: 'invalid',
      at: pair.at,
      message: `the key "${pair.key}" is generated twice`,
      help: 'Kustomize would report: illegally repeats the key',
      related: { at: first.at, message: 'the first of them' },
    });
  };
  for (const path of envFiles) {
    const file = fileAt(path);
    if (!file) unknown ??= unreadable(path);
    else if (!isUtf8(file.bytes)) step.fail(notUtf8(path));
    else {
      for (const pair of envPairs(file)) {
        add(pair);
        fromEnv.add(pair);
      }
    }
  }
  for (const literal of getTexts(generator, 'literals')) add(literalPair(literal));
  for (const path of getTexts(generator, 'files'))
    add({ key: splitFileSource(path.value)?.key ?? '', at: path, value: fileAt(path) ?? unreadable(path) });
  return () => (unknown ? { data: unknown } : fieldsOf([...pairs.values()], generator, isSecret));
}

const notUtf8 = (at: Text): Fault => ({
  kind: 'invalid',
  at,
  message: `"${at.value}" is not UTF-8`,
  help: 'Save it as UTF-8. Kustomize would report: has invalid utf8 bytes',
});

/** Kustomize breaks base64 into lines of 70 characters. */
function base64(at: Span, bytes: Buffer): Node {
  const text = bytes.toString('base64');
  return builtText(at, text.length < 70 ? text : text.replace(/.{1,70}/g, '$&\n'));
}

function fieldsOf(pairs: readonly Pair[], at: Node, isSecret: boolean): Record<string, Node | undefined> {
  const data = new Map<string, Node>();
  const binaryData = new Map<string, Node>();
  for (const { key, value } of pairs) {
    if (!('bytes' in value)) {
      data.set(key, isSecret && value.kind === 'scalar' ? base64(value, Buffer.from(value.text)) : value);
      continue;
    }
    const { bytes } = value;
    const file = textOfFile(value);
    const whole = { file, start: 0, end: file.text.length };
    if (isSecret) data.set(key, base64(whole, bytes));
    else if (!isUtf8(bytes)) binaryData.set(key, base64(whole, bytes));
    // The text of a file lacks its byte order mark.
    else data.set(key, builtText(whole, bytes[0] === 0xef ? bytes.toString() : file.text));
  }
  return {
    data: isSecret || data.size > 0 ? newMapping(at, data) : undefined,
    binaryData: binaryData.size > 0 ? newMapping(at, binaryData) : undefined,
  };
}
