// An app's objects as YAML, for --render and --render-dir.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { inline } from '../common/printable.ts';
import { UsageError } from '../common/usage-error.ts';
import type { ListedApp } from '../report/app-list.ts';

/** A string is quoted if either version of YAML would read it as something else. */
const STYLE = { version: '1.1', compat: 'core', lineWidth: 0, aliasDuplicateObjects: false, indentSeq: false } as const;

/** Why some of its objects are missing, one sentence for each source. */
export const whyIncomplete = ({ sources }: ListedApp): string[] =>
  sources.flatMap(({ rendered, reason, why, path }) =>
    rendered === 'full'
      ? []
      : `"${path}" is not rendered in full [${reason ?? rendered}]: ${why ?? 'the change does not reach it'}`,
  );

export function formatManifests(app: ListedApp): string {
  const header = whyIncomplete(app).map((sentence) => `# ${inline(sentence)}\n`);
  const documents = app.objects().map((object) => stringify(object, STYLE));
  return header.join('') + documents.join('---\n');
}

/** Writes DIR/APP.yaml for each app of which something was rendered. Its header names what was not. */
export function writeManifests(apps: readonly ListedApp[], directory: string): void {
  const isRendered = ({ sources }: ListedApp): boolean =>
    sources.some(({ rendered, path }) => (rendered === 'full' || rendered === 'partial') && path !== '');
  try {
    mkdirSync(directory, { recursive: true });
    for (const app of apps.filter(isRendered)) {
      const path = join(directory, `${app.id}.yaml`);
      // A link that a pull request has put there must not be written through.
      rmSync(path, { force: true });
      writeFileSync(path, formatManifests(app), { flag: 'wx' });
    }
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new UsageError(`The rendered manifests could not be written to ${directory} (${code}).`);
  }
}
