import type { TreeFile } from '../tree/tree.ts';
import { decode, firstInvalidUtf8 } from './decode.ts';
import type { YamlFile } from './document.ts';
import { relocate } from './embedded.ts';
import type { Scalar, SourceText } from './node.ts';
import { ParsedDocument } from './parsed-document.ts';
import { splitDocuments } from './split.ts';

const sources = new WeakMap<TreeFile, SourceText>();
const files = new WeakMap<TreeFile, YamlFile>();
const embedded = new WeakMap<Scalar, YamlFile>();

/** A file's text: the same object every time, and the one that its nodes point at. */
export function sourceOf(file: TreeFile): SourceText {
  let source = sources.get(file);
  if (!source) {
    source = { path: file.path, place: file.place, text: decode(file.bytes).text };
    sources.set(file, source);
  }
  return source;
}

/** A file's documents, of which there is at least one. It is parsed once. */
export function readYaml(file: TreeFile): YamlFile {
  let yaml = files.get(file);
  if (!yaml) {
    const source = sourceOf(file);
    yaml = parse(source, firstInvalidUtf8(file.bytes, source.text));
    files.set(file, yaml);
  }
  return yaml;
}

/** For text that is no file of a tree, such as Helm's output. */
export const parseYaml = (source: SourceText): YamlFile => parse(source, -1);

/** YAML held in a string. Its spots are in the scalar's file: exact in a literal block, else the scalar's own. */
export function parseEmbedded(scalar: Scalar): YamlFile {
  let yaml = embedded.get(scalar);
  if (!yaml) {
    const { path, place } = scalar.file;
    yaml = relocate(parseYaml({ path, place, text: scalar.text }), scalar);
    embedded.set(scalar, yaml);
  }
  return yaml;
}

function parse(source: SourceText, invalidUtf8: number): YamlFile {
  const parts = splitDocuments(source.text, invalidUtf8);
  return { source, documents: parts.map((part) => new ParsedDocument(source, part, 'fast')) };
}
