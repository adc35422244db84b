import { describe, expect, test } from 'vitest';
import { parseCase } from '../support/case-file.ts';
import { describeCases, lintCase } from '../support/cases.ts';

describeCases(new URL('generated', import.meta.url));

const REPO = 'https://github.com/acme/gitops.git';
const CONFIG_MAP = '{ apiVersion: v1, kind: ConfigMap, metadata: { name: cm } }';

function set(name, generators, { metadata = { name: '{{.a}}' }, path = 'services/web' } = {}) {
  const destination = { server: 'https://kubernetes.default.svc', namespace: name };
  const template = { metadata, spec: { project: 'default', destination, source: { repoURL: REPO, path } } };
  const spec = { goTemplate: true, generators, template };
  return JSON.stringify({ apiVersion: 'argoproj.io/v1alpha1', kind: 'ApplicationSet', metadata: { name }, spec });
}

function lintFiles(files) {
  const sections = Object.entries({ 'services/web/cm.yaml': CONFIG_MAP, ...files });
  return lintCase(parseCase(`about: -\n${sections.map(([path, text]) => `-- ${path} --\n${text}\n`).join('')}`));
}

const list = (key, count, rest = {}) => ({
  list: { elements: Array.from({ length: count }, (_, index) => ({ [key]: `${key}${index}`, ...rest })) },
});
const matrix = (...generators) => ({ matrix: { generators } });
const NONE = { selector: { matchLabels: { a: 'none' } } };
const RUNAWAY = '{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}';

describe('a set beyond a limit is unverified, and the run goes on', () => {
  test.each([
    ['a matrix of millions', [matrix(list('a', 2000), list('b', 2000))], '20000 apps'],
    ['the same behind a selector', [{ ...matrix(list('a', 2000), list('b', 2000)), ...NONE }], '20000 apps'],
    [
      'millions that the second child drops',
      [matrix(list('a', 2000), { ...list('b', 2000, { c: '{{.a}}' }), ...NONE })],
      '5000000 steps',
    ],
    ['many runaway templates', [list('a', 2000)], '5000000 steps', { metadata: { name: RUNAWAY } }],
    ['many long texts', [list('a', 2000)], '5000000 steps', { metadata: { name: '{{ repeat 2000000 "x" }}' } }],
  ])('%s', async (_, generators, limit, options = {}) => {
    const report = await lintFiles({
      'big.json': set('big', generators, options),
      'small.json': set('small', [list('a', 1)]),
    });
    expect(report.unverified).toMatchObject([
      { reason: 'limit', file: 'big.json', message: expect.stringContaining(limit) },
    ]);
    expect(report.findings).toEqual([]);
    expect(report.sources).toMatchObject([{ app: 'a0', status: 'ok' }]);
  });
});

test('a merge of many cluster generators does not try every combination of them', async () => {
  const children = Array.from({ length: 30 }, (_, index) => ({ clusters: { values: { [`v${index}`]: 'web' } } }));
  const generators = [{ merge: { mergeKeys: ['server'], generators: children } }];
  const options = { metadata: { name: '{{.name}}' }, path: 'services/{{.values.v0}}' };
  const report = await lintFiles({ 'set.json': set('web', generators, options) });
  expect(report).toMatchObject({ findings: [], unverified: [], sources: [{ status: 'ok' }] });
});

describe('the summary of a change', () => {
  const folders = [{ git: { repoURL: REPO, revision: 'main', directories: [{ path: 'services/*' }] } }];
  const byFolder = (name) => set('services', folders, { metadata: { name }, path: '{{.path.path}}' });
  const before = { 'set.json': byFolder('{{.path.basename}}'), 'services/old/cm.yaml': CONFIG_MAP };

  test('lists the apps that a generator starts and stops matching', async () => {
    const change = { '[pr delete] services/old/cm.yaml': '', '[pr] services/new/cm.yaml': CONFIG_MAP };
    const report = await lintFiles({ ...before, ...change });
    expect(report.summary.change).toMatchObject({ addedApps: ['new'], removedApps: ['old'] });
    expect(report.findings).toMatchObject([{ rule: 'change/deletes-app', severity: 'warning' }]);
  });

  test('removes nothing when the set fails, as Argo CD then leaves its apps alone', async () => {
    const report = await lintFiles({ ...before, '[pr] set.json': byFolder('{{basename}}') });
    expect(report.summary.change).toMatchObject({ addedApps: [], removedApps: [] });
    expect(report.findings).toMatchObject([{ rule: 'appset/template' }]);
  });
});
