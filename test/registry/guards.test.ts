// What a stranger's pull request cannot make a run do. Every server here is the test's own, on loopback.
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HostPolicy, isPublicAddress } from '../../src/tree/hosts.ts';
import { Http } from '../../src/tree/registry/http.ts';
import { app } from '../load/model.ts';
import { tarOf } from '../support/chart-hosts.ts';
import { createWorld } from '../support/world.ts';
import { chartApp, chartFiles, lintIn, STABLE, worldOf } from './samples.ts';

/** A server that counts its connections. */
async function serve(handle = (_request, response) => response.end('ok')) {
  const server = createServer(handle);
  const seen = { connections: 0, host: '' };
  server.on('connection', () => seen.connections++);
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => server.close().closeAllConnections());
  seen.host = `127.0.0.1:${server.address().port}`;
  return seen;
}

function httpWith({ allowedHosts = [], ...settings }) {
  const http = new Http({ hosts: new HostPolicy({ allowedHosts }, []), env: {}, ...settings });
  onTestFinished(() => http.close());
  return (url, more = {}) => http.get({ url: new URL(url), megabytes: 1, ...more });
}

describe('addresses', () => {
  test.each([
    ...[
      '0.0.0.0',
      '10.1.2.3',
      '100.64.0.1',
      '127.0.0.2',
      '169.254.1.1',
      '172.31.0.1',
      '192.168.0.1',
      '255.255.255.255',
    ],
    ...['::', '::1', '::ffff:10.0.0.1', '::ffff:7f00:1', '64:ff9b::a00:1', 'fd00::1', 'fe80::1', 'ff02::1'],
  ])('%s is not public', (address) => expect(isPublicAddress(address)).toBe(false));

  test.each(['172.32.0.1', '100.128.0.1', '203.1.2.3', '2a00::1'])('%s is public', (address) => {
    expect(isPublicAddress(address)).toBe(true);
  });

  test.each([[['127.0.0.1']], [['127.0.0.2', '127.0.0.1']]])(
    'a name that resolves to %j is refused',
    async (addresses) => {
      const found = addresses.map((address) => ({ address, family: 4 }));
      const lookup = (_name, { all }, done) => (all ? done(null, found) : done(null, addresses[0], 4));
      expect(await httpWith({ lookup })('https://charts.example.com/index.yaml')).toEqual({
        reason: 'host-not-allowed',
        message: 'charts.example.com has a private address',
      });
    },
  );

  test('--allow-host lifts that for the one host and port', async () => {
    const [allowed, other] = [await serve(), await serve()];
    const get = httpWith({ allowedHosts: [allowed.host] });
    expect((await get(`http://${allowed.host}/`)).body.toString()).toBe('ok');
    expect(await get(`http://${other.host}/`)).toMatchObject({ reason: 'host-not-allowed' });
    expect(other.connections).toBe(0);
  });
});

describe('every hop', () => {
  const CHALLENGE = (realm) => ({ status: 401, headers: { 'www-authenticate': `Bearer realm="${realm}"` } });
  const HOPS = {
    'the repoURL': [(target) => target, () => {}],
    'a redirect': [
      () => STABLE,
      (web, location) => web.serve(`${STABLE}/index.yaml`, { status: 302, headers: { location } }),
    ],
    "an index's entry": [
      () => STABLE,
      (web, target) =>
        web.serve(`${STABLE}/index.yaml`, { body: `entries: { web: [{ version: 1.0.0, urls: ["${target}"] }] }` }),
    ],
    'a token server': [() => 'quay.io/acme', (web, target) => web.serve('https://quay.io/*', CHALLENGE(target))],
    'a next page of tags': [
      () => 'quay.io/acme',
      (web, target) =>
        web.serve('https://quay.io/*', { body: '{"tags":[]}', headers: { link: `<${target}>; rel="next"` } }),
    ],
  };

  test.each(Object.keys(HOPS))('%s cannot lead to a private address', async (hop) => {
    const inside = await serve();
    const target = `http://${inside.host}/x`;
    const [repoURL, prepare] = HOPS[hop];
    const world = await worldOf({ 'web.yaml': chartApp('web', '1.x', repoURL(target)) });
    prepare(world.web, target);
    const { findings, open } = await lintIn(world);
    expect([findings, open]).toEqual([[], [expect.stringMatching(/^host-not-allowed: .*not a public host name/)]]);
    expect(inside.connections).toBe(0);
  });

  test.each([
    'http://charts.example.com',
    'https://charts.example.com:8443',
    'https://user:hunter2@charts.example.com',
    'https://charts',
    'https://charts.corp.internal',
    'https://chartmuseum.tools.svc',
  ])('%s is not asked, even through a proxy', async (repoURL) => {
    const world = await worldOf({ 'web.yaml': chartApp('web', '1.0.0', repoURL) });
    const { open } = await lintIn(world);
    expect([open, world.web.requests]).toEqual([[expect.stringMatching(/^host-not-allowed: (?!.*hunter2)/)], []]);
  });

  test('redirects end', async () => {
    const world = await worldOf({ 'web.yaml': chartApp('web', '1.0.0') });
    world.web.serve(`${STABLE}/*`, { status: 302, headers: { location: 'again' } });
    expect((await lintIn(world)).open).toEqual(['unreachable: charts.example.com redirects more than 5 times']);
    expect(world.web.requests).toHaveLength(6);
  });
});

describe('which hosts are asked', () => {
  const FILES = {
    'web.yaml': chartApp('web', '1.0.0'),
    'cache.yaml': chartApp('cache', '1.0.0', 'docker.io/acme'),
    'tool.yaml': app('tool', 'path: tool'),
    'tool/kustomization.yaml':
      'resources: [https://raw.githubusercontent.com/acme/x/v1/a.yaml, https://files.example.net/a.yaml]',
  };
  const [CHARTS, HUB, RAW] = ['charts.example.com', 'registry-1.docker.io', 'raw.githubusercontent.com'];

  test.each([
    [{}, [CHARTS, RAW, HUB]],
    [{ offline: true }, []],
    [{ chartHosts: [] }, [RAW]],
    [{ chartHosts: ['docker.io'] }, [RAW, HUB]],
    [{ chartHosts: ['*.example.com'], allowedHosts: ['files.example.net'] }, [CHARTS, 'files.example.net', RAW]],
  ])('with %j', async (options, hosts) => {
    const world = await worldOf(FILES);
    const { findings, open } = await lintIn(world, options);
    expect([...new Set(world.web.asked().map((url) => new URL(url).host))].sort()).toEqual(hosts);
    expect([findings, open.length]).toEqual([[], 4]);
  });
});

describe('size and time', () => {
  test.each([
    ['as it is sent', {}, Buffer.alloc(2 ** 20 + 1)],
    ['once it is unpacked', { 'content-encoding': 'gzip' }, gzipSync(Buffer.alloc(2 ** 20 + 1))],
  ])('an answer is capped %s', async (_, headers, body) => {
    const { host } = await serve((_request, response) => response.writeHead(200, headers).end(body));
    expect(await httpWith({ allowedHosts: [host] })(`http://${host}/`, { isText: true })).toEqual({
      reason: 'limit',
      message: `what ${host} sends is over the limit of 1 MB`,
    });
  });

  test('a host that stalls in the middle of an answer is given up', async () => {
    let requests = 0;
    const { host } = await serve((_request, response) => response.write(String(requests++)));
    const get = httpWith({ allowedHosts: [host], seconds: 1 });
    const why = { reason: 'unreachable', message: `${host} did not answer in time` };
    expect([await get(`http://${host}/a`), await get(`http://${host}/b`), requests]).toEqual([why, why, 1]);
  });

  test('a host gets four requests at once, and none after a 429', async () => {
    const held = [];
    const { host } = await serve((_request, response) => {
      if (held.push(response) === 4) for (const one of held) one.writeHead(429).end();
    });
    const get = httpWith({ allowedHosts: [host] });
    const answers = await Promise.all(Array.from({ length: 9 }, (_, index) => get(`http://${host}/${index}`)));
    expect([new Set(answers.map(({ reason }) => reason)), held.length]).toEqual([new Set(['unreachable']), 4]);
  });

  test.each([
    ['a 502', (response) => response.writeHead(502).end()],
    ['a reset', (response) => response.destroy()],
  ])('%s is tried once more', async (_, fail) => {
    let requests = 0;
    const { host } = await serve((_request, response) => (requests++ === 0 ? fail(response) : response.end('ok')));
    expect([(await httpWith({ allowedHosts: [host] })(`http://${host}/`)).status, requests]).toEqual([200, 2]);
  });

  test('an endless list of tags proves nothing missing', async () => {
    const world = await worldOf({ 'web.yaml': chartApp('web', '1.x', 'quay.io/acme') });
    world.web.serve('https://quay.io/*', { body: '{"tags":["0.1.0"]}', headers: { link: '<list>; rel="next"' } });
    expect(await lintIn(world)).toMatchObject({
      findings: [],
      open: ['limit: quay.io lists more than 100 pages of tags'],
    });
  });

  test('a proxy that is no URL is named', async () => {
    const world = await createWorld();
    const get = httpWith({ env: { ...world.env, HTTPS_PROXY: 'http://[' } });
    expect(await get(STABLE)).toEqual({ reason: 'unreachable', message: 'HTTPS_PROXY or HTTP_PROXY is not a URL' });
  });
});

describe('archives', () => {
  const CHART = { path: 'web/Chart.yaml', text: chartFiles('web', '1.0.0')['Chart.yaml'] };

  test.each([
    [
      'a path that climbs out',
      tarOf([CHART, { path: 'web/../../x', text: 'x' }]),
      /^unreadable: .*outside its own root/,
    ],
    ['an absolute path', tarOf([CHART, { path: '/x', text: 'x' }]), /^unreadable: .*outside its own root/],
    [
      'a path with backslashes',
      tarOf([CHART, { path: 'web/..\\..\\x', text: 'x' }]),
      /^unreadable: .*outside its own root/,
    ],
    [
      'a file below a link',
      tarOf([CHART, { path: 'web/a', type: 'SymbolicLink', linkpath: '..' }, { path: 'web/a/x', text: 'x' }]),
      /^unreadable: .*not a sound/,
    ],
    ['a page of HTML', Buffer.from('<html>'.repeat(200)), /^unreadable: .*not a sound/],
    ['a second layer of gzip', gzipSync(tarOf([CHART])), /^unreadable: .*not a sound/],
    ['101 MB of zeros', gzipSync(Buffer.alloc(101 * 2 ** 20)), /^limit: .*100 MB/],
  ])('one with %s is unverified', async (_, archive, expected) => {
    const world = await worldOf({ 'web.yaml': chartApp('web', '1.0.0') });
    world.web.chart(STABLE, 'web', '1.0.0', archive);
    expect(await lintIn(world)).toMatchObject({ findings: [], open: [expect.stringMatching(expected)] });
  });

  test('a link in one leads to no file of this machine', async () => {
    const world = await worldOf({
      'web.yaml': chartApp('web', '1.0.0', STABLE, ', helm: { valueFiles: [link.yaml] }'),
    });
    const linkpath = `${world.folder({ 'secret.yaml': 'a: b: hunter2' })}/secret.yaml`;
    world.web.chart(STABLE, 'web', '1.0.0', tarOf([CHART, { path: 'web/link.yaml', type: 'SymbolicLink', linkpath }]));
    const { findings, report } = await lintIn(world);
    expect(findings).toEqual(['error source/symlink-escape web.yaml', 'error helm/values-missing web.yaml']);
    expect(JSON.stringify(report)).not.toContain('hunter2');
  });

  test("a registry's archive must fit its digest", async () => {
    const world = await worldOf({ 'web.yaml': chartApp('web', '1.0.0', 'quay.io/acme') });
    world.web.chart('oci://quay.io/acme', 'web', '1.0.0', chartFiles('web', '1.0.0'));
    world.web.serve('https://blobs.example.net/*', { body: tarOf([CHART]) });
    expect((await lintIn(world)).open).toEqual(['unreadable: quay.io sends an archive that does not fit its digest']);
  });
});
