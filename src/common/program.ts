// Finds git, helm and jsonnet. Given a bare name, Windows looks in the current folder first, and so does any system
// whose PATH has an empty or relative entry. That folder may be the checkout, where a pull request can commit a program.

import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { unquote } from './words.ts';

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function absoluteFolders(env: NodeJS.ProcessEnv): string[] {
  const entries = (env.PATH ?? env.Path ?? '').split(delimiter);
  return entries.map(unquote).filter((folder) => isAbsolute(folder));
}

/** The PATH to give a program, which may be a script that starts others by name. */
export const absolutePath = (env: NodeJS.ProcessEnv): string => absoluteFolders(env).join(delimiter);

/** The absolute path of a program, from the absolute entries of PATH alone. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return absoluteFolders(env)
    .map((folder) => join(folder, file))
    .find(isExecutable);
}
