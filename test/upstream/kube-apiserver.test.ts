// Our verdicts on objects, against those of a real kube-apiserver. KUBE_MUTATIONS=all tries every mutation.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { kubeTableOf } from '../../scripts/kube-table.mjs';
import { REMOVED_IN } from '../../src/kube/removed.ts';
import table from '../../src/kube/schema/built-in.json' with { type: 'json' };
import { seeded } from '../golang/random.ts';
import { SAMPLES } from '../kube/samples.ts';
import { startApiServer } from './api-server.ts';
import { mutationsOf, readObjects } from './kube-mutations.ts';
import { compare, install, MODES, verdictOn } from './kube-verdicts.ts';

const OBJECTS = readObjects(new URL('../data/kube-objects.yaml', import.meta.url));
const [CRD] = readObjects(new URL('../data/kube-crd.yaml', import.meta.url));

let server = null;
beforeAll(async () => {
  server = await startApiServer();
  await install(server, CRD);
}, 180_000);
afterAll(() => server?.stop());

test('the table has the kinds and the fields of this release', async () => {
  const fresh = kubeTableOf([JSON.parse((await server.send('GET', '/openapi/v2')).text)]);
  const builtIn = Object.entries(fresh.kinds).filter(([kind]) => !kind.startsWith(CRD.spec.group));
  expect(table.kinds).toEqual(Object.fromEntries(builtIn));
  const fieldsIn = (line) =>
    line.split(' ').flatMap((field) => (field.includes('<') ? [] : field.replace(/[(>].*/, '')));
  for (const [type, line] of Object.entries(fresh.types))
    if (!type.includes(CRD.spec.names.kind)) expect(fieldsIn(table.types[type]), type).toEqual(fieldsIn(line));
});

test('no version that is called removed is served', async () => {
  for (const key of REMOVED_IN.keys()) {
    const [apiVersion, kind] = key.split(' ');
    expect(await server.collectionOf({ apiVersion, kind }, 'default'), key).toBeUndefined();
  }
});

test.each(MODES)('%s, the server agrees with the samples', async (mode) => {
  for (const [message, refused, accepted] of SAMPLES) {
    expect((await server.apply(refused, mode)).refusal, message).toBeDefined();
    expect((await server.apply(accepted, mode)).refusal, message).toBeUndefined();
  }
});

test.each(MODES)('%s, the objects that are mutated are valid', async (mode) => {
  for (const object of OBJECTS) {
    expect((await server.apply(object, mode)).refusal, object.kind).toBeUndefined();
    expect(verdictOn(object, mode, server.minor, CRD), object.kind).toBe('none');
  }
});

function sample(all, count) {
  const { below } = seeded(1);
  const left = [...all];
  return Array.from({ length: count }, () => left.splice(below(left.length), 1)[0]);
}

test('no mutation that the server accepts is an error, and nine in ten that it refuses are', async () => {
  const all = mutationsOf(OBJECTS);
  const mutations = process.env.KUBE_MUTATIONS === 'all' ? all : sample(all, 3000);
  const rows = await compare(server, mutations, CRD);

  const falseErrors = rows.filter((row) => !row.refusal && [row.verdict, row.withNoRelease].includes('error'));
  expect(falseErrors.map(({ about }) => about)).toEqual([]);

  const refused = rows.filter(({ refusal }) => refusal);
  const counts = MODES.map((mode) => {
    const inMode = refused.filter((row) => row.mode === mode);
    const count = (verdict) => inMode.filter((row) => row.verdict === verdict).length;
    return { mode, refused: inMode.length, errors: count('error'), warnings: count('warning') };
  });
  expect(refused.filter(({ verdict }) => verdict === 'error').length / refused.length).toBeGreaterThanOrEqual(0.9);
  if (mutations === all) return console.info(all.length, counts);
  expect(new Set(mutations.map(({ kind }) => kind)).size).toBe(31);
  // The warnings are mostly for what a live object may supply, which server-side apply is meant for.
  expect(counts).toEqual([
    { mode: 'client-side', refused: 1497, errors: 1313, warnings: 137 },
    { mode: 'server-side', refused: 2151, errors: 1975, warnings: 52 },
  ]);
});
