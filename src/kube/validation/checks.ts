// The parts from which each kind's validation is put together.

import { didYouMean, nearest } from '../../common/suggest.ts';
import { clip, listOf, someOf } from '../../common/words.ts';
import { isNull } from '../../yaml/node.ts';
import { type Check, type Complaint, ObjectField, type Validation } from './field.ts';

type Checks = Check | readonly Check[];

export function all(checks: Checks): Check {
  if (typeof checks === 'function') return checks;
  return (field) => {
    for (const check of checks) check(field);
  };
}

/** Checks the named fields of a mapping that is there, then the mapping as a whole. */
export function fields(byName: Readonly<Record<string, Checks>>, ...ofWhole: readonly Check[]): Check {
  const named = Object.entries(byName).map(([name, checks]) => [name, all(checks)] as const);
  return (field) => {
    // A null item of a list is decoded as an empty one.
    if (field.node?.kind !== 'map' && !isNull(field.node)) return;
    for (const [name, check] of named) check(field.at(name));
    for (const check of ofWhole) check(field);
  };
}

/** Checks each item of a list. */
export function each(...checks: readonly Check[]): Check {
  const check = all(checks);
  return (field) => {
    if (field.node) for (const item of field.items) check(item);
  };
}

/** Checks each value of a map. */
export function eachEntry(...checks: readonly Check[]): Check {
  const check = all(checks);
  return (field) => {
    if (field.node) for (const entry of field.entries) check(entry);
  };
}

export const missing = (field: ObjectField, complaint?: Partial<Complaint>): void =>
  field.report({ kind: 'missing', message: `${field.name} is ${field.node ? 'empty' : 'missing'}`, ...complaint });

export const required: Check = (field) => {
  if (field.isEmpty) missing(field);
};

export const inQuotes = (text: string): string => `"${clip(text, 80)}"`;

export function notOneOf(field: ObjectField, actual: string, allowed: readonly string[]): void {
  const sameLetters = allowed.find((value) => value.toLowerCase() === actual.toLowerCase());
  const advice = `${didYouMean(sameLetters ?? nearest(actual, allowed))}Use one of ${listOf(allowed, 12)}.`;
  field.report({ message: `${field.name} cannot be ${inQuotes(actual)}`, advice });
}

export const oneOf =
  (...allowed: readonly string[]): Check =>
  (field) => {
    if (field.text !== '' && !allowed.includes(field.text)) notOneOf(field, field.text, allowed);
  };

export const between =
  (least: number, most = Infinity): Check =>
  (field) => {
    const { number } = field;
    if (number === undefined || (number >= least && number <= most)) return;
    const range = most === Infinity ? `at least ${least}` : `from ${least} to ${most}`;
    field.report({ message: `${field.name} must be ${range}, but is ${number}` });
  };

export const notNegative: Check = between(0);

/** For a number that Go cannot tell from an absent one when it is 0. */
export const unlessZero =
  (check: Check): Check =>
  (field) => {
    if (field.number !== 0) check(field);
  };

export interface Format {
  /** What a string of this form is, such as "a valid label value". */
  readonly noun: string;
  readonly advice: string;
  test(text: string): boolean;
}

export const matches =
  ({ noun, advice, test }: Format): Check =>
  (field) => {
    const { text } = field;
    if (text !== '' && !test(text)) field.report({ message: `${field.name} ${inQuotes(text)} is not ${noun}`, advice });
  };

/** For an entry of a map. */
export const keyMatches =
  ({ noun, advice, test }: Format): Check =>
  (field) => {
    const key = String(field.key);
    if (test(key)) return;
    field.report({
      message: `the key ${inQuotes(key)} of ${field.parent?.name} is not ${noun}`,
      advice,
      isInKey: true,
    });
  };

/** No two of the items may agree in a field. Those that lack it are left to `required`. */
export function checkDistinct(
  items: readonly ObjectField[],
  key: string,
  qualifier?: (item: ObjectField) => ObjectField,
): void {
  if (items.length < 2) return;
  const seen = new Map<string, ObjectField>();
  for (const item of items) {
    const field = item.at(key);
    if (field.node?.kind !== 'scalar' || !field.node.value) continue;
    const other = qualifier?.(item);
    if (other?.node && other.node.kind !== 'scalar') continue;
    const identity = `${field.node.value} ${other?.text || 'TCP'}`;
    const first = seen.get(identity)?.node;
    if (!first) seen.set(identity, field);
    else {
      const message = `${item.parent?.name} has the ${key} ${inQuotes(field.node.text)} twice`;
      field.report({ message, related: { at: first, message: 'the first one' }, basis: [first, other?.node] });
    }
  }
}

export const distinct =
  (key: string): Check =>
  (field) =>
    checkDistinct(field.items, key);

/** Of the fields of a mapping that are among `names`, the later ones are at fault. */
export const atMostOne =
  (...names: readonly string[]): Check =>
  (field) => {
    const isSet = (entry: ObjectField): boolean => names.includes(String(entry.key)) && !entry.isEmpty;
    const [first, second] = field.entries.filter(isSet);
    if (!first || !second) return;
    const message = `${field.name} has both ${first.key} and ${second.key}`;
    second.report({ message, advice: 'Keep one of them.', isInKey: true, basis: [first.node] });
  };

export const atLeastOne =
  (...names: readonly string[]): Check =>
  (field) => {
    if (names.some((name) => !field.at(name).isEmpty)) return;
    missing(field, { message: `${field.name} needs one of ${someOf(names, 6)}`, wanted: names });
  };

export const exactlyOne = (...names: readonly string[]): Check => all([atLeastOne(...names), atMostOne(...names)]);

export const forbidden =
  (why: string): Check =>
  (field) => {
    if (!field.isEmpty) field.report({ message: `${field.name} is not allowed ${why}`, advice: 'Remove it.' });
  };

/** Runs a check, and amends whatever it reports. */
function amending(field: ObjectField, check: Check, amend: (complaint: Complaint) => Complaint): void {
  const { release, report } = field.validation;
  const validation: Validation = { release, report: (place, complaint) => report(place, amend(complaint)) };
  check(new ObjectField(field.node, field.key, field.parent, validation));
}

export const uncertain =
  (uncertainty: string, check: Check): Check =>
  (field) =>
    amending(field, check, (complaint) => ({ uncertainty, ...complaint }));

/**
 * Checks a mapping by the string in one of its fields. The case `''` is for an absent one. What that case finds
 * counts as missing, since the live object may have another value.
 */
export function depending(key: string, cases: Readonly<Record<string, Check>>): Check {
  const byValue = new Map(Object.entries(cases));
  return (field) => {
    const { node, text } = field.at(key);
    const check = byValue.get(text);
    if (!check) return;
    amending(field, check, (complaint) => ({
      ...complaint,
      kind: node ? complaint.kind : 'missing',
      basis: [node, ...(complaint.basis ?? [])],
    }));
  };
}

/** For what only the releases from `first` to `last` refuse. With no known release it is not certain. */
export function inReleases(first: number, last: number, check: Check): Check {
  const which = last === Infinity ? `from 1.${first}` : `up to 1.${last}`;
  const whenUnknown = uncertain(`Only Kubernetes ${which} refuses it; --kube-version says which one you run.`, check);
  return (field) => {
    const { release } = field.validation;
    if (release === undefined) whenUnknown(field);
    else if (release >= first && release <= last) check(field);
  };
}

/** For what only old releases refuse, and is not worth a word unless the cluster is known to run one. */
export const upToRelease =
  (last: number, check: Check): Check =>
  (field) => {
    if ((field.validation.release ?? Infinity) <= last) check(field);
  };

/** For what only long outdated releases let pass. It is certain unless the cluster is known to run one. */
export const fromRelease =
  (first: number, check: Check): Check =>
  (field) => {
    if ((field.validation.release ?? first) >= first) check(field);
  };
