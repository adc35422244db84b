import type { Scalar } from './node.ts';

/** One document's range in a file. */
export interface Chunk {
  /** The file with each line break character turned into LF and one at the end, so offsets are the file's own. */
  readonly text: string;
  readonly start: number;
  /** Just past an LF. */
  readonly end: number;
}

/** Receives a document from either reader, in written order. In a mapping, keys and values take turns. */
export interface Events {
  open(kind: 'map' | 'list', start: number): void;
  /** `end` is -1 for a block collection, which ends with its last value. */
  close(end: number): void;
  /** `indent` is that of a block scalar's content. */
  scalar(style: Scalar['style'], start: number, end: number, indent: number): void;
  /** A value that is left out. `dash` is -1 unless it is a list item. */
  empty(dash: number): void;
  /** Names the next value. */
  anchor(name: string): void;
  alias(start: number, end: number): void;
  /** A mapping or list stands where a key must, as in an unquoted `{{name}}`. This ends the document. */
  collectionKey(start: number): never;
}
