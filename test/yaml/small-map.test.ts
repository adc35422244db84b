import { expect, test } from 'vitest';
import { newText } from '../../src/yaml/edit.ts';
import { SmallMap } from '../../src/yaml/small-map.ts';
import { sourceText } from './support.ts';

const at = { file: sourceText(''), start: 0, end: 0 };

function viewOf(map) {
  const visited = [];
  map.forEach((value, key) => {
    visited.push([key, value]);
  });
  const lookups = ['a', 'b', 'c', ''].map((key) => [map.has(key), map.get(key)]);
  return [map.size, [...map], [...map.entries()], [...map.keys()], [...map.values()], visited, lookups];
}

test.each([[[]], [['']], [['a', 'a']], [['b', 'a', 'b', 'a']], [['a', '', 'c', 'a', 'b']]])(
  'behaves as a Map after setting the keys %j',
  (keys) => {
    let small = new SmallMap();
    const real = new Map();
    for (const [index, key] of keys.entries()) {
      const value = newText(at, String(index));
      small = small.set(key, value);
      real.set(key, value);
    }
    expect(viewOf(small)).toEqual(viewOf(real));
  },
);
