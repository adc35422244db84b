import { lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import { LIMITS, MEGABYTE } from '../common/limits.ts';
import { UsageError } from '../common/usage-error.ts';
import { decodeText } from '../yaml/decode.ts';
import { type Config, DEFAULT_CONFIG, parseConfig } from './config.ts';

const DEFAULT_NAMES = ['.gitops-lint.yaml', '.gitops-lint.yml'];

/** Where the config file is looked for, in this order. */
export const defaultPaths = (scope: string): string[] =>
  [scope, ''].flatMap((folder) => DEFAULT_NAMES.map((name) => posix.join(folder, name)));

/** `root.scope` is the folder to report on, relative to `root.directory`. `configFile` is relative to the process. */
export function loadConfig(
  root: { directory: string; scope: string },
  configFile: string | undefined,
  ruleIds: readonly string[],
): Config {
  const candidates = defaultPaths(root.scope).map((path) => resolve(root.directory, path));
  const file = configFile === undefined ? candidates.find(exists) : resolve(configFile);
  if (file === undefined) return DEFAULT_CONFIG;

  let path = below(root.directory, file) ?? configFile ?? file;
  try {
    const realRoot = realpathSync(root.directory);
    const inTree = below(root.directory, file) ?? below(realRoot, join(realpathSync(dirname(file)), basename(file)));
    path = inTree ?? path;
    // A pull request can turn any file of the tree into a link, and a message about a bad config quotes the file.
    if (inTree !== undefined) {
      const target = below(realRoot, realpathSync(file));
      if (target === undefined || /(?:^|\/)\.git(?:\/|$)/i.test(target)) {
        throw new UsageError(`${path}: the config file is a link out of the tree.`);
      }
    }
    const stats = statSync(file);
    if (stats.isDirectory()) throw new UsageError(`${path}: the config file is a folder.`);
    if (stats.size > LIMITS.documentBytes) {
      throw new UsageError(`${path}: the config file is larger than ${LIMITS.documentBytes / MEGABYTE} MB.`);
    }
    return parseConfig({ path, origin: { kind: 'checkout' }, text: decodeText(readFileSync(file)).text }, ruleIds);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (!code) throw error;
    throw new UsageError(
      `${path}: the config file ${code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`}.`,
    );
  }
}

/** A link that leads nowhere exists too: taking the defaults in its place would hide the mistake. */
function exists(file: string): boolean {
  try {
    return Boolean(lstatSync(file));
  } catch {
    return false;
  }
}

/** The path from a folder down to a file, with `/`, if the file is in it. */
function below(folder: string, file: string): string | undefined {
  const path = relative(folder, file);
  return isAbsolute(path) || path.split(sep)[0] === '..' ? undefined : path.replaceAll(sep, '/');
}
