import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RELEASES } from '../../src/argocd/version.ts';
import { execute } from '../support/execute.ts';
import { ROOT } from '../support/root.ts';
import { createWorld } from '../support/world.ts';

const STRING = { type: 'string' };
const object = (properties, required = []) => ({ type: 'object', properties, required });

function crd(kind, spec) {
  const schema = { openAPIV3Schema: object({ spec, status: STRING }, ['spec']) };
  const text = JSON.stringify({ spec: { names: { kind }, versions: [{ name: 'v1alpha1', schema }] } });
  return { [`manifests/crds/${kind.toLowerCase()}-crd.yaml`]: text };
}

const NAMES = RELEASES.map(([name]) => name);
const NEWEST = NAMES.at(-1);

/** Made-up CRDs, in which a few fields come and go. */
function filesOf(release) {
  const isFrom = (first) => NAMES.indexOf(release) >= NAMES.indexOf(first);
  const source = object({
    labels: { type: 'object', additionalProperties: STRING },
    mode: { ...STRING, ...(isFrom('2.6') && { enum: ['fast', 'safe'] }) },
    note: { ...STRING, maxLength: 9 },
    count: { 'x-kubernetes-int-or-string': true },
    ...(!isFrom('2.4') && { ksonnet: STRING }),
    ...(isFrom('2.8') &&
      !isFrom('3.0') && { values: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } }),
    ...(isFrom(NEWEST) && { unreleased: { type: 'boolean' } }),
  });
  const spec = object(
    { project: STRING, source, ...(isFrom('2.6') && { sources: { type: 'array', items: source } }) },
    ['project'],
  );
  const set = object({ template: object({ spec }, ['spec']) });
  return { VERSION: `${release}.0\n`, ...crd('Application', spec), ...(isFrom('2.4') && crd('ApplicationSet', set)) };
}

async function generate(tags) {
  const world = await createWorld({ 'argoproj/argo-cd': { branches: { master: filesOf(NEWEST) }, tags } });
  const output = join(world.folder(), 'fields.json');
  const args = ['scripts/crd-fields.mjs', world.repository('argoproj/argo-cd').directory, output];
  return { output, ...(await execute(process.execPath, args, { cwd: ROOT, env: world.env })) };
}

const TAGS = Object.fromEntries(NAMES.slice(0, -1).map((name) => [`v${name}.0`, filesOf(name)]));

test('the table has each field with its type, and the first and last release that has it', async () => {
  // A release candidate is older than its release, and what it lacks must not count.
  const { code, stderr, output } = await generate({ ...TAGS, 'v2.6.0-rc1': filesOf('2.5') });
  expect([code, stderr]).toEqual([0, '']);
  expect(JSON.parse(readFileSync(output, 'utf8'))).toEqual({
    Application: {
      spec: 'object!',
      'spec.project': 'string!',
      'spec.source': 'object',
      'spec.source.count': 'int-or-string',
      'spec.source.ksonnet': 'string||2.3',
      'spec.source.labels': 'map of string',
      'spec.source.mode': 'string|||one of fast safe|2.6',
      'spec.source.note': 'string|||at most 9|2.2',
      'spec.source.unreleased': `boolean|${NEWEST}`,
      'spec.source.values': 'map of any|2.8|2.14',
      'spec.sources': 'array|2.6',
      'spec.sources[]': 'same as spec.source|2.6',
    },
    ApplicationSet: { spec: 'object!', 'spec.template': 'object', 'spec.template.spec': 'same as Application spec!' },
  });
});

test('a clone that lacks a release is refused', async () => {
  const { 'v2.9.0': _, ...tags } = TAGS;
  expect(await generate(tags)).toMatchObject({ code: 2, stderr: expect.stringContaining('has no tag of Argo CD 2.9') });
});
