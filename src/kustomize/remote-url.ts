// How kustomize splits an entry into a repository, a ref and a path. Its parser was rewritten for 5.0.
import { joinPath } from '../tree/paths.ts';

export type KustomizeMajor = 4 | 5;

export interface GitBase {
  readonly cloneUrl: string;
  /** Empty for the default branch. */
  readonly ref: string;
  readonly path: string;
  readonly submodules: boolean;
}

/** What kustomize would clone for an entry, or undefined if it does not take the entry for a git URL. */
export function parseGitBase(entry: string, major: KustomizeMajor): GitBase | undefined {
  if (entry.startsWith('/')) return undefined;
  return major === 5 ? parseAs5(entry) : parseAs4(entry);
}

/** Whether kustomize tries to download the entry before anything else. Go must be able to parse it as a URL. */
export const isHttpUrl = (entry: string): boolean =>
  /^https?:\/\/(?:[\w.~!$&'()*+,;=:%-]*@)?[^/?#:@\s]*(?::\d*)?(?:[/?#]|$)/i.test(entry);

export const addressOf = (entry: string): string => cut(entry, '?')[0];
/** With its question mark. */
export const queryOf = (entry: string): string => entry.slice(addressOf(entry).length);

function cut(text: string, separator: string): [string, string] {
  const index = text.indexOf(separator);
  return index < 0 ? [text, ''] : [text.slice(0, index), text.slice(index + separator.length)];
}

const isBadPair = (pair: string): boolean => /;|%(?![0-9a-f]{2})/i.test(pair);

function readQuery(pairs: readonly string[]): Pick<GitBase, 'ref' | 'submodules'> {
  const values = new URLSearchParams(`&${pairs.join('&')}`);
  return {
    ref: values.get('ref') || values.get('version') || '',
    submodules: !/^(0|f|F|false|False|FALSE)$/.test(values.get('submodules') ?? ''),
  };
}

const cleanPath = (path: string): string => joinPath('', path.replace(/^\/+/, ''));

function parseAs5(entry: string): GitBase | undefined {
  const [address, query] = cut(entry, '?');
  const [prefix = '', schemeText = '', user = ''] =
    /^(?:git::)?((?:ssh|https?|file):\/\/)?([a-z][a-z0-9-]*@)?/i.exec(address) ?? [];
  const scheme = schemeText.toLowerCase();
  let rest = address.slice(prefix.length);
  const isGitHub = /^github\.com[/:]/i.test(rest);
  if (!scheme && !user && !isGitHub) return undefined;

  let host = scheme + user;
  if (scheme !== 'file://') {
    const end = rest.search(scheme ? /\// : /\/|(?!^):/) + 1 || rest.length;
    if (end === 0) return undefined;
    if (!isGitHub) host += rest.slice(0, end);
    else host = user || scheme === 'ssh://' ? `${user}github.com:` : 'https://github.com/';
    rest = rest.slice(end);
  }
  const [repository, path = ''] = splitRepository(rest) ?? (scheme === 'file://' ? [rest] : splitAfterTwo(rest));
  if (!repository || /^\.\.(\/|$)/.test(cleanPath(path))) return undefined;
  const pairs = query.split('&');
  return { cloneUrl: host + repository, path: cleanPath(path), ...readQuery(pairs.some(isBadPair) ? [] : pairs) };
}

function splitRepository(text: string): [string, string] | undefined {
  if (text.includes('_git/')) {
    const [before, after] = cut(text, '_git/');
    const [name, path] = cut(after, '/');
    return [`${before}_git/${name}`, path];
  }
  if (text.includes('//')) return cut(text, '//');
  const [before, after] = cut(text, '.git');
  return text.includes('.git') ? [`${before}.git`, after] : undefined;
}

function splitAfterTwo(text: string): [string?, string?] {
  const segments = text.split('/');
  return segments.length < 2 ? [] : [segments.slice(0, 2).join('/'), segments.slice(2).join('/')];
}

/** Kustomize 4 reads what follows the repository as a URL of its own, so `//a/b` loses `a` as a host. */
function readTail4(text: string): Omit<GitBase, 'cloneUrl'> {
  const [address, query] = cut(cut(text, '#')[0], '?');
  const pairs = query.split('&').filter((pair) => !isBadPair(pair));
  // In `name:rest`, Go takes `name` for a scheme and finds no path.
  if (/^[a-z][a-z\d+.-]*:(?!\/)/i.test(address)) return { path: '', ...readQuery(pairs) };
  try {
    return { path: decodeURIComponent(address.replace(/^\/\/[^/]*/, '')), ...readQuery(pairs) };
  } catch {
    return { path: text, ...readQuery([]) };
  }
}

function normalizeHost4(host: string): string {
  const lower = host.toLowerCase();
  if (lower.startsWith('git::')) return lower.slice('git::'.length);
  if (!lower.includes('github.com')) return host;
  return /git@|ssh:/.test(lower) ? 'git@github.com:' : 'https://github.com/';
}

function splitHost4(entry: string): [string, string] {
  const prefixes = /^(git::)?(gh:)?(ssh:\/\/)?(https:\/\/)?(http:\/\/)?(git@)?(github\.com:)?(github\.com\/)?/i;
  const prefix = (prefixes.exec(entry)?.[0] ?? '').toLowerCase();
  const rest = entry.slice(prefix.length);
  const slash = rest.indexOf('/') + 1;
  if (prefix === 'git@') {
    const end = slash || rest.indexOf(':') + 1;
    return [prefix + rest.slice(0, end), rest.slice(end)];
  }
  const end = prefix.endsWith('://') ? slash : 0;
  return [normalizeHost4(prefix + rest.slice(0, end)), rest.slice(end)];
}

function parseAs4(entry: string): GitBase | undefined {
  const finish = (host: string, repository: string, suffix: string, tail: Omit<GitBase, 'cloneUrl'>) => {
    if (!host || !repository) return undefined;
    const takesNoSuffix = /dev\.azure\.com|visualstudio\.com|amazonaws\.com/.test(host);
    return { ...tail, cloneUrl: host + repository + (takesNoSuffix ? '' : suffix), path: cleanPath(tail.path) };
  };
  if (entry.includes('_git/')) {
    const [before, after] = cut(entry, '_git/');
    const [name = ''] = after.split(/[/?]/);
    return finish(normalizeHost4(`${before}_git/`), name, '', readTail4(after.slice(name.length)));
  }
  const [host, rest] = splitHost4(entry);
  if (rest.includes('.git')) {
    const [repository, tail] = cut(rest, '.git');
    return finish(host, repository, '.git', readTail4(tail.replace(/^\//, '')));
  }
  const segments = rest.split('/');
  if (segments.length < 2 || segments[0] === '') return undefined;
  if (segments.length > 2)
    return finish(host, segments.slice(0, 2).join('/'), '.git', readTail4(segments.slice(2).join('/')));
  const whole = readTail4(rest);
  return finish(host, whole.path, '.git', { ...whole, path: '' });
}
