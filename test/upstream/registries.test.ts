// Charts that the real Helm packs and pushes, to a real registry and a repository of its own making, both on loopback.
import { execFile, spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { lint } from '../../src/lint.ts';
import { app, object } from '../load/model.ts';
import { chartApp, chartFiles } from '../registry/samples.ts';
import { createWorld } from '../support/world.ts';

const [USER, PASSWORD] = ['bot', 'hunter2'];
const VERSIONS = ['1.0.0', '1.1.0+b7', '2.0.0'];

const helmIn =
  (world, cwd) =>
  async (...args) =>
    (await promisify(execFile)('helm', args, { cwd, env: world.env })).stdout;

async function listen(handle) {
  const server = createServer(handle);
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  return { server, host: `127.0.0.1:${server.address().port}` };
}

/** A folder with an archive for each version. The last refuses the value that the others read. */
async function packCharts(world) {
  const folder = world.folder();
  for (const version of VERSIONS) {
    const guard = version === '2.0.0' ? '{{ if .Values.size }}{{ fail "size is gone" }}{{ end }}\n' : '';
    const template = `${guard}${object('ConfigMap', 'web')}data: { version: "{{ .Chart.Version }}", size: "{{ .Values.size }}" }\n`;
    await helmIn(world, folder)(
      'package',
      world.folder(chartFiles('web', version, { 'templates/config.yaml': template })),
    );
  }
  return folder;
}

async function startRegistry(world, isPrivate) {
  const { server, host } = await listen();
  await new Promise((done) => server.close(done));
  const folder = world.folder(
    chartFiles('login', '1.0.0', { 'templates/config.yaml': `line: {{ htpasswd "${USER}" "${PASSWORD}" }}` }),
  );
  const [, line] = /line: (.*)/.exec(await helmIn(world, folder)('template', '.'));
  const auth = isPrivate
    ? { auth: { htpasswd: { realm: 'test', path: join(world.folder({ users: line }), 'users') } } }
    : {};
  const config = { version: '0.1', storage: { inmemory: {} }, http: { addr: host }, ...auth };
  const path = join(world.folder({ 'config.yml': JSON.stringify(config) }), 'config.yml');
  const registry = spawn('docker-registry', ['serve', path], { stdio: 'ignore' });
  onTestFinished(() => registry.kill());
  await vi.waitFor(() => fetch(`http://${host}/v2/`), { timeout: 30_000 });
  return host;
}

/** Each publishes the charts, and leaves any login of its own in the world's home, as Helm does. */
const HOSTS = {
  async registry(world, isPrivate) {
    const [host, folder] = [await startRegistry(world, isPrivate), await packCharts(world)];
    const helm = helmIn(world, folder);
    if (isPrivate) await helm('registry', 'login', host, '--plain-http', '-u', USER, '-p', PASSWORD);
    for (const version of VERSIONS) await helm('push', `web-${version}.tgz`, `oci://${host}/charts`, '--plain-http');
    return { host, repoURL: `${host}/charts`, asDependency: `oci://${host}/charts` };
  },
  async repository(world, isPrivate) {
    const folder = await packCharts(world);
    await helmIn(world, folder)('repo', 'index', '.');
    const { server, host } = await listen(({ url, headers }, response) => {
      const path = join(folder, decodeURIComponent(basename(url)));
      if (isPrivate && headers.authorization !== `Basic ${btoa(`${USER}:${PASSWORD}`)}`) response.writeHead(401).end();
      else if (existsSync(path)) response.end(readFileSync(path));
      else response.writeHead(404).end();
    });
    onTestFinished(() => server.close().closeAllConnections());
    const repoURL = `http://${host}/charts`;
    if (isPrivate)
      await helmIn(world, folder)('repo', 'add', 'own', repoURL, '--username', USER, '--password', PASSWORD);
    return { host, repoURL, asDependency: repoURL };
  },
};

/** Each app gets a namespace of its own, since all deploy one chart. */
const named = (name, text) =>
  text.replace('name: web', `name: ${name}`).replace(/namespace: \w+ }/, `namespace: ${name} }`);
const SIZED = ', helm: { valuesObject: { size: small } }';

describe.each(Object.keys(HOSTS))('a real %s', (kind) => {
  test.each([false, true])('is read, and with a password: %s', async (isPrivate) => {
    const world = await createWorld();
    const { host, repoURL, asDependency } = await HOSTS[kind](world, isPrivate);
    const files = {
      'exact.yaml': named('exact', chartApp('web', '1.0.0', repoURL, SIZED)),
      'range.yaml': named('range', chartApp('web', '1.x', repoURL, SIZED)),
      'absent.yaml': named('absent', chartApp('web', '1.0.1', repoURL)),
      'wrapper.yaml': app('wrapper', 'path: shop'),
      'shop/Chart.yaml': `apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{ name: web, version: ^2.0.0, repository: "${asDependency}" }]\n`,
    };
    world.add('acme/gitops', { branches: { main: files } });
    const options = { directory: world.checkout(), env: world.env, allowedHosts: [host] };

    const { findings, unverified, run } = await lint(options);
    expect(findings).toMatchObject([
      { rule: 'chart/version-missing', file: 'absent.yaml', help: expect.stringContaining('"1.0.0"') },
    ]);
    expect(unverified).toEqual([]);
    expect(Object.fromEntries(run.listApps().map(({ name, objects }) => [name, objects()[0]?.data]))).toEqual({
      absent: undefined,
      exact: { version: '1.0.0', size: 'small' },
      range: { version: '1.1.0+b7', size: 'small' },
      wrapper: { version: '2.0.0', size: '' },
    });

    const { directory } = world.pullRequest({ 'exact.yaml': files['exact.yaml'].replace('1.0.0', '2.0.0') });
    const bumped = await lint({ ...options, directory, change: { base: 'main', compare: true } });
    expect(bumped.findings).toMatchObject([
      {
        rule: 'helm/render-failed',
        severity: 'error',
        file: 'exact.yaml',
        cause: 'this change moves the chart web from 1.0.0 to 2.0.0',
      },
    ]);
    expect(JSON.stringify(bumped).includes('size is gone'), 'only what anyone can download is quoted').toBe(!isPrivate);

    const asStranger = await lint({ ...options, env: { ...world.env, HELM_CONFIG_HOME: world.folder() } });
    expect(asStranger.unverified.map(({ reason }) => reason)).toEqual(
      isPrivate ? Array(4).fill('private-repository') : [],
    );
  });
});

test('a real registry serves an oci:// source, by tag and by range', async () => {
  const world = await createWorld();
  const { host } = await HOSTS.registry(world, false);
  const source = (name, revision) => app(name, `path: ., targetRevision: "${revision}"`, `oci://${host}/charts/web`);
  const directory = world.folder({ 'tag.yaml': source('tag', '1.1.0_b7'), 'range.yaml': source('range', '>=2') });
  const { findings, run } = await lint({ directory, env: world.env, allowedHosts: [host], argocdVersion: '3.1' });
  expect(run.listApps().map(({ objects }) => objects()[0].data.version)).toEqual(['2.0.0', '1.1.0+b7']);
  // Both apps deploy the chart's one ConfigMap to one namespace.
  expect(findings.map(({ rule, file }) => [rule, file])).toEqual([['resource/shared', 'tag.yaml']]);
});
