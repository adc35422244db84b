// Writes dist/.
import { chmodSync, writeFileSync } from 'node:fs';
import { buildDist } from './dist.mjs';

const root = new URL('..', import.meta.url);

for (const [path, text] of Object.entries(await buildDist())) writeFileSync(new URL(path, root), text);
chmodSync(new URL('dist/cli.js', root), 0o755);
