import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { app } from '../load/model.ts';
import { writeFiles } from '../support/world.ts';
import { chartApp, chartFiles, lintIn, STABLE, worldOf } from './samples.ts';

const LOGIN = 'bot:hunter2';
const auth = Buffer.from(LOGIN).toString('base64');
const REPOSITORIES = {
  '.config/helm/repositories.yaml': `repositories:\n- { url: ${STABLE}/, username: bot, password: hunter2 }\n`,
};
const dockerConfig = (host) => JSON.stringify({ auths: { [host]: { auth } } });

const hostsThatGotIt = ({ web }) => [
  ...new Set(
    web.requests.filter(({ authorization }) => authorization?.includes(auth)).map(({ url }) => new URL(url).host),
  ),
];

async function privateRegistry(home, version = '1.0.0', more = {}) {
  const world = await worldOf({ 'web.yaml': chartApp('web', version, 'quay.io/acme'), ...more });
  world.web.chart('oci://quay.io/acme', 'web', '1.0.0', chartFiles('web', '1.0.0'));
  world.web.logins.set('quay.io', LOGIN);
  writeFiles(world.env.HOME, home);
  return world;
}

test.each([
  ['.config/helm/registry/config.json', 'quay.io'],
  ['.docker/config.json', 'https://quay.io/v1/'],
])('a login in %s opens its registry, and nothing follows the redirect to its storage', async (path, key) => {
  const world = await privateRegistry({ [path]: dockerConfig(key) });
  expect(await lintIn(world)).toMatchObject({ findings: [], open: [] });
  expect(hostsThatGotIt(world)).toEqual(['quay.io']);
  expect(world.web.requests.at(-1)).toEqual({
    url: expect.stringContaining('blobs.example.net'),
    authorization: undefined,
  });
});

test("another host's login is not sent", async () => {
  const world = await privateRegistry({ '.docker/config.json': dockerConfig('quay.io.example.com') });
  expect((await lintIn(world)).open).toEqual(['private-repository: quay.io answered 401 for acme/web']);
  expect(hostsThatGotIt(world)).toEqual([]);
});

test('a login is not sent where a stranger is served', async () => {
  const world = await privateRegistry({ '.docker/config.json': dockerConfig('quay.io') });
  world.web.logins.clear();
  expect([(await lintIn(world)).open, hostsThatGotIt(world)]).toEqual([[], []]);
});

test('a token server on another host gets no login', async () => {
  const world = await privateRegistry({ '.docker/config.json': dockerConfig('quay.io') });
  const headers = { 'www-authenticate': 'Bearer realm="https://tokens.example.net/"' };
  world.web.serve('https://quay.io/*', { status: 401, headers });
  expect((await lintIn(world)).open).toEqual([expect.stringMatching(/^private-repository: .*tokens.example.net/)]);
  expect(world.web.requests.filter(({ url, authorization }) => authorization && !url.includes('quay.io'))).toEqual([]);
});

test("a credential helper is asked for the host that Docker's config names", async () => {
  const world = await privateRegistry({ '.docker/config.json': '{"auths":{"quay.io":{}},"credsStore":"test"}' });
  const script = `#!/bin/sh\nread server\n[ "$1 $server" = "get quay.io" ] && echo '{"Username":"bot","Secret":"hunter2"}'\n`;
  const folder = world.folder({ 'docker-credential-test': script });
  chmodSync(join(folder, 'docker-credential-test'), 0o755);
  const { report } = await lintIn(world);
  expect(report.summary.notes).toContain(
    'docker-credential-test gave no login for quay.io, so it was asked without one.',
  );
  const PATH = `${folder}:${process.env.PATH}`;
  expect([(await lintIn(world, {}, { PATH })).open, hostsThatGotIt(world)]).toEqual([[], ['quay.io']]);
});

test('a file of logins that does not parse is named, and not quoted', async () => {
  const { report } = await lintIn(await privateRegistry({ '.docker/config.json': '{"auths": [hunter2' }));
  expect(report.summary.notes).toEqual([expect.stringMatching(/config.json could not be read \(it does not parse\)/)]);
  expect(JSON.stringify(report)).not.toContain('hunter2');
});

test("a Helm repository's login goes neither to an archive on another host, nor to a plain file on its own", async () => {
  const world = await worldOf({
    'web.yaml': chartApp('web', '1.0.0'),
    'tool.yaml': app('tool', 'path: tool'),
    'tool/kustomization.yaml': `resources: [${STABLE}/a.yaml]`,
  });
  const elsewhere = 'https://files.example.net';
  world.web.chart(elsewhere, 'web', '1.0.0', chartFiles('web', '1.0.0'));
  const body = `entries: { web: [{ version: 1.0.0, urls: ["${elsewhere}/web-1.0.0.tgz"] }] }`;
  world.web.serve(`${STABLE}/*`, ({ authorization }) =>
    authorization === `Basic ${auth}` ? { body } : { status: 401 },
  );
  writeFiles(world.env.HOME, REPOSITORIES);
  const { open } = await lintIn(world, { allowedHosts: ['charts.example.com'] });
  expect(open).toEqual(['remote-file: charts.example.com answered 401 for /stable/a.yaml']);
  expect(world.web.requests.filter(({ authorization }) => authorization).map(({ url }) => url)).toEqual([
    `${STABLE}/index.yaml`,
  ]);
});

const SECRET = `apiVersion: v1
kind: Secret
metadata: { name: quay, labels: { argocd.argoproj.io/secret-type: repo-creds } }
stringData: { url: quay.io, username: bot, password: hunter2 }
`;

test("a committed Secret supplies no login, and leaves open what a stranger cannot find; the user's own settles it", async () => {
  const world = await privateRegistry({}, '2.0.0', { 'secret.yaml': SECRET });
  world.web.logins.clear();
  const asStranger = await lintIn(world);
  expect([asStranger.findings, asStranger.open]).toEqual([
    [],
    [expect.stringContaining('but Argo CD has a login there')],
  ]);
  expect(hostsThatGotIt(world)).toEqual([]);

  world.web.logins.set('quay.io', LOGIN);
  writeFiles(world.env.HOME, { '.docker/config.json': dockerConfig('quay.io') });
  expect(await lintIn(world)).toMatchObject({ findings: ['error chart/version-missing web.yaml'], open: [] });
});
