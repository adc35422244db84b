import type { Chunk } from './events.ts';
import { get, type Node } from './node.ts';

export function objectIdOf(root: Node | undefined): ObjectId {
  const part = (...keys: string[]): string => {
    const node = get(root, ...keys);
    return node?.kind === 'scalar' ? node.text : '';
  };
  return {
    apiVersion: part('apiVersion'),
    kind: part('kind'),
    name: part('metadata', 'name'),
    namespace: part('metadata', 'namespace'),
  };
}

/** The id of a document that could not be read, as far as single lines in block style state it plainly. */
export function statedId({ text, start, end }: Chunk): ObjectId {
  const body = text.slice(start, end);
  const opening = /^metadata:[ \t]*(?:#.*)?$/m.exec(body);
  const below = opening ? body.slice(opening.index + opening[0].length) : '';
  const length = below.search(/^[^\s#]/m);
  const metadata = length < 0 ? below : below.slice(0, length);
  const indent = /^( +)[^\s#]/m.exec(metadata)?.[1] ?? '';
  return {
    apiVersion: stated(body, '', 'apiVersion'),
    kind: stated(body, '', 'kind'),
    name: stated(metadata, indent, 'name'),
    namespace: stated(metadata, indent, 'namespace'),
  };
}

function stated(block: string, indent: string, key: string): string {
  const line = new RegExp(`^ {${indent.length}}${key}:[ \\t]+(["']?)(\\w[\\w./:-]*)\\1(?:[ \\t]+#.*|[ \\t]*)$`, 'm');
  return line.exec(block)?.[2] ?? '';
}

/** An object's identity, each part as written and empty if it is absent, null or no scalar. */
export interface ObjectId {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string;
}
