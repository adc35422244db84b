import { describe, expect, test } from 'vitest';
import { isRefused } from '../../src/kube/schema/violation.ts';
import { validateBuiltIn } from '../../src/kube/validate.ts';
import { newUnknown, setIn } from '../../src/yaml/edit.ts';
import { objectIdOf } from '../../src/yaml/object-id.ts';
import { parseYaml } from '../../src/yaml/read.ts';
import { SAMPLES } from './samples.ts';

const nodeOf = (text) => parseYaml({ path: 'a.yaml', origin: { kind: 'checkout' }, text }).documents[0].node();
const violationsOf = (node, release) => validateBuiltIn(objectIdOf(node), node, release);

test.each(SAMPLES)('%#: %s', (message, refused, accepted) => {
  const errors = violationsOf(nodeOf(JSON.stringify(refused)), 34).filter((one) => isRefused(one, false));
  expect(errors.map((one) => one.message)).toContainEqual(expect.stringContaining(message));
  expect(violationsOf(nodeOf(JSON.stringify(accepted)), 34)).toEqual([]);
});

const workload = (kind, container, pod = '') =>
  nodeOf(`{apiVersion: apps/v1, kind: ${kind}, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: a, image: a, ${container}}], ${pod}}}}}`);

const MOUNT = 'volumeMounts: [{name: data, mountPath: /data}]';

describe('by release', () => {
  const verdicts = (node, releases) =>
    releases.map((release) => {
      const [first] = violationsOf(node, release);
      return first && isRefused(first, true);
    });

  test("a StatefulSet's pods are refused for certain only by a new one", () => {
    expect(verdicts(workload('StatefulSet', 'imagePullPolicy: Often'), [undefined, 31, 34])).toEqual([
      false,
      false,
      true,
    ]);
  });

  test('a field is unknown before it came', () => {
    const node = workload('Deployment', '', 'hostUsers: false');
    expect(verdicts(node, [undefined, 24, 25])).toEqual([undefined, true, undefined]);
  });

  test('a field that is like no other may belong to a release that the table lacks', () => {
    expect(verdicts(workload('Deployment', 'teleport: true'), [undefined, 34, 99])).toEqual([false, true, false]);
  });
});

test.each([
  ['', 'imagePullPolicy: Always', '"imagePullPolicy" belongs under spec.template.spec.containers[0].'],
  ['nodeSelector: {}', '', '"nodeSelector" belongs under spec.template.spec.'],
  ['limits: {}', '', '"limits" belongs under spec.template.spec.containers[0].resources.'],
  ['resources: {request: {cpu: 1}}', '', 'Did you mean "requests"?'],
  ['readynessProbe: {}', '', 'Did you mean "readinessProbe"?'],
])('advises on the unknown field %s%s', (container, pod, advice) => {
  expect(violationsOf(workload('Deployment', container, pod))).toMatchObject([{ kind: 'unknown-field', advice }]);
});

test.each([['volumes'], ['volumes', '0'], ['volumes', '0', 'name']])(
  'nothing rests on an unknown %s %s %s',
  (...path) => {
    const node = workload('Deployment', MOUNT, 'volumes: [{name: other}]');
    const unknown = newUnknown(node, { reason: 'transformer', message: 'not modelled' });
    expect(violationsOf(node)).toHaveLength(1);
    expect(violationsOf(setIn(node, ['spec', 'template', 'spec', ...path], unknown))).toEqual([]);
  },
);

test("no message quotes a Secret's value", () => {
  const secret = nodeOf(`{apiVersion: v1, kind: Secret, metadata: {name: a}, type: kubernetes.io/dockerconfigjson,
    data: {a: hunter2!}, stringData: {b: 271828, .dockerconfigjson: hunter3}}`);
  const texts = violationsOf(secret).map(({ message, advice }) => `${message} ${advice}`);
  expect(texts).toHaveLength(3);
  expect(texts.join()).not.toMatch(/hunter|271828/);
});
