// What the model holds of each source's output: every object, what is missing, and the faults.

import { describe, expect, test } from 'vitest';
import { get } from '../../src/yaml/node.ts';
import { positionOf } from '../../src/yaml/position.ts';
import { app, brief, CHART, modelOf, object, outputOfApp } from './model.ts';

const WEB = { 'web.yaml': app('web', 'path: web') };
const webOutput = async (files) => brief(outputOfApp(await modelOf({ ...WEB, ...files }), 'web'));

describe('a directory', () => {
  test('yields the objects of every kind, with a List in its items', async () => {
    const list = JSON.stringify({ kind: 'List', items: [{ kind: 'Secret', metadata: { name: 'c' } }] });
    const files = { 'web/a.yaml': `${object('Service', 'a')}---\n${object('Pod', 'b')}`, 'web/b.json': list };
    expect(await webOutput(files)).toEqual({ objects: ['Service a', 'Pod b', 'Secret c'], gaps: [], faults: [] });
  });

  test('keeps what it can read beside broken files, and says what it lacks', async () => {
    const output = await webOutput({
      'web/broken.yaml': `${object('Service', 'a')}---\nkind: Pod\nmetadata: a: b\n`,
      'web/kindless.yaml': `${object('Service', 'b')}---\nmetadata: {}\n`,
      'web/large.yaml': 'version https://git-lfs.github.com/spec/v1\n',
    });
    expect(output).toEqual({
      objects: ['Service a', 'Service b'],
      gaps: ['web/broken.yaml:7 fault', 'web/kindless.yaml:6 fault', 'web/large.yaml:1 unreadable'],
      faults: ['web/broken.yaml:7 syntax', 'web/kindless.yaml:6 invalid'],
    });
  });
});

describe('a build', () => {
  const BASE = {
    'base/kustomization.yaml': 'resources: [service.yaml]\n',
    'base/service.yaml': object('Service', 'a'),
  };

  test("yields the objects of every kind, under the app's settings, each value on the line that set it", async () => {
    const model = await modelOf({
      ...BASE,
      'web.yaml': app('web', 'path: web, kustomize: { namePrefix: prod- }'),
      'web/kustomization.yaml': 'resources: [../base]\nnamespace: shop\n',
    });
    const output = outputOfApp(model, 'web');
    expect(brief(output)).toEqual({ objects: ['Service prod-a'], gaps: [], faults: [] });
    expect(positionOf(get(output.objects[0].body(), 'metadata', 'namespace'))).toMatchObject({
      file: 'web/kustomization.yaml',
      line: 2,
    });
  });

  test('has the gaps and the faults of its bases', async () => {
    const output = await webOutput({
      ...BASE,
      'base/kustomization.yaml':
        'resources:\n- service.yaml\n- service.yaml\n- gone.yaml\n- https://example.com/install.yaml\n',
      'web/kustomization.yaml': 'resources: [../base]\nnamePrefx: a\n',
    });
    expect(output).toEqual({
      objects: ['Service a'],
      gaps: [
        'web/kustomization.yaml:1 fault',
        'base/kustomization.yaml:4 fault',
        'base/kustomization.yaml:5 remote-file',
      ],
      faults: ['web/kustomization.yaml:2 invalid', 'base/kustomization.yaml:3 duplicate'],
    });
  });

  test('has the fault of a patch that is applied late, even where no app is looked for', async () => {
    const patch = 'patches:\n- target: { kind: Application }\n  patch: |\n    - { op: remove, path: /spec/none }\n';
    const v1 = {
      'web/kustomization.yaml': `resources: [child.yaml]\n${patch}`,
      'web/child.yaml': app('child', 'path: child'),
    };
    const model = await modelOf({ 'web.yaml': app('web', 'path: web, targetRevision: v1') }, { tags: { v1 } });
    expect(model.apps.map(({ label }) => label)).toEqual(['web']);
    expect(outputOfApp(model, 'web').faults.map(({ message }) => message)).toEqual([
      '"remove" of "/spec/none" does not apply to Application "child"',
    ]);
  });

  test('has the faults of the files that it lists', async () => {
    const output = await webOutput({
      'web/kustomization.yaml': 'resources:\n- broken.yaml\n- nameless.yaml\n',
      'web/broken.yaml': 'kind: Pod\nmetadata: a: b\n',
      'web/nameless.yaml': 'kind: Pod\n',
    });
    expect(output).toEqual({
      objects: [],
      gaps: ['web/kustomization.yaml:2 fault', 'web/kustomization.yaml:3 fault'],
      faults: ['web/broken.yaml:2 syntax', 'web/nameless.yaml:1 invalid'],
    });
  });

  test('ends where two bases list each other', async () => {
    const output = await webOutput({
      'web/kustomization.yaml': 'resources: [../base]\n',
      ...BASE,
      'base/kustomization.yaml': 'resources:\n- service.yaml\n- ../web\n',
    });
    expect(output).toEqual({ objects: ['Service a'], gaps: ['base/kustomization.yaml:3 fault'], faults: [] });
  });
});

describe('a chart', () => {
  test('without helm, yields its plain apps and says which templates hide others', async () => {
    const output = await webOutput({
      'web/Chart.yaml': CHART,
      'web/templates/plain.yaml': app('plain', 'path: plain'),
      'web/templates/templated.yaml': app('"{{ .Release.Name }}-child"', 'path: child'),
    });
    expect(output).toEqual({
      objects: ['Application plain'],
      gaps: ['source helm-missing', 'web/templates/templated.yaml:2 helm-missing, hides apps'],
      faults: [],
    });
  });

  test('that is known yields what its values declare, and is never called whole', async () => {
    const values = 'valuesObject: { projects: { shop: { description: Shop } } }';
    const source = `chart: argocd-apps, targetRevision: 2.0.0, helm: { ${values} }`;
    const output = await webOutput({ 'web.yaml': app('web', source, 'https://argoproj.github.io/argo-helm') });
    expect(output).toEqual({ objects: ['AppProject shop'], gaps: ['web.yaml:8 chart-registry'], faults: [] });
  });
});

test('equal inputs are rendered once, and a source that is not found has no output', async () => {
  const model = await modelOf({
    'apps.yaml': [
      app('a', 'path: web'),
      app('b', 'path: web'),
      app('c', 'path: web, kustomize: { nameSuffix: x }'),
      app('d', 'path: gone'),
    ].join('---\n'),
    'web/kustomization.yaml': 'resources: [service.yaml]\n',
    'web/service.yaml': object('Service', 'a'),
  });
  expect(outputOfApp(model, 'a')).toBe(outputOfApp(model, 'b'));
  expect(['a', 'c'].map((name) => brief(outputOfApp(model, name)).objects)).toEqual([['Service a'], ['Service ax']]);
  expect(outputOfApp(model, 'd')).toBeUndefined();
});

test('apps that load each other are each found once', async () => {
  const model = await modelOf({
    'root.yaml': app('root', 'path: a'),
    'a/app.yaml': app('in-a', 'path: b'),
    'b/app.yaml': app('in-b', 'path: a'),
  });
  const childrenOf = (source) => model.childrenOf(source).flatMap(({ apps }) => apps.map(({ label }) => label));
  expect(model.sources.map((source) => `${source.app.label} loads ${childrenOf(source)}`).sort()).toEqual([
    'in-a loads in-b',
    'in-b loads in-a',
    'root loads in-a',
  ]);
});

test('a root app whose argocd-apps values declare that same app is followed once around', async () => {
  const spec = {
    project: 'default',
    destination: { server: 'https://kubernetes.default.svc' },
    sources: [
      {
        repoURL: 'https://argoproj.github.io/argo-helm',
        chart: 'argocd-apps',
        targetRevision: '2.0.0',
        helm: { valueFiles: ['$git/values.yaml'] },
      },
      { repoURL: 'https://github.com/acme/gitops', ref: 'git' },
    ],
  };
  const model = await modelOf({
    'root.yaml': JSON.stringify({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: 'root' },
      spec,
    }),
    'values.yaml': JSON.stringify({ applications: { root: spec } }),
  });
  // As it is applied by hand, as that app renders it, and as the rendered app renders it from then on.
  expect(model.apps.map(({ label, at }) => `${label} ${at.file.path}`)).toEqual([
    'root root.yaml',
    'root values.yaml',
    'root values.yaml',
  ]);
});

test('apps that load one folder share its list of producers, so that time does not grow with apps times files', async () => {
  const model = await modelOf({
    'apps.yaml': [app('a', 'path: web'), app('b', 'path: web')].join('---\n'),
    'web/config.yaml': object('ConfigMap', 'a'),
    'web/service.yaml': object('Service', 'a'),
  });
  const [first, second] = model.sources.map(model.childrenOf);
  expect(first.map(({ input }) => input.file.path)).toEqual(['web/config.yaml']);
  expect(second).toBe(first);
});

test("of two ways to one file, the one through an app's first source is kept", async () => {
  const repoURL = 'https://github.com/acme/gitops';
  const sources = [
    { repoURL, path: 'other' },
    { repoURL, path: 'web' },
  ];
  const model = await modelOf({
    'a.yaml': app('a', 'path: web').replace(/source: .*/, `sources: ${JSON.stringify(sources)}`),
    'b.yaml': app('b', 'path: web'),
    'other/service.yaml': object('Service', 'a'),
    'web/config.yaml': object('ConfigMap', 'a'),
  });
  const loaded = model.producers.filter(({ parent }) => parent);
  expect(loaded.map(({ referencedFrom }) => referencedFrom.file.path)).toEqual(['b.yaml']);
});
