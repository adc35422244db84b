// What reaches jsonnet and what is left of it, seen through a shell script in its place.

import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { renderJsonnet } from '../../src/render/jsonnet.ts';
import { brief } from '../load/model.ts';
import { createWorld } from '../support/world.ts';
import { inputOf, startJsonnet } from './programs.ts';

async function withJsonnet(script) {
  const world = await createWorld();
  const bin = world.folder({ jsonnet: `#!/bin/sh\nlog="\${0%/*}/log"\n${script}\n` });
  chmodSync(join(bin, 'jsonnet'), 0o755);
  const env = { ...world.env, PATH: bin + delimiter + world.env.PATH };
  return { env, logged: () => readFileSync(join(bin, 'log'), 'utf8') };
}

const TWO_FILES = { 'web/a.jsonnet': '[]', 'web/b.jsonnet': 'null' };

test('jsonnet gets no token, no library path, no link, and no path that the repository wrote', async () => {
  const { env } = await withJsonnet('env; echo "$@"; find . -type l; cat ./*');
  const files = {
    'web/main.jsonnet': "// import 'private'\n[importstr '/private', import '../../private', importbin 'private']",
    'web/private.txt': 'private',
  };
  const { jsonnet: input } = await inputOf(files, `{ tlas: [{ name: a, code: true, value: "import '/private'" }] }`);
  const jsonnet = startJsonnet({ ...env, GITHUB_TOKEN: 'private', JSONNET_PATH: '/private' });
  const [{ stdout }] = await jsonnet.evaluate(input.program);
  expect(stdout).toContain(`HOME=${env.TMPDIR}/gitops-lint-jsonnet-`);
  expect(stdout).toContain("import 'stub-0-0'");
  expect(stdout).not.toContain('private');
  jsonnet.close();
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

test('equal files of two trees are evaluated once, in one process', async () => {
  const { env, logged } = await withJsonnet('echo run >> "$log"; echo "[[], null]"');
  const jsonnet = startJsonnet(env);
  for (const { jsonnet: input } of [await inputOf(TWO_FILES), await inputOf(TWO_FILES)])
    expect(await jsonnet.evaluate(input.program)).toMatchObject([{ stdout: '[]' }, { stdout: 'null' }]);
  expect(logged()).toBe('run\n');
});

test('after one file runs out of time, its source is not run again, for the next file or another app', async () => {
  const { env, logged } = await withJsonnet('echo run >> "$log"; exec sleep 30');
  const jsonnet = startJsonnet(env, 1);
  for (const settings of ['{}', '{ extVars: [{ name: a, value: b }] }']) {
    const { gaps } = await renderJsonnet((await inputOf(TWO_FILES, settings)).jsonnet, jsonnet);
    const reasons = new Set(gaps.map(({ why }) => `${why.reason}: ${why.message}`));
    expect([...reasons]).toEqual(['limit: jsonnet exceeds the limit of 1 s']);
  }
  // Once for both files, and once for the first.
  expect(logged()).toBe('run\nrun\n');
});

test.each([
  ['cannot start', 'echo "no version is set" >&2; exit 1', 'source jsonnet'],
  ['prints no JSON', 'echo hello', 'web/main.jsonnet:1 jsonnet'],
  ['prints without end', 'exec yes', 'web/main.jsonnet:1 limit'],
])('a jsonnet that %s is not taken for a file that fails', async (_, script, gap) => {
  const { env } = await withJsonnet(script);
  const { jsonnet: input } = await inputOf({ 'web/main.jsonnet': '[]' });
  expect(brief(await renderJsonnet(input, startJsonnet(env)))).toEqual({ objects: [], gaps: [gap], faults: [] });
});

// These lines have the form that go-jsonnet's error formatter gives them.
test.each([
  'module-0.jsonnet:2:6-11 Unknown variable: title\n\n{ a: title }\n',
  'RUNTIME ERROR: Field does not exist: title\n\tmodule-0.jsonnet:2:6-11\tobject <anonymous>\n\tField "a"\t\n',
])("go-jsonnet's errors are placed too", async (stderr) => {
  const { env } = await withJsonnet(`cat >&2 <<'END'\n${stderr}END\nexit 1`);
  const { jsonnet: input } = await inputOf({ 'web/main.jsonnet': '\n{ a: title }' });
  expect(brief(await renderJsonnet(input, startJsonnet(env))).faults).toEqual(['web/main.jsonnet:2 template']);
});
