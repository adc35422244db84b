// Validators that the CLI, the Action and the config file share. `name` opens the message: a flag, an input or a line.
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { meantUrl, slipIn } from '../argocd/source/repo-url.ts';
import { isSupported, parseArgoVersion } from '../argocd/version.ts';
import { maskCredentials } from '../common/mask.ts';
import { inline } from '../common/printable.ts';
import { didYouMean, nearest } from '../common/suggest.ts';
import { REASONS, type Reason } from '../common/unverified.ts';
import { UsageError } from '../common/usage-error.ts';
import { clip } from '../common/words.ts';
import { repoKey } from '../tree/repo-url.ts';

/** A user's value as a message shows it. */
export const quoteValue = (value: string): string => `"${inline(clip(maskCredentials(value), 200))}"`;

/** The choice that a value is a misspelling or the beginning of. */
export const likeliest = (value: string, choices: readonly string[]): string | undefined =>
  nearest(value, choices) ?? choices.find((choice) => value.length > 1 && choice.startsWith(value.toLowerCase()));

export function parseChoice<T extends string>(value: string, choices: readonly T[], name: string): T {
  const choice = choices.find((candidate) => candidate === value);
  if (choice !== undefined) return choice;
  const guess = didYouMean(likeliest(value, choices));
  throw new UsageError(`${name}: ${quoteValue(value)} is not valid. ${guess}Use one of: ${choices.join(', ')}.`);
}

export const parseFailOn = (value: string, name: string): Gate['failOn'] =>
  parseChoice(value, ['error', 'warning', 'never'], name);

/** One value or several, each of which may hold more, separated by commas or white space. */
type List = string | readonly string[];

const words = (list: List): string[] =>
  [list]
    .flat()
    .flatMap((value) => value.split(/[\s,]+/))
    .filter(Boolean);

export function parseFailOnUnverified(list: List, name: string): Gate['failOnUnverified'][number][] {
  const reasons = Object.keys(REASONS) as Reason[];
  const chosen = words(list).map((word) => parseChoice(word, ['all' as const, 'new' as const, ...reasons], name));
  const named = reasons.filter((reason) => chosen.includes(reason) || chosen.includes('all'));
  return chosen.includes('new') ? ['new', ...named] : named;
}

export function parseArgocdVersion(value: string, name: string): string {
  const version = parseArgoVersion(value);
  if (!version)
    throw new UsageError(`${name}: ${quoteValue(value)} is not a version. Write X.Y or X.Y.Z, such as 3.1.`);
  if (!isSupported(version))
    throw new UsageError(`${name}: ${quoteValue(value)} is too old. Argo CD 2.2 is the oldest that is supported.`);
  return value;
}

/** As X.Y.Z, without a provider's suffix, which is how Argo CD hands it to Helm. */
export function parseKubeVersion(value: string, name: string): string {
  const [, minor, patch = '0'] = /^v?1\.([1-9]\d?)(?:\.(\d+))?(?:[-+][\w.+-]*)?$/.exec(value.trim()) ?? [];
  if (minor === undefined)
    throw new UsageError(`${name}: ${quoteValue(value)} is not a version of Kubernetes. Write X.Y, such as 1.34.`);
  // YAML reads an unquoted 1.30 as 1.3.
  if (minor.length === 1)
    throw new UsageError(`${name}: ${quoteValue(value)} is too old. If you mean 1.${minor}0, put it in quotes.`);
  return `1.${minor}.${patch}`;
}

const HOST = /^(?:\w[\w.-]*|\[[\da-f:]+\])(?::\d{1,5})?$/i;

export const parseHosts = (list: List, name: string): string[] =>
  words(list).map((host) => {
    if (HOST.test(host)) return host.toLowerCase();
    const inUrl = /^(?:[a-z+]+:\/\/)?(?:[^/]*@)?(\w[\w.-]*)(?:[:/]|$)/i.exec(maskCredentials(host))?.[1];
    throw new UsageError(
      `${name}: ${quoteValue(host)} is not a host name. ${didYouMean(inUrl)}Write HOST or HOST:PORT.`,
    );
  });

/** `*.example.com` stands for every host below that name. */
export function parseChartHosts(list: List, name: string): string[] {
  const hosts = words(list);
  if (hosts.length === 0) throw new UsageError(`${name}: name at least one host, or write "none".`);
  if (hosts.length === 1 && hosts[0] === 'none') return [];
  return hosts.flatMap((host) =>
    host.startsWith('*.') ? parseHosts(host.slice(2), name).map((rest) => `*.${rest}`) : parseHosts(host, name),
  );
}

export function checkRepoUrl(url: string, name: string): string {
  // Apps may work with this spelling, so it is the one that a user copies.
  const sound = slipIn(url)?.worksIfRegistered ? meantUrl(url) : url;
  // The key is HOST/PATH.
  if (/\/./.test(repoKey(sound) ?? '')) return sound;
  const guess = didYouMean(/^\w[\w-]*\.[\w.-]+\/[\w./-]+$/.test(url) ? `https://${url}` : undefined);
  throw new UsageError(
    `${name}: ${quoteValue(url)} is not a repository URL. ${guess}Write https://HOST/PATH, ssh://HOST/PATH or git@HOST:PATH.`,
  );
}

export const checkRepoUrls = (list: List, name: string): string[] => words(list).map((url) => checkRepoUrl(url, name));

/** One `URL=DIR` a value or a line, as a folder's name may hold spaces and commas. `DIR` is relative to `cwd`. */
export function parseMapRepos(list: List, name: string, cwd = '.'): { url: string; directory: string }[] {
  const entries = [list].flat().flatMap((value) => value.split('\n').map((line) => line.trim()));
  return entries.filter(Boolean).map((entry) => {
    // A password may hold "=", so the separator is the first one after the credentials.
    const [, url, written] = /^((?:[a-z]+:\/\/[^/]*@)?[^=]+)=(.+)$/i.exec(entry) ?? [];
    if (!url || !written) throw new UsageError(`${name}: ${quoteValue(entry)} is not of the form URL=DIR.`);
    // A shell does not expand "~" in the middle of a word.
    const expanded = written.trim().replace(/^~(?=\/|$)/, () => homedir());
    const directory = resolve(cwd, expanded);
    return { url: checkRepoUrl(url.trim(), name), directory: parseDirectory(directory, name) };
  });
}

export function parseDirectory(path: string, name: string): string {
  try {
    if (statSync(path).isDirectory()) return path;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(
      `${name}: ${quoteValue(path)} ${code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`}.`,
    );
  }
  throw new UsageError(`${name}: ${quoteValue(path)} is not a folder.`);
}

/** A branch by its short name. git's own rules apply, so the name can never be taken for an option. */
export function parseBranch(value: string, name: string): string {
  const branch = value.replace(/^(?:refs\/heads\/|(?:refs\/)?remotes\/[^/]+\/|origin\/)/, '');
  if (/^$|^HEAD$|^[-/.]|[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/[/.]|(?:\.lock|[/.])$/u.test(branch)) {
    throw new UsageError(`${name}: ${quoteValue(value)} is not a branch name.`);
  }
  return branch;
}

/** What fails a run. The two settings are independent: `never` speaks only of findings. */
export interface Gate {
  readonly failOn: 'error' | 'warning' | 'never';
  /** `new` is any item that a change adds. */
  readonly failOnUnverified: readonly (Reason | 'new')[];
}
