import { stripVTControlCharacters } from 'node:util';
import { describe, expect, it } from 'vitest';
import { formatText } from '../../src/format/text.ts';
import { change, finding, gate, many, report, unverified } from './reports.ts';

const text = (parts, color = false) => formatText(report(parts), { gate, color });

it('shows a finding with its code frame and details, and the verdict last', () => {
  const at = { file: 'base/k.yaml', line: 2, column: 1, endLine: 2, endColumn: 4 };
  const full = finding({
    apps: many(10, (number) => `a${number}`),
    cause: 'This change renames it.',
    help: 'First line.\nSecond line.',
    related: [{ ...at, message: 'listed here' }],
    fix: { ...at, original: 'old', replacement: 'new' },
  });
  const summary = {
    notes: ['The config changed.'],
    suppressed: 1,
    change: { ...change, behind: true, fixed: 2 },
  };
  expect(text({ findings: [full], existing: [finding({ message: 'old' })], summary })).toBe(`\
error[source/path-missing]: "services/chekout" does not exist at main
  --> apps/shop.yaml:14:11
   |
14 |     path: services/chekout
   |           ^^^^^^^^^^^^^^^^
   = breaks: a1, a2, a3, a4, a5, a6, a7, a8 and 2 more
   = cause: This change renames it.
   = help: First line.
           Second line.
   = related: base/k.yaml:2: listed here
   = fix: --fix writes "new"

note: The config changed.

This change alters no app
It fixes 2 findings
Compared with main at c0ffee1, which has since moved on
1 existing finding, which the base has too and which cannot fail the run
Found 3 apps and 1 kustomization; 1 finding suppressed
Argo CD version: 3.1 (the config file)
Failed: 1 new error; checked 3 and rendered 2 of 4 sources
`);
});

describe('a code frame', () => {
  const frameOf = (excerpt, column, endColumn) =>
    text({ findings: [finding({ excerpt, column, endColumn })] })
      .split('\n')
      .slice(3, 5)
      .map((line) => line.slice(5));

  it.each([
    ['tabs', '\tk:\tv', 5, 6, ['    k:    v', '          ^']],
    ['wide characters', '😀名: é名', 5, 7, ['😀名: é名', '      ^^^']],
    ['escaped characters', '\x1b##[ v', 6, 7, ['\\u001b##\\[ v', '           ^']],
    ['an empty range past the end', 'k:', 9, 9, ['k:', '  ^']],
  ])('keeps the carets in place with %s', (_, excerpt, column, endColumn, expected) => {
    expect(frameOf(excerpt, column, endColumn)).toEqual(expected);
  });

  it('shows only the surroundings of the mark in a long line', () => {
    expect(frameOf(`${'a'.repeat(5000)}BAD${'z'.repeat(5000)}`, 5001, 5004)).toEqual([
      `…${'a'.repeat(60)}BAD${'z'.repeat(40)}…`,
      `${' '.repeat(61)}^^^`,
    ]);
  });

  it('is left out when there is no line to show', () => {
    const output = text({ findings: [finding({ excerpt: undefined, branch: 'main' })] });
    expect(output).toContain('--> apps/shop.yaml:14:11 (on branch main)\n   = breaks');
  });
});

it.each([
  ['error', 40, 40],
  ['warning', 5, 5],
  ['warning', 6, 1],
  ['notice', 40, 1],
])('shows %s × %i with %i frames', (severity, count, frames) => {
  const output = text({ findings: many(count, (line) => finding({ severity, line })) });
  expect(output.match(/-->/g)).toHaveLength(frames);
  expect(output.includes(`also: ${count - 1} more of this rule`)).toBe(frames < count);
});

it('groups unverified items by reason, with examples and what would decide them', () => {
  const items = [unverified({ reason: 'helm-missing' }), ...many(9, (line) => unverified({ line, message: 'm' }))];
  expect(text({ unverified: items })).toContain(`\
unverified[offline]: Not fetched, because the run is offline (9)
  apps/db.yaml:1: m
  apps/db.yaml:2: m
  apps/db.yaml:3: m
  and 6 more, which --format json lists
  = help: Run without --offline, or give a local clone with --map-repo URL=DIR.

unverified[helm-missing]:`);
});

it('adds colour and nothing else', () => {
  const parts = { findings: [finding()], unverified: [unverified()] };
  expect(text(parts, true)).toContain('\x1b[1;31merror[source/path-missing]\x1b[0m');
  expect(stripVTControlCharacters(text(parts, true))).toBe(text(parts));
});
