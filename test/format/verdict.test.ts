import { expect, it } from 'vitest';
import { verdict } from '../../src/report/verdict.ts';
import { change, finding, gate, report, unverified } from './reports.ts';

const of = (...severities) => report({ findings: severities.map((severity) => finding({ severity })) });

it.each([
  [of(), {}, 'Passed: no errors'],
  [of('error', 'error', 'warning'), {}, 'Failed: 2 errors, 1 warning'],
  [of('warning', 'notice'), {}, 'Passed: no errors, 1 warning, 1 notice'],
  [of('warning'), { failOn: 'warning' }, 'Failed: no errors, 1 warning (fail-on: warning)'],
  [of('error'), { failOn: 'warning' }, 'Failed: 1 error'],
  [of('notice'), { failOn: 'warning' }, 'Passed: no errors, 1 notice'],
  [of('error'), { failOn: 'never' }, 'Passed: 1 error (fail-on: never)'],
  [report({ existing: [finding()], summary: { change } }), {}, 'Passed: no new errors'],
  [report({ findings: [finding()], summary: { change } }), {}, 'Failed: 1 new error'],
  [report({ unverified: [unverified()] }), { failOnUnverified: ['limit'] }, 'Passed: no errors, 1 unverified'],
  [
    report({ unverified: [unverified()] }),
    { failOn: 'never', failOnUnverified: ['offline', 'limit'] },
    'Failed: no errors, 1 unverified (fail-on-unverified: offline)',
  ],
])('gives verdict %#', (given, settings, words) => {
  expect(verdict(given, { ...gate, ...settings })).toEqual({
    passed: words.startsWith('Passed'),
    headline: `${words}; checked 3 and rendered 2 of 4 sources`,
  });
});
