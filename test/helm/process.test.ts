// What reaches helm and what is left of it, seen through a shell script in its place.
import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Helm } from '../../src/helm/run.ts';
import { createWorld } from '../support/world.ts';
import { chart, chartFiles, RELEASE, ROOT_APP } from './charts.ts';

async function withHelm(script) {
  const world = await createWorld();
  const bin = world.folder({ helm: `#!/bin/sh\nlog="\${0%/*}/log"\n${script}\n` });
  chmodSync(join(bin, 'helm'), 0o755);
  return { world, log: join(bin, 'log'), env: { ...world.env, PATH: bin + delimiter + world.env.PATH } };
}

function start(env, seconds = undefined) {
  const helm = new Helm(env, seconds);
  onTestFinished(() => helm.close());
  return helm;
}

test('helm gets no token, and homes that are empty', async () => {
  const { env } = await withHelm('env; ls -A "$HOME"; true');
  const given = { ...env, GITHUB_TOKEN: 'private', 'INPUT_GIT-TOKEN': 'private', HELM_PLUGINS: env.HOME };
  const { text } = await start(given).render(chartFiles(chart()), RELEASE);
  expect(text).not.toMatch(/private|\.gitconfig/);
  const homes = text.split('\n').filter((line) => /^(HOME|HELM_\w+|KUBECONFIG)=/.test(line));
  expect(homes).toHaveLength(6);
  for (const line of homes) expect(line).toContain(`=${env.TMPDIR}/gitops-lint-helm-`);
});

test('a helm that cannot start is not taken for a chart that fails', async () => {
  const { env } = await withHelm('echo "no version is set for helm" >&2; exit 1');
  expect(await start(env).render(chartFiles(chart()), RELEASE)).toMatchObject({ why: { reason: 'helm-missing' } });
});

test('a chart that ran out of time is not run again for its other apps', async () => {
  const { env, log } = await withHelm('echo run >> "$log"; exec sleep 30');
  const helm = start(env, 1);
  const why = { reason: 'limit', message: 'helm exceeds the limit of 1 s' };
  expect(await helm.render(chartFiles(chart()), RELEASE)).toEqual({ why });
  expect(await helm.render(chartFiles(chart()), { ...RELEASE, name: 'other' })).toEqual({ why });
  expect(readFileSync(log, 'utf8')).toBe('run\n');
});

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // Where nothing reaps orphans, one that has ended stays listed.
    return !existsSync('/proc') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

test.each(['SIGINT', 'SIGTERM'])('%s ends helm and leaves no scratch folder', async (signal) => {
  const { world, env, log } = await withHelm('echo $$ > "$log"; exec sleep 60');
  const files = Object.fromEntries(Object.entries(chart()).map(([path, text]) => [`chart/${path}`, text]));
  world.add('acme/gitops', { branches: { main: { ...files, 'root.yaml': ROOT_APP } } });
  const outfile = join(world.folder(), 'cli.mjs');
  buildSync({
    entryPoints: [fileURLToPath(new URL('../../src/cli/main.ts', import.meta.url))],
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
  });
  const cli = execFile(process.execPath, [outfile, world.checkout(), '--offline'], { env });
  const ended = new Promise((done) => cli.on('exit', done));
  await vi.waitFor(() => expect(readFileSync(log, 'utf8')).toMatch(/^\d+\n$/), 30_000);
  const pid = Number(readFileSync(log, 'utf8'));
  expect(isRunning(pid)).toBe(true);
  cli.kill(signal);
  await ended;
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false), 5000);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});
