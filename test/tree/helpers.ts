import { createHash } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { LintOptions } from '../../src/common/options.ts';
import { findRoot } from '../../src/tree/checkout/root.ts';
import type { Tree } from '../../src/tree/tree.ts';
import { openWorkspace } from '../../src/tree/workspace.ts';
import type { Resolution, Workspace } from '../../src/tree/workspace-types.ts';
import type { World } from '../support/world.ts';

export const ARGOCD = { of: 'argocd', ranges: true } as const;
export const GIT = { of: 'git' } as const;
export const CHARTS = 'https://github.com/acme/charts';

export async function open(world: World, directory: string, options: Partial<LintOptions> = {}, extraUrls = []) {
  const all = { directory, env: world.env, ...options };
  const workspace = await openWorkspace(await findRoot(all), all, extraUrls);
  onTestFinished(() => workspace.close());
  return workspace;
}

export function treeOf(resolution: Resolution): Tree {
  if (resolution.status !== 'found') throw new Error(JSON.stringify(resolution));
  return resolution.tree;
}

export async function baseOf(workspace: Workspace) {
  const base = await workspace.base();
  if ('reason' in base) throw new Error(base.message);
  return base;
}

/** A file's text, or why it is unverified. */
export async function text(tree: Tree, path: string) {
  const file = await tree.read(path);
  return 'reason' in file ? file : file.bytes.toString();
}

/** What the file `name` holds at a revision, `missing`, or `unverified: REASON`. */
export async function outcome(resolving: Promise<Resolution>) {
  const resolution = await resolving;
  if (resolution.status === 'found') return text(resolution.tree, 'name');
  return resolution.status === 'missing' ? 'missing' : `unverified: ${resolution.why.reason}`;
}

export const count = (world: World, command: string) =>
  world.server.requests.filter((request) => request.command === command).length;

export const configure = (world: World, config: string) => appendFileSync(join(world.env.HOME, '.gitconfig'), config);

/** Every path below a folder, with its content's hash and its time. */
export function snapshot(directory: string): string[] {
  return readdirSync(directory, { recursive: true, encoding: 'utf8' }).map((path) => {
    const stats = statSync(join(directory, path));
    const content = stats.isFile() ? readFileSync(join(directory, path)) : '';
    return `${path} ${stats.mtimeMs} ${createHash('sha1').update(content).digest('hex')}`;
  });
}
