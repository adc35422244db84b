import { posix } from 'node:path';

/** A path of the tree as it would be written from a folder. */
export const relativePath = (from: string, path: string): string => posix.relative(`/${from}`, `/${path}`) || '.';
