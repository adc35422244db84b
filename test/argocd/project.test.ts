import { expect, test } from 'vitest';
import { Destinations } from '../../src/argocd/project.ts';
import { ANY_3X } from '../../src/argocd/version.ts';

const numbers = Array.from({ length: 1000 }, (_, number) => number);

test.each([
  ['denied namespaces', (n) => ({ server: '*', name: '', namespace: `!team-${n}` }), 'team-17', 'denied'],
  ['denied namespaces', (n) => ({ server: '*', name: '', namespace: `!team-${n}` }), 'other', 'permitted'],
  ['cluster names', (n) => ({ server: '', name: `c${n}`, namespace: '*' }), 'web', 'unlisted'],
  ['inner words', (n) => ({ server: '*', name: '', namespace: `*-t${n}-*` }), 'a-t917-b', 'permitted'],
])('of a thousand %s, few are tried', (_, entryOf, namespace, verdict) => {
  const tried = new Set();
  const watched = (number) =>
    new Proxy(entryOf(number), {
      get(entry, side) {
        tried.add(number);
        return entry[side];
      },
    });
  const destinations = new Destinations(numbers.map(watched));
  tried.clear();
  const destination = { server: 'https://prod.example.com', name: 'prod', namespace };
  expect(destinations.permits(destination, ANY_3X.at(-1)).verdict).toBe(verdict);
  expect(tried.size).toBeLessThan(5);
});
