// A real kube-apiserver and its etcd, on loopback, with no controllers and no webhooks.
import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** `program` is the kube-apiserver to run. etcd comes from PATH. */
export async function startApiServer(program = 'kube-apiserver') {
  const folder = mkdtempSync(join(tmpdir(), 'api-server-'));
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  writeFileSync(join(folder, 'sa.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
  writeFileSync(join(folder, 'tokens.csv'), `${token},admin,1,system:masters\n`);
  const [etcdPort, peerPort, port] = await freePorts(3);
  const etcdUrl = `http://127.0.0.1:${etcdPort}`;

  const log = openSync(join(folder, 'log'), 'a');
  let failure = '';
  const start = (command, args) =>
    spawn(command, args, { cwd: folder, stdio: ['ignore', log, log] })
      .on('error', (error) => (failure = error.message))
      .on('exit', () => (failure ||= `${command} has exited`));
  const children = [
    start('etcd', [
      '--data-dir=etcd',
      `--listen-client-urls=${etcdUrl}`,
      `--advertise-client-urls=${etcdUrl}`,
      `--listen-peer-urls=http://127.0.0.1:${peerPort}`,
    ]),
    start(program, [
      `--etcd-servers=${etcdUrl}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      '--endpoint-reconciler-type=none',
      `--secure-port=${port}`,
      '--cert-dir=certs',
      '--token-auth-file=tokens.csv',
      '--authorization-mode=AlwaysAllow',
      '--service-account-issuer=https://local.invalid',
      '--service-account-key-file=sa.key',
      '--service-account-signing-key-file=sa.key',
      '--service-cluster-ip-range=10.0.0.0/16',
      '--allow-privileged=true',
      // These refuse an object for what the cluster lacks, which is never judged.
      '--disable-admission-plugins=ServiceAccount,Priority,RuntimeClass,NamespaceLifecycle',
    ]),
  ];
  closeSync(log);

  const agent = new Agent({ keepAlive: true, maxSockets: 4 });
  let ca = null;
  async function send(method, path, body, type = 'application/json') {
    ca ??= readFileSync(join(folder, 'certs/apiserver.crt'));
    const headers = { authorization: `Bearer ${token}`, 'content-type': type, accept: 'application/json' };
    const sent = request({ host: '127.0.0.1', port, method, path, headers, agent, ca });
    const [response] = await once(sent.end(body && JSON.stringify(body)), 'response');
    const text = Buffer.concat(await response.toArray()).toString();
    return { status: response.statusCode, text, warning: response.headers.warning ?? '' };
  }

  async function stop() {
    agent.destroy();
    const running = children.filter((child) => child.pid && child.exitCode === null && child.signalCode === null);
    await Promise.all(running.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    rmSync(folder, { recursive: true, force: true });
  }

  const deadline = Date.now() + 120_000;
  while ((await send('GET', '/readyz').catch(() => undefined))?.status !== 200) {
    if (failure || Date.now() > deadline) {
      const output = readFileSync(join(folder, 'log'), 'utf8').slice(-2000);
      await stop();
      throw new Error(`The API server did not start: ${failure || 'it is not ready'}\n${output}`);
    }
    // The certificate may have been read while it was being written.
    ca = null;
    await sleep(250);
  }

  const resources = new Map();
  /** Undefined if the server does not serve the kind. */
  async function collectionOf({ apiVersion, kind }, namespace) {
    const root = apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
    const find = () => resources.get(root)?.find((resource) => resource.kind === kind && !resource.name.includes('/'));
    if (!find()) {
      const { status, text } = await send('GET', root);
      resources.set(root, status === 200 ? JSON.parse(text).resources : []);
    }
    const resource = find();
    return resource && `${root}${resource.namespaced ? `/namespaces/${namespace}` : ''}/${resource.name}`;
  }

  /** Sends a new object as a sync does, without storing it. `refusal` is undefined if the server accepts it. */
  async function apply(object, mode, { dryRun = true } = {}) {
    const { name, namespace } = object.metadata ?? {};
    const collection = await collectionOf(object, encodeURIComponent(namespace || 'default'));
    if (!collection) return { refusal: 'the kind is not served', warning: '' };
    const query = `?fieldManager=test${dryRun ? '&dryRun=All' : ''}`;
    const ofObject = `${collection}/${encodeURIComponent(name)}${query}&force=true`;
    const { status, text, warning } =
      mode === 'server-side'
        ? await send('PATCH', ofObject, object, 'application/apply-patch+yaml')
        : await send('POST', `${collection}${query}`, object);
    return { refusal: status < 300 ? undefined : text, warning };
  }

  const minor = Number.parseInt(JSON.parse((await send('GET', '/version')).text).minor, 10);
  return { minor, send, apply, collectionOf, stop };
}
