// The line that a finding sits on, as it may be printed.

import type { FileText, Span } from '../common/file.ts';
import { maskInPlace } from '../common/mask.ts';
import { memoize } from '../common/memo.ts';
import { walk } from '../yaml/edit.ts';
import { get, getItems, getString, type Node } from '../yaml/node.ts';
import { lineText } from '../yaml/position.ts';
import { parseYaml } from '../yaml/read.ts';

function secretValuesOf(node: Node): Span[] {
  const ofSecret = getString(node, 'kind') === 'Secret' ? [get(node, 'data'), get(node, 'stringData')] : [];
  const ofGenerators = getItems(node, 'secretGenerator').map((generator) => get(generator, 'literals'));
  return [...ofSecret, ...ofGenerators].flatMap((values) => [...walk(values)].filter(({ kind }) => kind === 'scalar'));
}

/** The file with a star for each character of a Secret's values, since logs are kept longer and read more widely. */
const withoutSecrets = memoize((file: FileText): FileText => {
  if (!/secret/i.test(file.text)) return file;
  const nodes = parseYaml(file).documents.flatMap((document) => [...walk(document.node())]);
  const values = nodes.flatMap(secretValuesOf);
  if (values.length === 0) return file;
  const characters = file.text.split('');
  for (const { start, end } of values)
    for (let index = start; index < end; index++) characters[index] = (characters[index] ?? '').replace(/\S/, '*');
  return { ...file, text: characters.join('') };
});

export const excerptAt = (file: FileText, line: number): string => maskInPlace(lineText(withoutSecrets(file), line));
