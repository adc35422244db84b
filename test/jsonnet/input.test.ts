// What tells two sources of Jsonnet apart, and what their text says before any evaluation.

import { expect, test } from 'vitest';
import { LIMITS } from '../../src/common/limits.ts';
import { directoryKey, jsonnetMayDeclare } from '../../src/render/jsonnet-input.ts';
import { link } from '../support/world.ts';
import { inputOf } from './programs.ts';

const FILES = {
  'web/main.jsonnet': "[import '../lib/a.libsonnet', import 'absent.libsonnet']",
  'web/plain.yaml': 'kind: Service',
  'lib/a.libsonnet': "importstr 'text'",
  'lib/text': 'one',
};

async function keyOf(changes, settings = undefined) {
  const { contents, jsonnet } = await inputOf({ ...FILES, ...changes }, settings);
  return directoryKey(contents, jsonnet);
}

test('the key changes with the closure, the plain files and the variables, and with nothing else', async () => {
  const original = await keyOf({});
  expect(await keyOf({ 'lib/unused.libsonnet': '{}', 'web/README.md': 'text' })).toBe(original);
  const changed = [
    await keyOf({ 'lib/text': 'two' }),
    await keyOf({ 'web/plain.yaml': 'kind: Pod' }),
    await keyOf({ 'web/absent.libsonnet': '{}' }),
    await keyOf({}, '{ extVars: [{ name: a, value: "1" }] }'),
    await keyOf({}, '{ extVars: [{ name: a, value: "1", code: true }] }'),
    await keyOf({}, '{ tlas: [{ name: a, value: "1" }] }'),
  ];
  expect(new Set([original, ...changed]).size).toBe(7);
});

test("only text in the closure says that it may declare Argo CD's objects", async () => {
  const group = "'argoproj.io/v1alpha1'";
  const mayDeclare = async (changes) => jsonnetMayDeclare((await inputOf({ ...FILES, ...changes })).jsonnet);
  expect(await mayDeclare({ 'lib/unused.libsonnet': group })).toBe(false);
  expect(await mayDeclare({ 'lib/a.libsonnet': group })).toBe(true);
  expect(await mayDeclare({ 'lib/text': group })).toBe(true);
});

test('links that give one file endless paths stop at the limit', async () => {
  const { jsonnet } = await inputOf({
    'web/main.jsonnet': "[import 'a/main.jsonnet', import 'b/main.jsonnet']",
    'web/a': link('.'),
    'web/b': link('.'),
  });
  const { modules } = jsonnet.program;
  expect(modules).toHaveLength(LIMITS.jsonnetFiles + 1);
  expect(modules.at(-1).imports[0].target).toMatchObject({ why: { reason: 'limit' } });
});
