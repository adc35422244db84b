// How Argo CD reads one file of a directory app (getObjsFromYAMLOrJSON).

import type { Fault } from '../../common/fault.ts';
import type { Span, TreeFile } from '../../common/file.ts';
import { memoize } from '../../common/memo.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { type KubeObject, objectsIn } from '../../kube/object.ts';
import { whyUnreadable } from '../../tree/read.ts';
import type { Problem } from '../../yaml/document.ts';
import { readYaml, textOfFile } from '../../yaml/read.ts';

export interface ManifestFile {
  readonly file: TreeFile;
  readonly objects: readonly KubeObject[];
  /** Why Argo CD fails on it, or why that cannot be told. */
  readonly problem?: Problem;
  /** It parses, or is JSON, but is no manifest. */
  readonly invalid?: Fault;
  /** Git holds something else than its content. */
  readonly unreadable?: UnverifiedReason;
}

export const readManifestFile = memoize((file: TreeFile): ManifestFile => {
  const unreadable = whyUnreadable(file);
  if (unreadable) return { file, objects: [], unreadable };
  const read = file.path.endsWith('.json') ? readJson(file) : readDocuments(file);
  // Only a List's items can have come this far without a kind.
  const item = read.problem || read.invalid ? undefined : read.objects.find(({ id }) => id.kind === '');
  if (!item) return read;
  const invalid =
    item.body()?.kind === 'map'
      ? notAManifest(item.at, 'a list with an item that has no kind', NO_KIND)
      : notAManifest(item.at, 'a list with an item that is not an object', 'items member is not an object');
  return { ...read, invalid };
});

const UNMARSHAL = 'Failed to unmarshal';
const NO_KIND = `${UNMARSHAL} ... Object 'Kind' is missing`;

const notAManifest = (at: Span, content: string, quote: string): Fault => ({
  kind: 'invalid',
  at,
  message: `a directory app reads this file as a manifest, but it holds ${content}`,
  help: `Correct or move the file, or leave it out with directory.exclude. Argo CD would report: ${quote}`,
});

function readDocuments(file: TreeFile): ManifestFile {
  const { file: fileText, documents } = readYaml(file);
  const objects: KubeObject[] = [];
  let isFirst = true;
  for (const document of documents) {
    const { problem, shape, id, at } = document;
    if (shape === 'empty' && !problem) continue;
    if (!problem && id.kind) {
      for (const object of objectsIn(document)) objects.push(object);
      isFirst = false;
      continue;
    }
    // A file that starts badly is taken for something else than a manifest, unless it has these three words.
    const isMeant = !isFirst || ['apiVersion:', 'kind:', 'metadata:'].every((word) => fileText.text.includes(word));
    if (!isMeant) return { file, objects };
    const later = documents.slice(documents.indexOf(document) + 1).flatMap(objectsIn);
    const invalid =
      shape === 'map'
        ? notAManifest(at, 'a document with no kind', NO_KIND)
        : notAManifest(at, 'a document that is not a mapping', UNMARSHAL);
    return { file, objects: [...objects, ...later], ...(problem ? { problem } : { invalid }) };
  }
  return { file, objects };
}

function readJson(file: TreeFile): ManifestFile {
  const fileText = textOfFile(file);
  const invalid = (content: string, quote: string, start = 0): ManifestFile => ({
    file,
    objects: [],
    invalid: notAManifest({ file: fileText, start, end: fileText.text.length }, content, quote),
  });
  try {
    const kind: unknown = JSON.parse(fileText.text)?.kind;
    if (typeof kind !== 'string' || kind === '') return invalid('JSON that is not an object with a kind', NO_KIND);
  } catch (error) {
    const position = Number(/position (\d+)/.exec(String(error))?.[1] ?? 0);
    // Go's decoder takes a closing bracket after the value for the end of the input, and reads no further.
    const isStrayBracket = /after JSON/.test(String(error)) && /[\]}]/.test(fileText.text.charAt(position));
    if (!isStrayBracket)
      return invalid('text that is not one JSON value', UNMARSHAL, Math.min(position, fileText.text.trimEnd().length));
  }
  const [document] = readYaml(file).documents;
  const problem = document?.problem;
  if (!problem) return { file, objects: document ? objectsIn(document) : [] };
  const message = problem.kind === 'limit' ? problem.message : 'the file is JSON in a form that is not read';
  return { file, objects: [], problem: { at: problem.at, kind: 'limit', message } };
}
