import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { assertDistIsCurrent } from '../support/dist.ts';
import { ROOT } from '../support/root.ts';
import { git } from '../support/world.ts';

/** This project as it stands on disk, committed to `main` of a new repository with no remote. */
export function commitProject(world) {
  assertDistIsCurrent();
  const directory = world.folder();
  const list = ['-c', 'safe.directory=*', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  for (const file of git(ROOT, list).split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(directory, file));
  }
  git(directory, ['init', '--quiet', '--template=', '--initial-branch=main']);
  git(directory, ['add', '--all']);
  git(directory, ['commit', '--quiet', '--message=Project']);
  return directory;
}
