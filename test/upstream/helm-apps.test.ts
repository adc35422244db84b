// Charts, rendered by the real Helm 3 and Helm 4.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Helm } from '../../src/helm/run.ts';
import { lint } from '../../src/lint.ts';
import { chart, chartFiles, RELEASE, ROOT_APP } from '../helm/charts.ts';
import { describeCases } from '../support/cases.ts';
import { createWorld, link, type World } from '../support/world.ts';

function find(name) {
  const program = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (!program) throw new Error(`${name} is not on PATH`);
  return program;
}

describe.each(['helm3', 'helm'])('%s', (name) => {
  let world: World;
  beforeEach(async () => {
    world = await createWorld();
    vi.stubEnv('PATH', world.folder({ helm: link(find(name)) }) + delimiter + process.env.PATH);
    onTestFinished(() => vi.unstubAllEnvs());
  });

  describeCases(new URL('helm-cases', import.meta.url));

  async function render(files, seconds = undefined) {
    const helm = new Helm({ ...world.env, PATH: process.env.PATH }, seconds);
    try {
      return await helm.render(chartFiles(files), RELEASE);
    } finally {
      helm.close();
      expect(readdirSync(world.env.TMPDIR)).toEqual([]);
    }
  }

  test.each(['folder', 'archive'])('loads nothing that a schema refers to, also of a subchart: %s', async (form) => {
    const schema = JSON.stringify({ $ref: `${world.server.url}/schema.json`, required: ['absent'] });
    const inner = {
      'inner/Chart.yaml': 'apiVersion: v2\nname: inner\nversion: 1.0.0\n',
      'inner/values.schema.json': schema,
      'inner/templates/cm.yaml': 'kind: Inner\n',
    };
    const folder = world.folder(inner);
    execFileSync('tar', ['-czf', 'inner.tgz', 'inner'], { cwd: folder });
    const subchart =
      form === 'archive'
        ? { 'charts/inner-1.0.0.tgz': readFileSync(join(folder, 'inner.tgz')) }
        : Object.fromEntries(Object.entries(inner).map(([path, text]) => [`charts/${path}`, text]));
    const result = await render({ ...chart('kind: Outer\n'), 'values.schema.json': schema, ...subchart });
    expect(result).toEqual({ text: expect.stringContaining('kind: Inner') });
    expect(world.server.requests).toEqual([]);
  });

  test('a link that leaves the repository is not followed', async () => {
    const outside = join(world.folder({ 'name.txt': 'outside' }), 'name.txt');
    const files = chart(undefined, '{{ .Files.Get "out.txt" }}{{ .Files.Get "in.txt" }}');
    const inChart = Object.entries({ ...files, 'out.txt': link(outside), 'in.txt': link('../name.txt') });
    const main = Object.fromEntries(inChart.map(([path, content]) => [`chart/${path}`, content]));
    world.add('acme/gitops', { branches: { main: { ...main, 'root.yaml': ROOT_APP, 'name.txt': 'inside' } } });
    const report = await lint({ directory: world.checkout(), env: { ...world.env, PATH: process.env.PATH } });
    expect(report.sources.map(({ app }) => app)).toEqual(['inside', 'root']);
    // Both apps load the chart, and so both deploy the Application in it.
    expect(report.findings.map(({ rule, file }) => [rule, file])).toEqual([
      ['source/symlink-escape', 'chart/out.txt'],
      ['resource/shared', 'root.yaml'],
    ]);
  });

  test('a template that never ends is stopped in time', async () => {
    const loop = '{{ $n := until 9999 }}{{ range $n }}{{ range $n }}{{ range $n }}{{ end }}{{ end }}{{ end }}';
    expect(await render(chart(loop), 1)).toEqual({
      why: { reason: 'limit', message: 'helm exceeds the limit of 1 s' },
    });
  });

  test.runIf(process.platform === 'linux')('a template that wants gigabytes is stopped in memory', async () => {
    expect(await render(chart('{{ len (repeat 2000000000 "x") }}'))).toEqual({
      why: { reason: 'limit', message: expect.stringContaining('1024 MB of memory') },
    });
  });
});
