// Jsonnet through the real program.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renderJsonnet } from '../../src/render/jsonnet.ts';
import { get } from '../../src/yaml/node.ts';
import { inputOf, startJsonnet } from '../jsonnet/programs.ts';
import { brief } from '../load/model.ts';
import { describeCases } from '../support/cases.ts';
import { createWorld, link } from '../support/world.ts';

describeCases(new URL('jsonnet-cases', import.meta.url));

async function outputOf(files, { settings = undefined, seconds = undefined } = {}) {
  return renderJsonnet((await inputOf(files, settings)).jsonnet, startJsonnet(process.env, seconds));
}

test('a file outside the closure is not read, however the import is written', async () => {
  const outside = join((await createWorld()).folder({ note: "'Outside'" }), 'note');
  const imports = [
    `import '${outside}'`,
    `importstr /* a comment */ @"${outside}"`,
    `std.decodeUTF8(importbin '${outside}')`,
    `import '${'../'.repeat(20)}${outside}'`,
    `import '${outside.replace('/', '\\u002f')}'`,
    `import ('${outside}')`,
    "import 'link'",
    "std.extVar('code')",
  ];
  const files = Object.fromEntries(imports.map((code, index) => [`web/${index}.jsonnet`, `{ kind: ${code} }`]));
  const output = await outputOf(
    { ...files, 'web/link': link(outside), 'web/inside.jsonnet': `{ kind: 'Inside' }` },
    { settings: `{ extVars: [{ name: code, code: true, value: "import '${outside}'" }] }` },
  );
  expect(output.objects.map(({ id }) => id.kind)).toEqual(['Inside']);
  expect(output.gaps).toHaveLength(imports.length);
});

test.each([
  ['time', 'local f(n) = if n == 0 then 1 else f(n - 1) + f(n - 1); f(60)', 1, 'exceeds the limit of 1 s'],
  ['memory', "local f(s, n) = if n == 0 then s else f(s + s, n - 1); f('x', 40)", undefined, 'MB of memory'],
])('a file that needs too much %s is unverified', async (_, code, seconds, message) => {
  const { gaps, faults } = await outputOf({ 'web/main.jsonnet': code }, { seconds });
  expect(gaps).toMatchObject([{ why: { reason: 'limit', message: expect.stringContaining(message) } }]);
  expect(faults).toEqual([]);
});

test('values from YAML that the C++ program parsed itself are only assumed', async () => {
  const isGo = execFileSync('jsonnet', ['--version'], { encoding: 'utf8' }).includes('Go implementation');
  const output = await outputOf({
    'web/a.jsonnet': "std.parseYaml('kind: Service')",
    'web/b.jsonnet': "{ kind: 'Pod' }",
  });
  expect(brief(output).gaps).toEqual(isGo ? [] : ['web/a.jsonnet:1 jsonnet']);
  const assumed = output.objects.map(({ body }) => get(body(), 'kind').assumption !== undefined);
  expect(assumed).toEqual([!isGo, false]);
});
