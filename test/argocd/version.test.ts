import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  chartReads,
  FEATURES,
  formatVersion,
  RELEASES,
  ROOT_DISCOVERY,
  versionsOfChart,
} from '../../src/argocd/version.ts';

describe('docs/upgrades.md', () => {
  const page = readFileSync(new URL('../../docs/upgrades.md', import.meta.url), 'utf8');

  test('has a row for each behaviour, with its releases', () => {
    const rows = [...page.matchAll(/^\| ([\d.]+) \| ([\d.]*) ?\| .+ <!-- (\w+) --> \|$/gm)];
    const stated = rows.map(([, since, until, name]) => [name, until ? { since, until } : { since }]);
    expect(Object.fromEntries(stated)).toEqual(FEATURES);
  });

  test("has each release's kustomize and first chart", () => {
    const rows = [...page.matchAll(/^\| ([\d.]+) \| ([\d.]+) \| ([\d.]+)? ?\|$/gm)];
    expect(rows.map((row) => row.slice(1))).toEqual(RELEASES);
  });

  test('names the releases that discover from the root', () => {
    expect(page).toContain(`Releases ${ROOT_DISCOVERY.join(', ')} try`);
  });
});

test.each([
  ['5.42.3', '2.7'],
  ['5.43.0', '2.8'],
  ['v7.7.5', '2.13'],
  ['3.2.0', '2.2'],
  ['5.46.*', '2.8'],
  ['~7.7.5', '2.13'],
  ['8.x', '3.0 3.1'],
  ['>=5.40.0 <5.45.0', '2.7 2.8'],
  ['10.1.1', '3.4'],
  ['10.2.0', '3.4 3.5 3.6'],
  ['*', ''],
  ['>=7.0.0', ''],
  ['main', ''],
  ['', ''],
])('the chart "%s" ships Argo CD "%s"', (chart, releases) => {
  expect(versionsOfChart(chart).map(formatVersion).join(' ')).toBe(releases);
});

test.each([
  ['5.55.0', 'server.config', true],
  ['6.0.0', 'server.config', false],
  ['5.6.8', 'configs.cm', false],
  ['5.25.0', 'configs.cmp', false],
  ['5.*', 'configs.cmp', true],
  ['', 'server.config', true],
] as const)('the chart "%s" reads %s: %s', (chart, key, isRead) => {
  expect(chartReads(chart, key)).toBe(isRead);
});
