// What an AppProject permits, with Argo CD's own glob and negation rules.

import { unique } from '../common/collections.ts';
import { normalizeGitUrl } from '../golang/git-url.ts';
import { compileGlob } from '../golang/glob.ts';
import { PatternIndex } from '../golang/glob-index.ts';
import { compileRegexp } from '../golang/regexp.ts';
import { hasFeature, type Version } from './version.ts';

/** `denied` is by an explicit `!` rule, which nothing in the cluster can lift. */
export type Permission =
  { readonly verdict: 'permitted' | 'unlisted' } | { readonly verdict: 'denied'; readonly index: number };

export const isPermitted = ({ verdict }: Permission): boolean => verdict === 'permitted';

const isDeny = (pattern: string): boolean => pattern.startsWith('!');

function matches(pattern: string, value: string, dialect: 'gobwas' | 'gobwas-slash', negates: boolean): boolean {
  if (negates && isDeny(pattern)) return !compileGlob(pattern.slice(1), dialect)(value);
  return pattern === '*' || compileGlob(pattern, dialect)(value);
}

/** A project's `sourceRepos` (IsSourcePermitted). It may list thousands, so a URL is tried only on those that may fit. */
export class SourceRepos {
  private readonly normalized: readonly string[];
  private readonly positions: PatternIndex<number>;
  private readonly hasDenial: boolean;

  constructor(patterns: readonly string[]) {
    this.normalized = patterns.map((one) => (isDeny(one) ? `!${normalizeGitUrl(one.slice(1))}` : normalizeGitUrl(one)));
    this.positions = new PatternIndex(patterns.keys(), (index) => this.patternAt(index).replace(/^!/, ''));
    this.hasDenial = patterns.some(isDeny);
  }

  permits(url: string, version: Version): Permission {
    const negates = hasFeature(version, 'sourceDenyRules');
    const wanted = normalizeGitUrl(url);
    const isHit = (index: number): boolean => matches(this.patternAt(index), wanted, 'gobwas-slash', negates);
    const candidates = this.positions.mayMatch(wanted).flat();
    const denials = candidates.filter((index) => negates && isDeny(this.patternAt(index)) && !isHit(index));
    const [index] = denials.sort((a, b) => a - b);
    if (index !== undefined) return { verdict: 'denied', index };
    // A `!` rule permits all that it does not deny.
    return { verdict: (negates && this.hasDenial) || candidates.some(isHit) ? 'permitted' : 'unlisted' };
  }

  private patternAt(index: number): string {
    return this.normalized[index] ?? '';
  }
}

export interface Destination {
  readonly server: string;
  readonly name: string;
  readonly namespace: string;
}

const SIDES = ['server', 'name', 'namespace'] as const;

type Side = (typeof SIDES)[number];

const forEachSide = <T>(make: (side: Side) => T): Record<Side, T> => ({
  server: make('server'),
  name: make('name'),
  namespace: make('namespace'),
});

const sizeOf = (groups: readonly (readonly unknown[])[]): number => groups.reduce((sum, { length }) => sum + length, 0);

/** A project's `destinations` (isDestinationMatched), which are tried in the same way. */
export class Destinations {
  /** The positions of the entries, by what they may permit. A `!` pattern may permit anything. */
  private readonly permitting: Readonly<Record<Side, PatternIndex<number>>>;
  /** The positions of the entries that have a `!` on a side, and the same by what follows it. */
  private readonly negated: Readonly<Record<Side, readonly number[]>>;
  private readonly denying: Readonly<Record<Side, PatternIndex<number>>>;
  /** The patterns on each side of the entries that have a `!` on any. */
  private readonly besideNegation: Readonly<Record<Side, readonly string[]>>;
  /** The sides on which a pattern is too intricate to make a sample for. */
  private readonly intricate: ReadonlySet<string>;

  constructor(readonly entries: readonly Destination[]) {
    const positions = [...entries.keys()];
    this.permitting = forEachSide(
      (side) => new PatternIndex(positions, (index) => (isDeny(this.at(index)[side]) ? '*' : this.at(index)[side])),
    );
    this.negated = forEachSide((side) => positions.filter((index) => isDeny(this.at(index)[side])));
    this.denying = forEachSide(
      (side) => new PatternIndex(this.negated[side], (index) => this.at(index)[side].slice(1)),
    );
    const withNegation = entries.filter((entry) => SIDES.some((side) => isDeny(entry[side])));
    this.besideNegation = forEachSide((side) => unique(withNegation.map((entry) => entry[side])));
    this.intricate = new Set(SIDES.filter((side) => entries.some((entry) => /[[{\\]/.test(entry[side]))));
  }

  permits(destination: Destination, version: Version): Permission {
    const verdictAt = (index: number): Permission['verdict'] => verdictOf(this.at(index), destination, version);
    const denial = this.mayDeny(destination).find((index) => verdictAt(index) === 'denied');
    if (denial !== undefined) return { verdict: 'denied', index: denial };

    const sides = (['server', 'name'] as const).filter((side) => destination[side] !== '');
    const byCluster = sides.flatMap((side) => this.permitting[side].mayMatch(destination[side]));
    const byNamespace = this.permitting.namespace.mayMatch(destination.namespace);
    const candidates = sizeOf(byCluster) < sizeOf(byNamespace) ? byCluster : byNamespace;
    const isListed = candidates.some((group) => group.some((index) => verdictAt(index) === 'permitted'));
    return { verdict: isListed ? 'permitted' : 'unlisted' };
  }

  /**
   * For a cluster whose name or server is not known: the answers for a value that only `*` matches, and for one that
   * each pattern does, until two of them disagree. Undefined if no such values can be made.
   */
  permitsEach(side: 'server' | 'name', destination: Destination, version: Version): Permission[] | undefined {
    if (this.intricate.has(side)) return undefined;
    const answerFor = (pattern: string): Permission =>
      this.permits({ ...destination, [side]: pattern.replace(/^!/, '').replace(/[*?]/g, '~') }, version);
    const first = answerFor('*');
    const answers = [first];
    // Once any cluster is permitted, only a `!` rule can say otherwise.
    const listing = isPermitted(first) ? [] : this.permitting.namespace.mayMatch(destination.namespace);
    for (const pattern of this.patternsToSample(side, listing)) {
      if (pattern === '') continue;
      const answer = answerFor(pattern);
      answers.push(answer);
      if (isPermitted(answer) !== isPermitted(first)) break;
    }
    return answers;
  }

  private *patternsToSample(side: Side, listing: readonly (readonly number[])[]): Generator<string> {
    yield* this.besideNegation[side];
    for (const group of listing) for (const index of group) yield this.at(index)[side];
  }

  /** In their own order. A `!` denies what its pattern matches, and a cluster that has no value on that side. */
  private mayDeny(destination: Destination): number[] {
    const positions = SIDES.flatMap((side) => {
      const isAbsent = side !== 'namespace' && destination[side] === '';
      return isAbsent ? this.negated[side] : this.denying[side].mayMatch(destination[side]).flat();
    });
    return positions.sort((a, b) => a - b);
  }

  private at(index: number): Destination {
    return this.entries[index] as Destination;
  }
}

function verdictOf(entry: Destination, destination: Destination, version: Version): Permission['verdict'] {
  const negates = hasFeature(version, 'destinationDenyRules');
  const fits = (side: 'server' | 'name'): boolean =>
    destination[side] !== '' && matches(entry[side], destination[side], 'gobwas', negates);
  const [server, name] = [fits('server'), fits('name')];
  const namespace = matches(entry.namespace, destination.namespace, 'gobwas', negates);
  if ((server || name) && namespace) return 'permitted';
  const isScoped = hasFeature(version, 'scopedDenyRules');
  const isDenied =
    (!name && isDeny(entry.name)) ||
    (!server && isDeny(entry.server) && (namespace || !isScoped)) ||
    (!namespace && isDeny(entry.namespace) && (server || !isScoped));
  return negates && isDenied ? 'denied' : 'unlisted';
}

/** For `sourceNamespaces` and `application.namespaces`: a glob, or a regular expression between slashes. */
export const listsNamespace = (patterns: readonly string[], namespace: string): boolean =>
  patterns.some((pattern) =>
    /^\/.*\/$/.test(pattern)
      ? (compileRegexp(pattern.slice(1, -1))?.test(namespace) ?? true)
      : compileGlob(pattern, 'gobwas')(namespace),
  );
