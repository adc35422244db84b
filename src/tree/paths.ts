import { posix } from 'node:path';

/** An empty, `.` or `..` segment. */
const UNCLEAN = /(?:^|\/)\.{0,2}(?:\/|$)/;
const SURROGATE = /[\ud800-\udfff]/;

/** Joins and cleans lexically, as Go's `path.Join` does. The root is '', and a path outside it starts with `..`. */
export function joinPath(directory: string, relative: string): string {
  const joined = directory === '' ? relative : `${directory}/${relative}`;
  if (!UNCLEAN.test(joined)) return joined;
  const segments: string[] = [];
  for (const segment of joined.split('/')) {
    if (segment === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

export function dirName(path: string): string {
  const slash = path.lastIndexOf('/');
  return slash < 0 ? '' : path.slice(0, slash);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Whether a clean path is `directory` or lies below it. */
export function isWithin(path: string, directory: string): boolean {
  if (directory === '') return path !== '..' && !path.startsWith('../');
  return path.startsWith(directory) && (path.length === directory.length || path[directory.length] === '/');
}

/** Sorts in place by UTF-8 bytes, which differs from JavaScript's order only where there are surrogates. */
export function sortBytewise(names: string[]): string[] {
  if (!names.some((name) => SURROGATE.test(name))) return names.sort();
  return names.sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
}

/** A path of the tree as it would be written from a folder. */
export const relativePath = (from: string, path: string): string => posix.relative(`/${from}`, `/${path}`) || '.';

/** From the nearest to the root. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let inner = path; inner !== ''; inner = dirName(inner)) folders.push(dirName(inner));
  return folders;
}
