/** A seeded source of choices, so that a failure can be repeated. */
export function seeded(seed) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (choices) => choices[below(choices.length)];
  const some = (most, make) => Array.from({ length: below(most + 1) }, make);
  const text = (pieces, most) => some(most, () => pick(pieces)).join('');
  return { below, pick, some, text };
}
