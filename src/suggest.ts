import { distance } from 'fastest-levenshtein';

/** The candidate that `wanted` most likely meant, or none if all are far off. */
export function nearest(wanted: string, candidates: Iterable<string>): string | undefined {
  const lower = wanted.toLowerCase();
  let best: string | undefined;
  let bestCost = Math.min(Math.max(2, Math.floor(wanted.length / 3)), wanted.length - 1, 8) + 1;
  for (const candidate of candidates) {
    if (candidate === wanted || Math.abs(candidate.length - wanted.length) >= bestCost) continue;
    const cost = distance(lower, candidate.toLowerCase());
    if (cost < bestCost) [best, bestCost] = [candidate, cost];
  }
  return best;
}

/** The opening of a help text, or nothing. */
export const didYouMean = (guess: string | undefined): string => (guess ? `Did you mean "${guess}"? ` : '');
