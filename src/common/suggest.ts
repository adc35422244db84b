import { distance } from 'fastest-levenshtein';

const MOST_EDITS = 5;
const WORD_EDGE = /(?=[-_./ ])|(?<=[-_./ ])/;

/** What is left of two names without the words that both start or end with. */
function differingParts(first: string, second: string): [string, string] {
  const [a, b] = [first.split(WORD_EDGE), second.split(WORD_EDGE)];
  while (a.length > 0 && a[0] === b[0]) for (const words of [a, b]) words.shift();
  while (a.length > 0 && a.at(-1) === b.at(-1)) for (const words of [a, b]) words.pop();
  return [a.join(''), b.join('')];
}

const lettersOf = (text: string): string => [...text].sort().join('');

/** Shared words earn no edits: "cloud-controller" is no nearer to "unifi-controller" than "cloud" is to "unifi". */
function isTypo(wanted: string, candidate: string, edits: number): boolean {
  if (edits <= 1) return edits < wanted.length;
  const [a, b] = differingParts(wanted, candidate);
  const isSwap = edits === 2 && lettersOf(a) === lettersOf(b);
  const isShortGap = edits === 2 && Math.abs(a.length - b.length) === 2 && wanted.length > 4;
  const length = Math.max(a.length, b.length);
  return isSwap || isShortGap || (length > 5 && edits <= Math.max(2, length / 4));
}

/** The candidate that `wanted` most likely meant, or none if all are far off. */
export function nearest(wanted: string, candidates: Iterable<string>): string | undefined {
  const lower = wanted.toLowerCase();
  let best: string | undefined;
  let fewest = MOST_EDITS + 1;
  for (const candidate of candidates) {
    if (candidate === wanted || Math.abs(candidate.length - wanted.length) >= fewest) continue;
    const other = candidate.toLowerCase();
    const edits = distance(lower, other);
    if (edits < fewest && isTypo(lower, other, edits)) [best, fewest] = [candidate, edits];
  }
  return best;
}

/** The opening of a help text, or nothing. */
export const didYouMean = (guess: string | undefined): string => (guess ? `Did you mean "${guess}"? ` : '');
