import type { FileText, TreeFile } from '../common/file.ts';
import { byText, memoize } from '../common/memo.ts';
import { decodeText, firstInvalidUtf8 } from './decode.ts';
import type { YamlFile } from './document.ts';
import { relocate } from './embedded.ts';
import type { Node, Scalar } from './node.ts';
import { ParsedDocument } from './parsed-document.ts';
import { splitDocuments } from './split.ts';

/** A file's text: the same object every time, and the one that its nodes point at. */
export const textOfFile = memoize(
  ({ path, origin, bytes }: TreeFile): FileText => ({ path, origin, text: decodeText(bytes).text }),
);

/** A file's documents, of which there is at least one. It is parsed once. */
export const readYaml = memoize((file: TreeFile): YamlFile => {
  const fileText = textOfFile(file);
  return parse(fileText, firstInvalidUtf8(file.bytes, fileText.text));
});

/** For text that is no file of a tree, such as Helm's output. */
export const parseYaml = (fileText: FileText): YamlFile => parse(fileText, -1);

const LONGEST_SHARED = 2000;

/** Overlays repeat their inline patches. No span of this parse is shown, so it needs no real file. */
const parseText = byText((text): YamlFile => parseYaml({ path: '', origin: { kind: 'checkout' }, text }));

/** YAML held in a string. Its spans are in the scalar's file: exact in a literal block, else the scalar's own. */
export const parseEmbedded = memoize((scalar: Scalar): YamlFile => {
  const { path, origin } = scalar.file;
  const { text } = scalar;
  return relocate(text.length <= LONGEST_SHARED ? parseText(text) : parseYaml({ path, origin, text }), scalar);
});

function parse(fileText: FileText, invalidUtf8: number): YamlFile {
  const parts = splitDocuments(fileText.text, invalidUtf8);
  return { file: fileText, documents: parts.map((part) => new ParsedDocument(fileText, part, 'fast')) };
}

export const firstNode = (file: TreeFile | undefined): Node | undefined =>
  file &&
  readYaml(file)
    .documents.find(({ shape }) => shape !== 'empty')
    ?.node();
