// Writes the files that are derived from the source. CI runs it and fails on a difference.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadSource } from './load-source.mjs';
import { rulesPage } from './rules-page.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));

const { RULES } = await loadSource('src/rules/index.ts');

/** Each generated file, with the function that gives its text. */
const FILES = {
  'docs/rules.md': () => rulesPage(RULES),
  'schema/config.schema.json': async () => {
    const { configSchema } = await loadSource('src/config/schema.ts');
    return `${JSON.stringify(configSchema(RULES), null, 2)}\n`;
  },
};

for (const [path, generate] of Object.entries(FILES)) {
  const file = join(root, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, await generate());
}
