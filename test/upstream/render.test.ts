// Charts through the real helm.

import { expect, test } from 'vitest';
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
    gaps: ['source fault', 'web/templates/app.yaml:2 helm-values, hides apps'],
    faults: ['web/templates/bad.yaml:1 template'],
  });
});
