import { expect, test } from 'vitest';
import { isConstraint, satisfies } from '../../src/golang/semver.ts';
import { randomConstraint, randomVersion } from '../golang/generate.ts';
import { seeded } from '../golang/random.ts';
import { helmTpl } from './helm-tpl.ts';

const compare = (range, version) => `{{ semverCompare "${range}" "${version}" }}`;

test('ranges admit the versions that semverCompare admits', () => {
  const random = seeded(1);
  const pairs = Array.from({ length: 4000 }, () => [randomConstraint(random), randomVersion(random)]).filter(
    ([range]) => isConstraint(range),
  );
  expect(pairs.length).toBeGreaterThan(3500);
  const { outputs, failure } = helmTpl(pairs.map(([range, version]) => compare(range, version)));
  expect(failure).toBeUndefined();
  expect(pairs.filter(([range, version], index) => String(satisfies(version, range)) !== outputs[index])).toEqual([]);
});

test.each(['', 'main', '>=1,', '>=1<2', '1.2.3.4', '1.2.3-01', '1 ||', '==1', '>1 2 - 3', 'V1'])(
  '%j is no range',
  (range) => {
    expect(isConstraint(range)).toBe(false);
    expect(helmTpl([compare(range, '1.0.0')]).failure).toMatch(/improper constraint|constraint parser error/);
  },
);
