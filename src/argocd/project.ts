// What an AppProject permits, with Argo CD's own glob and negation rules.
import { normalizeGitUrl } from '../golang/git-url.ts';
import { compileGlob } from '../golang/glob.ts';
import { compileRegexp } from '../golang/regexp.ts';
import { hasFeature, type Version } from './version.ts';

/** `denied` is by an explicit `!` rule, which nothing in the cluster can lift. */
export type Permission =
  { readonly verdict: 'permitted' | 'unlisted' } | { readonly verdict: 'denied'; readonly index: number };

const isDeny = (pattern: string): boolean => pattern.startsWith('!');

function matches(pattern: string, value: string, dialect: 'gobwas' | 'gobwas-slash', negates: boolean): boolean {
  if (negates && isDeny(pattern)) return !compileGlob(pattern.slice(1), dialect)(value);
  return pattern === '*' || compileGlob(pattern, dialect)(value);
}

export function permitsSource(patterns: readonly string[], url: string, version: Version): Permission {
  const negates = hasFeature(version, 'sourceDenyRules');
  const normalized = normalizeGitUrl(url);
  const hits = patterns.map((pattern) =>
    matches(
      isDeny(pattern) ? `!${normalizeGitUrl(pattern.slice(1))}` : normalizeGitUrl(pattern),
      normalized,
      'gobwas-slash',
      negates,
    ),
  );
  const index = patterns.findIndex((pattern, at) => negates && isDeny(pattern) && !hits[at]);
  return index >= 0 ? { verdict: 'denied', index } : { verdict: hits.includes(true) ? 'permitted' : 'unlisted' };
}

export interface Destination {
  readonly server: string;
  readonly name: string;
  readonly namespace: string;
}

/**
 * For a cluster's name or server that is not known: a value that each pattern matches, and one that only `*` does.
 * Undefined if a pattern is too intricate to make one for.
 */
export function samplesOf(patterns: readonly string[]): string[] | undefined {
  const globs = patterns.filter(Boolean).map((pattern) => pattern.replace(/^!/, ''));
  if (globs.some((glob) => /[[{\\]/.test(glob))) return undefined;
  return [...globs.map((glob) => glob.replace(/[*?]/g, '~')), '~'];
}

export function permitsDestination(
  entries: readonly Destination[],
  destination: Destination,
  version: Version,
): Permission {
  const negates = hasFeature(version, 'destinationDenyRules');
  let isListed = false;
  for (const [index, entry] of entries.entries()) {
    const fits = (side: 'server' | 'name'): boolean =>
      destination[side] !== '' && matches(entry[side], destination[side], 'gobwas', negates);
    const [server, name] = [fits('server'), fits('name')];
    const namespace = matches(entry.namespace, destination.namespace, 'gobwas', negates);
    if ((server || name) && namespace) {
      isListed = true;
      continue;
    }
    const isScoped = hasFeature(version, 'scopedDenyRules');
    const isDenied =
      (!name && isDeny(entry.name)) ||
      (!server && isDeny(entry.server) && (namespace || !isScoped)) ||
      (!namespace && isDeny(entry.namespace) && (server || !isScoped));
    if (negates && isDenied) return { verdict: 'denied', index };
  }
  return { verdict: isListed ? 'permitted' : 'unlisted' };
}

/** For `sourceNamespaces` and `application.namespaces`: a glob, or a regular expression between slashes. */
export const listsNamespace = (patterns: readonly string[], namespace: string): boolean =>
  patterns.some((pattern) =>
    /^\/.*\/$/.test(pattern)
      ? (compileRegexp(pattern.slice(1, -1))?.test(namespace) ?? true)
      : compileGlob(pattern, 'gobwas')(namespace),
  );
