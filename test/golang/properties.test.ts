import { expect, test } from 'vitest';
import { normalizeGitUrl, urlScheme } from '../../src/golang/git-url.ts';
import { compileGlob } from '../../src/golang/glob.ts';
import { compileRegexp, matchesWhole } from '../../src/golang/regexp.ts';
import { isConstraint, isVersion, maxSatisfying, satisfies } from '../../src/golang/semver.ts';
import { renderTemplate } from '../../src/golang/template/render.ts';
import { Opaque } from '../../src/golang/template/value.ts';
import { parseSelector } from '../../src/kube/labels.ts';
import { DATA, randomConstraint, randomTemplate, randomVersion, SYNTAX, toValue } from './generate.ts';
import { seeded } from './random.ts';

const ODD = ['\0', '\n', '😀', '\ud800', 'é'];
const DIALECTS = ['gobwas', 'gobwas-slash', 'match', 'zglob', 'doublestar', 'pathspec'];

function forAll(rounds, check) {
  const random = seeded(1);
  for (let round = 0; round < rounds; round++) check(random);
}

test('any text as a template has an outcome, and an error points into it', () => {
  const data = toValue(DATA);
  forAll(4000, (random) => {
    const text = random.below(2) ? randomTemplate(random) : `{{${random.text([...SYNTAX, ...ODD], 12)}}}`;
    const { offset = 0 } = renderTemplate(text, data, { missingKey: random.pick(['default', 'zero', 'error']) });
    expect(offset >= 0 && offset <= text.length, text).toBe(true);
  });
  expect(data).toEqual(toValue(DATA));
});

test('hiding a value never makes an error, and never changes the output', () => {
  forAll(2000, (random) => {
    const text = randomTemplate(random);
    const hidden = toValue(DATA).set(random.pick(Object.keys(DATA)), new Opaque({ reason: 'cluster', message: '' }));
    const [known, partial] = [toValue(DATA), hidden].map((data) =>
      renderTemplate(text, data, { missingKey: 'default' }),
    );
    if (known.status === 'ok' && partial.status !== 'unknown') expect(partial, text).toEqual(known);
  });
});

test('any text as a glob gives a test, and an escaped text matches itself', () => {
  forAll(2000, (random) => {
    const text = random.text([...'ab/**?[]{},!^-:\\', ...ODD], 10);
    for (const dialect of DIALECTS) expect(compileGlob(text, dialect)('a/b')).toBeTypeOf('boolean');
    const escaped = text.replace(/./gsu, '\\$&');
    for (const dialect of ['gobwas', 'match']) expect(compileGlob(escaped, dialect)(text), text).toBe(true);
  });
});

test('a version satisfies itself, and the best tag satisfies its range', () => {
  forAll(2000, (random) => {
    const text = random.text([...'012..x*v ,-+|<>=~^!', ' - ', ...ODD], 8);
    expect(satisfies('1.0.0', text) !== undefined, text).toBe(isConstraint(text));
    if (isVersion(text)) expect(satisfies(text, text), text).toBe(true);
    const [range, tags] = [randomConstraint(random), random.some(5, () => randomVersion(random))];
    const inside = tags.filter((tag) => satisfies(tag, range));
    expect(inside.length > 0 ? inside : [undefined], range).toContain(maxSatisfying(tags, range));
  });
});

test('any text as a URL normalises, whatever its case', () => {
  forAll(2000, (random) => {
    const text = random.text([...':://@?#[]{}%* a1.', 'https://', 'ssh://', 'git@', '.git', '%2f', ...ODD], 8);
    expect(normalizeGitUrl(text.toUpperCase()), text).toBe(normalizeGitUrl(text));
    expect(text.startsWith(urlScheme(text)), text).toBe(true);
  });
});

test('the short cuts for whole matches agree with the engine', () => {
  forAll(20_000, (random) => {
    const [source, text] = [random.text([...'ab.-*|()?^$:', '.*'], 6), random.text([...'ab.-', '\n', '😀'], 4)];
    expect(matchesWhole(source, text), `${source} ${text}`).toBe(compileRegexp(`^(?:${source})$`)?.test(text));
  });
});

test.each([' ', '1', '1.', '1-', '1 - ', '@', '%', '/', '[', '{', '(', '*', 'a,', '\\', '"'])(
  'no parser hangs on a long run of %j',
  (piece) => {
    const text = `${piece.repeat(50_000 / piece.length)}!`;
    expect([isVersion(text), isConstraint(text), urlScheme(`:${text}`), parseSelector(text)]).toEqual([
      false,
      false,
      '',
      undefined,
    ]);
    expect(normalizeGitUrl(text)).toBeTypeOf('string');
    for (const dialect of DIALECTS) expect(compileGlob(text, dialect)('a/b')).toBe(false);
    expect(renderTemplate(`{{ ${text} }}`, new Map(), { missingKey: 'default' }).status).not.toBe('ok');
  },
);
