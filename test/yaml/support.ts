import type { FileText, Span } from '../../src/common/file.ts';
import type { YamlDocument } from '../../src/yaml/document.ts';
import type { Node } from '../../src/yaml/node.ts';
import { positionOf } from '../../src/yaml/position.ts';
import { parseYaml, readYaml } from '../../src/yaml/read.ts';

const origin = { kind: 'checkout' } as const;

export const sourceText = (text: string): FileText => ({ path: 'a.yaml', origin, text });
export const treeFile = (bytes: Buffer | string) => ({ path: 'a.yaml', origin, bytes: Buffer.from(bytes) });
export const documents = (text: string) => parseYaml(sourceText(text)).documents;
export const first = (content: Buffer | string) => readYaml(treeFile(content)).documents[0] as YamlDocument;

export function data(node: Node | undefined): unknown {
  if (node?.kind === 'map') return Object.fromEntries([...node.fields].map(([key, value]) => [key, data(value)]));
  if (node?.kind === 'list') return node.items.map(data);
  return node?.kind === 'scalar' ? node.value : undefined;
}

/** `line:column-endColumn`. */
export function where(span: Span | Node | undefined): string | undefined {
  if (!span) return undefined;
  const { line, column, endColumn } = positionOf(span);
  return `${line}:${column}-${endColumn}`;
}
