// A report quotes wrong URLs, and respells them in its help. No spelling may carry a secret into any format.
import { expect, test } from 'vitest';
import { formatGithub } from '../../src/format/github.ts';
import { formatJson } from '../../src/format/json.ts';
import { formatMarkdown } from '../../src/format/markdown.ts';
import { formatSarif } from '../../src/format/sarif.ts';
import { formatText } from '../../src/format/text.ts';
import { RULES } from '../../src/rules/index.ts';
import { app, lintMain, resources } from '../report/samples.ts';

const STARTS = [
  ...['https://', 'https:/', 'https//', 'https:', 'https:///', 'https;//', 'https:\\\\', 'htps://', 'HTTPS://'],
  ...['git::https://', 'git+https://', 'ssh://', 'ssh:/', 'oci://', '://', '//', ''],
];
const LOGINS = [
  ...[
    'SECRET',
    'SEC/RET',
    'SEC//RET',
    '12/SECRET',
    'SEC@RET',
    'SEC#RET',
    'SEC?RET',
    'SEC:RET',
    'SEC RET',
    "SEC'RET",
  ].map((password) => `jane.doe:${password}`),
  'ghp_SECRET0123456789abcdef',
  'ghp_SECRET0123456789abcdef:x-oauth-basic',
];
const ENDS = [
  'github.com/acme/other.git',
  'github.com:acme/other',
  'github.com/acme/other/tree/main/web',
  'git.example.com:8443/acme/other//web?ref=v1',
  'gitea/acme/other',
];

const PLACES = {
  repoURL: (url, index) => [`apps/${index}.yaml`, app(`app-${index}`, 'web', { url: JSON.stringify(url) })],
  'remote base': (url, index) => [`${index}/kustomization.yaml`, resources(JSON.stringify(url))],
};

test.each(Object.keys(PLACES))('no misspelt %s shows its credentials', async (place) => {
  const urls = STARTS.flatMap((start) => LOGINS.flatMap((login) => ENDS.map((end) => `${start}${login}@${end}`)));
  const report = await lintMain(Object.fromEntries(urls.map(PLACES[place])), { offline: true });
  expect(report.findings.length).toBeGreaterThan(100);
  const gate = { failOn: 'error', failOnUnverified: [] };
  const outputs = [
    formatJson(report),
    formatText(report, { gate, color: false }),
    formatGithub(report, { gate }),
    formatMarkdown(report, { gate }),
    formatSarif(report, { rules: RULES }),
  ];
  const leaks = outputs.flatMap((output) => output.split('\n')).filter((line) => /SEC|RET\b|secret0/.test(line));
  expect(leaks.slice(0, 40)).toEqual([]);
});
