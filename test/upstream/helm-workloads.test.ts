// Charts that declare no apps, against the real helm: what is printed, what is refused, and how often helm runs.

import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseAllDocuments, stringify } from 'yaml';
import { lint } from '../../src/lint.ts';
import { app, CHART, object } from '../load/model.ts';
import { brief } from '../report/samples.ts';
import { createWorld } from '../support/world.ts';

const HELM = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, 'helm'))
  .find(existsSync);

const worldOf = (files) => createWorld({ 'acme/gitops': { branches: { main: files } } });

const configMap = (name, data) => `${object('ConfigMap', name)}data:\n  ${data.join('\n  ')}\n`;

async function objectsOf(files, name = 'web') {
  const world = await worldOf(files);
  const report = await lint({ directory: world.checkout(), env: world.env, argocdVersion: '3.5' });
  expect(brief(report.findings)).toEqual([]);
  const listed = report.run.listApps().find((one) => one.name === name);
  return { world, report, objects: parseAllDocuments(stringify(listed.objects()))[0].toJS() };
}

test('a change that touches no custom resource renders no webhook, and calls no old fault an error for lack of it', async () => {
  const world = await worldOf({
    'apps/hooks.yaml': app('hooks', 'path: hooks'),
    'apps/web.yaml': app('web', 'path: web'),
    'hooks/Chart.yaml': CHART,
    'hooks/templates/hook.yaml': `apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: ovens}
webhooks: [{name: ovens.example.com, rules: [{apiGroups: [example.com], resources: [ovens]}]}]
`,
    'web/oven.yaml': `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ovens.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Oven, plural: ovens}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, required: [spec]}}}]
---
apiVersion: example.com/v1
kind: Oven
metadata: {name: big, namespace: default}
`,
  });
  const { directory } = world.pullRequest({ 'README.md': 'Ovens\n' });
  const report = await lint({ directory, env: world.env, change: { base: 'main', compare: true } });
  expect(brief(report.findings)).toEqual([]);
  expect(brief(report.existing)).toEqual(['warning resource/invalid web/oven.yaml:11']);
  expect(report.summary).toMatchObject({ rendered: 1, unchanged: 1 });
});

test('with 40 charts, editing one runs helm at most four times', async () => {
  const charts = Array.from({ length: 40 }, (_, index) => [
    [`apps/${index}.yaml`, app(`app-${index}`, `path: charts/${index}`)],
    [`charts/${index}/Chart.yaml`, CHART],
    [`charts/${index}/values.yaml`, `name: web-${index}\n`],
    [`charts/${index}/templates/config.yaml`, object('ConfigMap', '{{ required "set name" .Values.name }}')],
  ]);
  const world = await worldOf(Object.fromEntries(charts.flat()));
  const folder = world.folder({});
  const log = join(folder, 'log');
  writeFileSync(join(folder, 'helm'), `#!/bin/sh\necho "$1" >> '${log}'\nexec '${HELM}' "$@"\n`);
  chmodSync(join(folder, 'helm'), 0o755);

  const { directory } = world.pullRequest({ 'charts/7/values.yaml': 'nmae: web-7\n' });
  const env = { ...world.env, PATH: folder + delimiter + world.env.PATH };
  const report = await lint({ directory, env, change: { base: 'main', compare: true } });
  expect(brief(report.findings)).toEqual(['error helm/render-failed charts/7/templates/config.yaml:4']);
  expect(report.summary).toMatchObject({ checked: 40, rendered: 0, unchanged: 39, sources: 40 });
  expect(readFileSync(log, 'utf8').trim().split('\n').length).toBeLessThanOrEqual(4);
});

test.each([
  ['a value file outside the chart', { 'env/prod.yaml': 'name: ""\n' }],
  ['a file:// dependency', { 'common/templates/_name.tpl': '{{ define "name" }}{{ fail "no" }}{{ end }}' }],
  ['the app', { 'web.yaml': app('web', 'path: web') }],
])('a chart is rendered again when only %s changes', async (_, changes) => {
  const world = await worldOf({
    'web.yaml': app('web', 'path: web, helm: { valueFiles: [../env/prod.yaml] }'),
    'env/prod.yaml': 'name: web\n',
    'web/Chart.yaml': `${CHART}dependencies: [{ name: common, version: 1.0.0, repository: "file://../common" }]\n`,
    'web/templates/config.yaml': object('ConfigMap', '{{ include "name" . }}'),
    'common/Chart.yaml': 'apiVersion: v2\nname: common\nversion: 1.0.0\ntype: library\n',
    'common/templates/_name.tpl': '{{ define "name" }}{{ required "set name" .Values.name }}{{ end }}',
  });
  const { directory } = world.pullRequest(changes);
  const report = await lint({ directory, env: world.env, change: { base: 'main', compare: true } });
  expect(report.findings.map(({ severity, rule, apps }) => [severity, rule, apps])).toEqual([
    ['error', 'helm/render-failed', ['web']],
  ]);
});

test("a chart gets Argo CD's arguments, with the layers of values in its order", async () => {
  const helm = [
    'releaseName: shop',
    'namespace: shops',
    'kubeVersion: v1.29.3-eks',
    'apiVersions: [example.com/v1]',
    'valueFiles: [one.yaml, two.yaml]',
    'valuesObject: { c: inline, d: inline }',
    'parameters: [{ name: d, value: "a,b" }, { name: e, value: "1", forceString: true }]',
    'fileParameters: [{ name: f, path: f.txt }]',
  ];
  const { objects } = await objectsOf({
    'web.yaml': app('web', `path: web, helm: { ${helm.join(', ')} }`),
    'web/Chart.yaml': CHART,
    'web/one.yaml': '{ a: one, b: one }',
    'web/two.yaml': '{ b: two, c: two }',
    'web/f.txt': 'file',
    'web/crds/crd.yaml': object('ConfigMap', 'things'),
    'web/templates/config.yaml': configMap('{{ .Release.Name }}.{{ .Release.Namespace }}', [
      'values: {{ toJson .Values | quote }}',
      'kube: {{ .Capabilities.KubeVersion.Version }}',
      'has: {{ .Capabilities.APIVersions.Has "example.com/v1" | quote }}',
    ]),
  });
  expect(objects.map(({ metadata }) => metadata.name)).toEqual(['things', 'shop.shops']);
  expect(objects[1].data).toEqual({
    values: JSON.stringify({ a: 'one', b: 'two', c: 'inline', d: 'a,b', e: '1', f: 'file' }),
    kube: 'v1.29.3',
    has: 'true',
  });
});

test.each(['', 'namespace: own,'])('helmCharts is inflated as kustomize does it: {%s}', async (namespace) => {
  const { world, report, objects } = await objectsOf({
    'web.yaml': app('web', 'path: overlay'),
    '.gitops-lint.yaml': 'kustomize-build-options: --enable-helm\n',
    'overlay/kustomization.yaml': `namespace: prod
namePrefix: prod-
resources: [../web]
patches: [{ target: { name: stated }, patch: '- { op: add, path: /data/patched, value: "yes" }' }]
`,
    'web/kustomization.yaml': `helmCharts:
- { name: chart, releaseName: shop, ${namespace} valuesFile: prod.yaml, valuesInline: { b: inline } }
`,
    'web/prod.yaml': '{ a: file, b: file }',
    'web/charts/chart/Chart.yaml': CHART,
    'web/charts/chart/values.yaml': '{ a: default, c: default }',
    'web/charts/chart/templates/bare.yaml': configMap('bare', ['values: {{ toJson .Values | quote }}']),
    'web/charts/chart/templates/stated.yaml': configMap('stated\n  namespace: {{ .Release.Namespace }}', [
      'release: {{ .Release.Name }}',
    ]),
  });
  const built = execFileSync('kustomize', ['build', '--enable-helm', 'overlay'], { cwd: world.checkout() });
  expect(objects).toEqual(parseAllDocuments(built.toString()).map((document) => document.toJS()));
  expect(report.sources.map(({ rendered }) => rendered)).toEqual(['full']);
});

const DEPENDENCY = { name: 'common', version: '1.x', repository: 'file://../common' };
const ELABORATE = {
  ...DEPENDENCY,
  version: '>=1.0.0 <2.0.0',
  alias: 'shared',
  tags: ['a&b'],
  'import-values': ['data', { parent: 'to', child: 'from' }],
};

test.each([
  ['nothing changes', DEPENDENCY, DEPENDENCY, false],
  ['nothing changes, with every field', ELABORATE, ELABORATE, false],
  ['a field is set to its default', DEPENDENCY, { ...DEPENDENCY, enabled: false, tags: [] }, false],
  ['a condition is added', DEPENDENCY, { ...DEPENDENCY, condition: 'on' }, true],
  ['the range is respelt', DEPENDENCY, { ...DEPENDENCY, version: '^1.0.0' }, true],
  ['the alias is dropped', ELABORATE, { ...ELABORATE, alias: undefined }, true],
])('a lock file is stale exactly when helm refuses it: %s', async (_, before, after, isStale) => {
  const chartWith = (dependency) => CHART + stringify({ dependencies: [dependency] }, { version: '1.1' });
  const files = { 'web.yaml': app('web', 'path: web'), 'common/Chart.yaml': CHART.replace('chart', 'common') };
  const world = await createWorld();
  const cwd = join(world.folder({ ...files, 'web/Chart.yaml': chartWith(before) }), 'web');
  const helm = (command) => spawnSync(HELM, ['dependency', command], { cwd, env: world.env }).status;
  expect(helm('update')).toBe(0);
  const lock = readFileSync(join(cwd, 'Chart.lock'), 'utf8');
  writeFileSync(join(cwd, 'Chart.yaml'), chartWith(after));
  expect(helm('build') !== 0).toBe(isStale);

  const main = { ...files, 'web/Chart.yaml': chartWith(after), 'web/Chart.lock': lock };
  world.add('acme/gitops', { branches: { main } });
  const report = await lint({ directory: world.checkout(), env: world.env });
  expect(report.findings.map(({ rule }) => rule)).toEqual(isStale ? ['helm/lock-stale'] : []);
});
