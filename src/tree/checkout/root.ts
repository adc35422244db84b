import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { maskCredentials } from '../../common/mask.ts';
import type { LintOptions } from '../../common/options.ts';
import { UsageError } from '../../common/usage-error.ts';
import { Git, type GitCall, type GitResult, lines, type Setting } from '../git/git.ts';

/** Where a local repository keeps its data. It is only ever read. */
export interface Location {
  readonly call: GitCall;
  readonly gitDirectory: string;
  readonly objects: string;
  readonly index: string;
  /** The file that lists the commits whose parents a shallow clone lacks. */
  readonly shallow: string;
  readonly hash: string;
}

export interface CheckoutRoot {
  /** The repository's root, or the folder itself when it is in no repository. Absolute. */
  readonly directory: string;
  /** The folder to report on, relative to `directory`. */
  readonly scope: string;
  readonly location?: Location;
}

const LOCATE = [
  'rev-parse',
  '--absolute-git-dir',
  ...['objects', 'index', 'shallow'].flatMap((name) => ['--git-path', name]),
  '--show-object-format',
  '--show-prefix',
];

function realFolder(path: string): string {
  let real: string;
  try {
    real = realpathSync.native(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const absent = code === 'ENOENT' || code === 'ENOTDIR';
    throw new UsageError(`The folder "${path}" ${absent ? 'does not exist' : `cannot be read (${code})`}.`);
  }
  if (!statSync(real).isDirectory()) throw new UsageError(`"${path}" is not a folder.`);
  return real;
}

function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))];
}

/** `safe.directory` must name a repository's root exactly, and that may be anywhere between the two folders. */
function trust(folder: string, safeDirectory: string | undefined): Setting[] {
  if (safeDirectory === undefined || !existsSync(safeDirectory)) return [];
  const safe = realpathSync.native(safeDirectory);
  return ancestors(folder)
    .filter((path) => path === safe || path.startsWith(safe + sep))
    .map((path) => ['safe.directory', path.replaceAll(sep, '/')]);
}

function locationOf(result: GitResult, call: GitCall): Location {
  const [gitDirectory = '', objects = '', index = '', shallow = '', hash = ''] = lines(result);
  const absolute = (path: string) => resolve(call.cwd, path);
  return { call, gitDirectory, objects: absolute(objects), index: absolute(index), shallow: absolute(shallow), hash };
}

/** Why git cannot work in a repository, for the user. */
export function gitFailure(folder: string, { stderr, timedOut, notOnPath }: GitResult): UsageError {
  if (notOnPath) return new UsageError(`"${folder}" is in a git repository, but git is not on PATH.`);
  const cause = timedOut ? 'it did not finish in time' : maskCredentials(stderr.trim().replace(/\s+/g, ' '));
  return new UsageError(`Git cannot read "${folder}": ${cause}`);
}

export async function findRoot(options: LintOptions): Promise<CheckoutRoot> {
  const folder = realFolder(options.directory);
  // A committed folder can pose as a bare repository, with a configuration of its own.
  const config: Setting[] = [['safe.bareRepository', 'explicit'], ...trust(folder, options.safeDirectory)];
  const result = await new Git(options.env).run([...LOCATE, '--show-toplevel'], { cwd: folder, config });
  if (result.ok) {
    const [prefix = '', top = ''] = lines(result).slice(-2);
    const directory = resolve(top);
    const location = { ...locationOf(result, { cwd: folder }), call: { cwd: directory, config } };
    return { directory, scope: prefix.replace(/\/$/, ''), location };
  }
  const isPlain = result.notOnPath
    ? !ancestors(folder).some((path) => existsSync(join(path, '.git')))
    : result.stderr.includes('not a git repository (or any');
  if (isPlain) return { directory: folder, scope: '' };
  throw gitFailure(options.directory, result);
}

/** The clone, bare or not, whose root is this folder. */
export async function locateClone(git: Git, path: string, options: LintOptions): Promise<Location | undefined> {
  const cwd = realFolder(path);
  const call = { cwd, config: trust(cwd, options.safeDirectory) };
  const result = await git.run(LOCATE, call);
  if (result.stderr.includes('dubious ownership')) throw gitFailure(path, result);
  const prefix = lines(result)[5];
  return result.ok && !prefix ? locationOf(result, call) : undefined;
}
