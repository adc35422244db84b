// Charts through the real helm.

import { expect, test } from 'vitest';
import { Helm } from '../../src/helm/run.ts';
import { releaseOfSource } from '../../src/render/releases.ts';
import { render } from '../../src/render/render.ts';
import { get } from '../../src/yaml/node.ts';
import { positionOf } from '../../src/yaml/position.ts';
import { app, brief, CHART, modelOf, object, outputOfApp } from '../load/model.ts';

const FILES = {
  'web.yaml': app('web', 'path: web, helm: { valuesObject: { name: shop } }'),
  'web/Chart.yaml': CHART,
  'web/templates/app.yaml': app('{{ .Values.name }}-child', 'path: child'),
  'web/templates/service.yaml': object('Service', '{{ .Values.name }}'),
};

test('a chart that declares apps yields its other objects too, traced to the values', async () => {
  const output = outputOfApp(await modelOf(FILES, { helm: true }), 'web');
  expect(brief(output)).toEqual({ objects: ['Service shop', 'Application shop-child'], gaps: [], faults: [] });
  expect(positionOf(get(output.objects[0].body(), 'metadata', 'name'))).toMatchObject({ file: 'web.yaml', line: 8 });
});

test('a chart that fails has a fault, and gaps for itself and its apps', async () => {
  const model = await modelOf({ ...FILES, 'web/templates/bad.yaml': '{{ fail "no" }}\n' }, { helm: true });
  expect(brief(outputOfApp(model, 'web'))).toEqual({
    objects: [],
    gaps: ['source helm-values', 'web/templates/app.yaml:2 helm-values, hides apps'],
    faults: ['web/Chart.yaml:1 template'],
  });
});

test('render runs helm on a chart that declares no app, though the loader does not ask for that', async () => {
  const { 'web/templates/app.yaml': _, ...workload } = FILES;
  const model = await modelOf(workload, { helm: true });
  const [source] = model.sources;
  expect(model.outputOf(source)).toBeUndefined();

  const helm = new Helm(process.env);
  const release = await releaseOfSource(source);
  const input = { kind: 'chart', chart: source.contents.chart, release, areValuesGuessed: false, runsHelm: true };
  const output = await render(input, { helm }).finally(() => helm.close());
  expect(brief(output)).toEqual({ objects: ['Service shop'], gaps: [], faults: [] });
});
