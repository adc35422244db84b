// Versions and ranges as github.com/Masterminds/semver 3.4 reads them, which is not as npm does.
import { byText } from '../common/memo.ts';

interface Version {
  readonly major: bigint;
  readonly minor: bigint;
  readonly patch: bigint;
  readonly prerelease: readonly string[];
}

interface Comparator {
  readonly operator: string;
  /** With zeros from `wildcard` on. */
  readonly bound: Version;
  /** The first part that is `x`, `*` or left out. */
  readonly wildcard: 'major' | 'minor' | 'patch' | undefined;
}

/** Longer text is taken as no range, which bounds the search for a hyphen range. */
export const LONGEST_CONSTRAINT = 512;

const UINT64_MAX = 2n ** 64n - 1n;
const IDENTIFIERS = String.raw`[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*`;
const SUFFIX = String.raw`(?:-(${IDENTIFIERS}))?(?:\+${IDENTIFIERS})?`;
const VERSION = new RegExp(String.raw`^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?${SUFFIX}$`);
// The library's pattern lets a stray `|` into a part.
const PART = '([0-9xX*|]+)';
const PARTIAL = String.raw`v?${PART}(?:\.${PART})?(?:\.${PART})?${SUFFIX}`;
const BOUND = new RegExp(`^${PARTIAL}$`);
const HYPHEN_RANGE = new RegExp(String.raw`\s*(?<low>${PARTIAL})\s+-\s+(?<high>${PARTIAL})\s*`, 'g');
const COMPARATOR = /(!=|>=|=>|<=|=<|~>|[=<>~^])? ?([^ ,]+)(?:$| ?, ?(?=.)| )/y;

/** Whether the text is one version, such as `1.2.3`, `v1` or `1.2`. */
export function isVersion(text: string): boolean {
  return parseVersion(text) !== undefined;
}

/** Whether the text parses as a range. A plain version does too, so test `isVersion` first as Argo CD does. */
export function isConstraint(text: string): boolean {
  return parseConstraint(text) !== undefined;
}

/** Undefined when either does not parse. */
export function satisfies(version: string, constraint: string): boolean | undefined {
  const parsed = parseVersion(version);
  const alternatives = parseConstraint(constraint);
  return parsed && alternatives && admits(alternatives, parsed);
}

/** The highest tag in the range, and the first of several that are equal. Tags that are no versions are skipped. */
export function maxSatisfying(tags: readonly string[], constraint: string): string | undefined {
  const alternatives = parseConstraint(constraint) ?? [];
  let best: { tag: string; version: Version } | undefined;
  for (const tag of tags) {
    const version = parseVersion(tag);
    if (version && admits(alternatives, version) && (!best || compare(version, best.version) > 0)) {
      best = { tag, version };
    }
  }
  return best?.tag;
}

function parseVersion(text: string): Version | undefined {
  const match = VERSION.exec(text);
  return match ? toVersion(match.slice(1, 4), match[4]) : undefined;
}

function toVersion(parts: readonly (string | undefined)[], suffix: string | undefined): Version | undefined {
  const [major, minor, patch] = [0, 1, 2].map((index) => toUint64(parts[index] ?? '0'));
  const prerelease = suffix?.split('.') ?? [];
  if (major === undefined || minor === undefined || patch === undefined) return undefined;
  return prerelease.some((part) => /^0\d+$/.test(part)) ? undefined : { major, minor, patch, prerelease };
}

function toUint64(text: string): bigint | undefined {
  const digits = text.replace(/^0+(?=.)/, '');
  return /^\d{1,20}$/.test(digits) && BigInt(digits) <= UINT64_MAX ? BigInt(digits) : undefined;
}

const parseConstraint = byText((text): Comparator[][] | undefined => {
  if (text.length > LONGEST_CONSTRAINT) return undefined;
  // The library swallows the space before a hyphen range, so one cannot follow another comparator without a comma.
  const rewritten = text.replace(HYPHEN_RANGE, '>=$<low>, <=$<high> ');
  const alternatives = rewritten.split('||').map(parseComparators);
  return alternatives.every((comparators) => comparators !== undefined) ? alternatives : undefined;
});

function parseComparators(written: string): Comparator[] | undefined {
  const text = written.replace(/[\t\n\f\r ]+/g, ' ').replace(/^ | $/g, '');
  const comparators: Comparator[] = [];
  COMPARATOR.lastIndex = 0;
  do {
    const [, operator = '=', bound = ''] = COMPARATOR.exec(text) ?? [];
    const match = BOUND.exec(bound);
    if (!match) return undefined;
    const parts = match.slice(1, 4);
    const open = parts.findIndex((part) => part === undefined || /^[xX*]$/.test(part));
    const version = toVersion(open < 0 ? parts : parts.slice(0, open), match[4]);
    if (!version) return undefined;
    comparators.push({ operator, bound: version, wildcard: (['major', 'minor', 'patch'] as const)[open] });
  } while (COMPARATOR.lastIndex < text.length);
  return comparators;
}

function admits(alternatives: readonly Comparator[][], version: Version): boolean {
  return alternatives.some(
    (comparators) =>
      (version.prerelease.length === 0 || comparators.some(({ bound }) => bound.prerelease.length > 0)) &&
      comparators.every((comparator) => holds(comparator, version)),
  );
}

function holds({ operator, bound, wildcard }: Comparator, version: Version): boolean {
  const order = compare(version, bound);
  const sameMajor = version.major === bound.major;
  const sameSeries = sameMajor && (wildcard === 'minor' || version.minor === bound.minor);
  const partial = wildcard === 'minor' || wildcard === 'patch';
  switch (operator) {
    case '<':
      return order < 0;
    case '>=':
    case '=>':
      return order >= 0;
    case '>':
      return order > 0 && !(partial && sameSeries);
    case '<=':
    case '=<':
      return order <= 0 || (wildcard !== undefined && sameSeries);
    case '!=':
      if (!partial) return order !== 0;
      return !sameSeries || (wildcard === 'patch' && comparePrereleases(version.prerelease, bound.prerelease) !== 0);
    case '^':
      if (order < 0 || !sameMajor) return false;
      return bound.major > 0n || (sameSeries && (partial || bound.minor > 0n || version.patch === bound.patch));
    default:
      if (operator === '=' && wildcard === undefined) return order === 0;
      // `~0.0.0` means the same as `*`.
      return order >= 0 && (sameSeries || (!partial && bound.major + bound.minor + bound.patch === 0n));
  }
}

function compare(a: Version, b: Version): number {
  return (
    Number(a.major - b.major || a.minor - b.minor || a.patch - b.patch) ||
    comparePrereleases(a.prerelease, b.prerelease)
  );
}

function comparePrereleases(a: readonly string[], b: readonly string[]): number {
  if (a.length === 0 || b.length === 0) return b.length - a.length;
  for (const [index, left] of a.entries()) {
    const right = b[index];
    if (right === undefined) break;
    if (left === right) continue;
    const [leftNumber, rightNumber] = [toUint64(left), toUint64(right)];
    if (leftNumber === undefined) return rightNumber !== undefined || left > right ? 1 : -1;
    return rightNumber !== undefined && leftNumber > rightNumber ? 1 : -1;
  }
  return a.length - b.length;
}
