import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { expect, test, vi } from 'vitest';
import { makeScratch } from '../../src/common/scratch.ts';
import { createWorld, type World } from '../support/world.ts';
import { count, GIT, open, outcome } from './helpers.ts';

const PROGRAM = `
  import { findRoot } from '../../src/tree/checkout/root.ts';
  import { openWorkspace } from '../../src/tree/workspace.ts';
  process.stdin.on('data', () => { throw new Error('crash'); });
  const options = { directory: '.' };
  findRoot(options).then((root) => openWorkspace(root, options, [])).then((workspace) => workspace.resolveBranch('other'));
`;

async function hangingWorld(): Promise<World> {
  const world = await createWorld({ 'acme/gitops': { branches: { main: { a: '' }, other: { b: '' } } } });
  world.server.fault('*', 'hang', 'fetch');
  return world;
}

const fetchStarted = (world: World) => vi.waitFor(() => expect(count(world, 'fetch')).toBe(1), 30_000);

test.each(['SIGINT', 'SIGTERM', 'crash'] as const)('a run that ends by %s in a fetch leaves no folder', async (end) => {
  const world = await hangingWorld();
  const outfile = join(world.folder(), 'run.cjs');
  const resolveDir = fileURLToPath(new URL('.', import.meta.url));
  buildSync({ stdin: { contents: PROGRAM, resolveDir }, bundle: true, platform: 'node', outfile });
  const child = spawn(process.execPath, [outfile], { cwd: world.checkout(), env: world.env });
  await fetchStarted(world);
  expect(readdirSync(world.env.TMPDIR)).toHaveLength(1);
  if (end === 'crash') child.stdin.write('now');
  else child.kill(end);
  expect(await once(child, 'close')).toEqual(end === 'crash' ? [1, null] : [null, end]);
  expect(readdirSync(world.env.TMPDIR)).toEqual([]);
});

test('closing ends the fetches that are under way', async () => {
  const world = await hangingWorld();
  const workspace = await open(world, world.checkout());
  const pending = outcome(workspace.resolveBranch('other'));
  await fetchStarted(world);
  await workspace.close();
  expect(await pending).toBe('unverified: unreachable');
  expect(await outcome(workspace.resolve('https://github.com/acme/charts', '', GIT))).toBe('unverified: unreachable');
  expect(readdirSync(world.env.TMPDIR)).toEqual([]);
});

test('listens for signals only while there is a folder', () => {
  const before = process.listenerCount('SIGTERM');
  const scratch = makeScratch('test');
  expect(process.listenerCount('SIGTERM')).toBe(before + 1);
  scratch.remove();
  expect(process.listenerCount('SIGTERM')).toBe(before);
});

test('names an unusable TMPDIR', async () => {
  const TMPDIR = join((await createWorld()).folder(), 'nowhere');
  expect(() => makeScratch('test', { env: { TMPDIR } })).toThrow(/Set TMPDIR/);
});
