// Tells a renamed or moved repository, which its server still serves under the former name, from a fork of it.

import { unique } from '../../common/collections.ts';
import { repoKey } from '../repo-url.ts';
import type { Advertisement } from './advertisement.ts';

/** A fork copies branches and tags, but not the refs that the server keeps for pull requests. */
const REVIEW_REF = /^refs\/(?:pull|pull-requests|merge-requests)\//;
/** Not all, since a busy repository changes between two listings. */
const MIN_AGREEMENT = 0.9;

function mostlyAgree(a: Advertisement, b: Advertisement, counts: (ref: string) => boolean): boolean {
  const names = unique([...a.refs.commits.keys(), ...b.refs.commits.keys()]).filter(counts);
  const equal = names.filter((name) => a.refs.commits.get(name) === b.refs.commits.get(name));
  return names.length > 0 && equal.length >= names.length * MIN_AGREEMENT;
}

export function isSameRepository(a: Advertisement, b: Advertisement): boolean {
  // The addresses are those that answered, after any redirect.
  if (repoKey(a.address.url) === repoKey(b.address.url)) return true;
  return mostlyAgree(a, b, (ref) => REVIEW_REF.test(ref)) && mostlyAgree(a, b, () => true);
}
