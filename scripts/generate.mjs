// Writes the files that are derived from the source. CI runs it and fails on a difference.
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import { build } from 'esbuild';
import { rulesPage } from './rules-page.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));

/** The exports of a TypeScript module, which Node 20 cannot import. */
async function load(path) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [path],
    bundle: true,
    platform: 'node',
    format: 'cjs',
    write: false,
  });
  const module = { exports: {} };
  compileFunction(outputFiles[0].text, ['module', 'require'])(module, createRequire(import.meta.url));
  return module.exports;
}

const { RULES } = await load('src/rules/index.ts');

/** Each generated file, with the function that gives its text. */
const FILES = {
  'docs/rules.md': () => rulesPage(RULES),
  'schema/config.schema.json': async () => {
    const { configSchema } = await load('src/config/schema.ts');
    return `${JSON.stringify(configSchema(RULES), null, 2)}\n`;
  },
};

for (const [path, generate] of Object.entries(FILES)) {
  const file = join(root, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, await generate());
}
