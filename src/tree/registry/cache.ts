// The folder that keeps archives between runs. Each is named by its digest and checked when read, so it cannot go stale.

import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

export const digestOf = (bytes: Buffer): string => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

export const isDigest = (text: string): boolean => /^sha256:[0-9a-f]{64}$/.test(text);

export class ArchiveCache {
  /** For the report. */
  note: string | undefined;

  constructor(private readonly directory: string | undefined) {}

  async read(digest: string): Promise<Buffer | undefined> {
    if (!this.directory || !isDigest(digest)) return undefined;
    const bytes = await readFile(join(this.directory, digest.replace(':', '-'))).catch(() => undefined);
    return bytes && digestOf(bytes) === digest ? bytes : undefined;
  }

  /** It is renamed into place, so that runs can share the folder, and a link that lies there is not written through. */
  async write(bytes: Buffer): Promise<void> {
    if (!this.directory) return;
    const temporary = join(this.directory, `.${randomUUID()}`);
    try {
      await mkdir(this.directory, { recursive: true });
      await writeFile(temporary, bytes, { flag: 'wx' });
      await rename(temporary, join(this.directory, digestOf(bytes).replace(':', '-')));
    } catch (error) {
      this.note = `The cache folder ${this.directory} could not be written (${(error as NodeJS.ErrnoException).code}).`;
      await rm(temporary, { force: true }).catch(() => {});
    }
  }
}
