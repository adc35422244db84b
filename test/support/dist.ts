// The way to dist/ for every test that runs it. A stale bundle fails the test here, so it cannot pass on old code.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildDist } from '../../scripts/dist.mjs';
import { ROOT } from './root.ts';

const expected = await buildDist();

/** Throws unless dist/ is what the sources give. */
export function assertDistIsCurrent() {
  const stale = Object.keys(expected).filter((path) => readFileSync(join(ROOT, path), 'utf8') !== expected[path]);
  if (stale.length > 0) throw new Error(`Stale: ${stale.join(', ')}. Run "npm run bundle".`);
}

export function cliPath() {
  assertDistIsCurrent();
  return join(ROOT, 'dist/cli.js');
}
