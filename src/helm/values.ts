import type { TreeFile } from '../common/file.ts';
import { mergePatch, setIn, withText } from '../yaml/edit.ts';
import type { Node, Scalar } from '../yaml/node.ts';
import { plainScalar } from '../yaml/plain.ts';
import { firstNode } from '../yaml/read.ts';

/** Helm applies them in this order, however they are given. */
const FLAGS = ['set', 'set-string', 'set-file'] as const;

export interface HelmParameter {
  readonly name: string;
  readonly value: Scalar;
  readonly flag: (typeof FLAGS)[number];
}

/** What a chart is rendered with, weakest first. */
export interface Release {
  readonly name: string;
  readonly namespace: string;
  readonly files: readonly TreeFile[];
  readonly inline?: Node;
  readonly parameters: readonly HelmParameter[];
  /** Flags that say what the cluster offers. */
  readonly capabilities?: readonly string[];
}

/** The values that the templates see, each still pointing at where it was written. */
export function mergedValues(defaults: Node | undefined, { files, inline, parameters }: Release): Node | undefined {
  const layered = [...files.map(firstNode), inline].reduce(mergePatch, defaults);
  const ordered = FLAGS.flatMap((wanted) => parameters.filter(({ flag }) => flag === wanted));
  return ordered.reduce((values, { name, value, flag }) => {
    const keys = name
      .replace(/\[(\d+)\]/g, '.$1')
      .split(/(?<!\\)\./)
      .map((key) => key.replaceAll('\\.', '.'));
    const isTyped = flag === 'set' && /^(true|false|null|-?[1-9]\d*|0)$/.test(value.text);
    return setIn(values, keys, isTyped ? { ...value, value: plainScalar(value.text) } : withText(value, value.text));
  }, layered);
}
