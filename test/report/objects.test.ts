// What a report says of the objects that apps deploy, beyond the line and the text of a finding.
import { expect, test } from 'vitest';
import { objectsLine } from '../../src/format/parts.ts';
import { app, configMap, lintMain, resources } from './samples.ts';

const custom = (kind, name) => `apiVersion: example.com/v1\nkind: ${kind}\nmetadata: {name: ${name}}\n`;

const CRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ovens.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Oven, plural: ovens}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-validations: [{rule: "true"}]}}
`;

test('objects with no CRD in sight are counted, and not listed', async () => {
  const objects = [configMap('web'), CRD, custom('Oven', 'a'), custom('Wheel', 'a'), custom('Wheel', 'b')];
  const report = await lintMain({ 'apps/web.yaml': app('web', 'web'), 'web/all.yaml': objects.join('---\n') });
  expect([...report.findings, ...report.unverified]).toEqual([]);
  expect(report.summary.objects).toEqual({ validated: 3, withoutSchema: 2, fragments: 0, withCelRules: 1 });
  expect(objectsLine(report.summary)).toBe(
    'Validated 3 of 5 objects; no CRD or schema is in sight for 2; the CEL rules for 1 were not evaluated',
  );
});

test('an object of a version that its CRD refuses is validated, and a server-side patch is not', async () => {
  const patch = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}
spec: {replicas: 3}
`;
  const objects = [CRD, custom('Oven', 'a').replace('/v1', '/v2'), patch];
  const report = await lintMain({ 'apps/web.yaml': app('web', 'web'), 'web/all.yaml': objects.join('---\n') });
  expect(report.findings).toMatchObject([{ message: 'the CRD of Oven does not serve the version "v2"' }]);
  expect(objectsLine(report.summary)).toBe(
    'Validated 2 of 3 objects; 1 can only be a server-side patch of what the cluster has',
  );
});

test('a fault that ten overlays inherit is one finding with ten apps', async () => {
  const names = Array.from({ length: 10 }, (_, index) => `env${index}`);
  const overlays = names.flatMap((name) => [
    [`apps/${name}.yaml`, app(name, name)],
    [`${name}/kustomization.yaml`, `${resources('../base')}namePrefix: ${name}-\n`],
  ]);
  const { findings } = await lintMain({
    ...Object.fromEntries(overlays),
    'base/kustomization.yaml': resources('map.yaml'),
    'base/map.yaml': `${configMap('web')}data:\n  port: 80\n`,
  });
  expect(findings).toMatchObject([{ rule: 'resource/invalid', file: 'base/map.yaml', line: 6, apps: names }]);
});
