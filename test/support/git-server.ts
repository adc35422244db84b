// Serves bare repositories on loopback through `git http-backend`. See world.ts for how tests use it.
import { spawn } from 'node:child_process';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gunzipSync } from 'node:zlib';

export type Fault =
  | 'hang'
  | 'reset'
  | 401
  | 403
  | 404
  | 429
  | 500
  | 502
  /** Refuses in git's own protocol, with this message. */
  | { error: string }
  /** Answers 401 to any credentials, and serves a request that has none. */
  | 'anonymous-only'
  | 'no-filters'
  /** Protocol version 0, where only advertised commits can be fetched. */
  | 'old-protocol'
  /** Answers 401 unless this token is the password. */
  | { token: string }
  /** Redirects to the same path on this origin, or to the repository `as` there. */
  | { redirect: string; as?: string };

export interface GitRequest {
  /** Such as `acme/gitops` or `gitlab.com/acme/charts`. */
  repository: string;
  /** Every conversation starts with `advertise`. */
  command: 'advertise' | 'ls-refs' | 'fetch';
  /** The objects that a fetch asks for. */
  wants: string[];
  /** Every Authorization header, with Basic ones decoded to `user:password`. */
  credentials: string[];
}

export interface GitServer {
  url: string;
  requests: GitRequest[];
  /** Makes a repository (`*` for all) misbehave, or behave again. `only` limits the fault to one command, and `times` to the next requests. */
  fault(repository: string, fault: Fault | undefined, only?: GitRequest['command'], times?: number): void;
  close(): Promise<void>;
}

/** The repository that a request path names, however its URL was spelt before the rewrite. */
function repositoryOf(path: string): string {
  return path
    .toLowerCase()
    .replace(/^\/hosts\/(?:[^/@]*@)?([^/:]+)(?::\d+(?=\/))?[/:]/, '/$1/')
    .replace(/\/+/g, '/')
    .replace(/^\/(?:github\.com\/)?|(?:\.git)?\/?$/g, '');
}

function credentialsOf({ headersDistinct }: IncomingMessage): string[] {
  return (headersDistinct.authorization ?? []).map((header) =>
    /^basic /i.test(header) ? Buffer.from(header.slice(6), 'base64').toString() : header,
  );
}

/** A line of git's protocol starts with its own length. */
const packet = (text: string): string => (text.length + 4).toString(16).padStart(4, '0') + text;

function runBackend(env: NodeJS.ProcessEnv, filters: boolean, body: Buffer, response: ServerResponse): void {
  const args = ['-c', `uploadpack.allowFilter=${filters}`, 'http-backend'];
  const backend = spawn('git', args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
  const chunks: Buffer[] = [];
  backend.stdin.on('error', () => {}).end(body);
  backend.stdout.on('data', (chunk) => chunks.push(chunk));
  backend.on('close', () => {
    const output = Buffer.concat(chunks);
    const end = output.indexOf('\r\n\r\n');
    const head = output.toString('latin1', 0, end);
    const status = Number(/^Status: (\d+)/m.exec(head)?.[1] ?? 200);
    response.writeHead(status, { 'Content-Type': /^Content-Type: (.*)/m.exec(head)?.[1] ?? 'text/plain' });
    response.end(output.subarray(end + 4));
  });
}

/** A repository that `directoryOf` does not know answers as a private one does. */
export async function serveGit(directoryOf: (repository: string) => string | undefined): Promise<GitServer> {
  const requests: GitRequest[] = [];
  const faults = new Map<string, { fault: Fault | undefined; only?: GitRequest['command']; times: number }>();

  const server = createServer(async (request, response) => {
    let body: Buffer = Buffer.concat(await request.toArray().catch(() => []));
    if (request.headers['content-encoding'] === 'gzip') body = gunzipSync(body);
    const [, path = '', service = '', query = ''] =
      /^(.*?)(\/info\/refs|\/git-upload-pack)?(?:\?(.*))?$/.exec(request.url ?? '') ?? [];
    const repository = repositoryOf(path);
    const command = request.method === 'GET' ? 'advertise' : body.includes('command=ls-refs') ? 'ls-refs' : 'fetch';
    const wants = [...body.toString('latin1').matchAll(/want ([0-9a-f]{40,64})/g)].map((match) => match[1]);
    const credentials = credentialsOf(request);
    requests.push({ repository, command, wants, credentials });

    const rule = faults.get(repository) ?? faults.get('*');
    const fault = rule && (rule.only ?? command) === command && rule.times-- > 0 ? rule.fault : undefined;
    const directory = directoryOf(repository);
    if (fault === 'hang') return;
    if (fault === 'reset') return void request.socket.resetAndDestroy();
    if (typeof fault === 'number' && fault !== 401) return void response.writeHead(fault).end();
    if (typeof fault === 'object' && 'error' in fault) {
      response.writeHead(200, { 'Content-Type': 'application/x-git-upload-pack-result' });
      return void response.end(packet(`ERR ${fault.error}`));
    }
    if (typeof fault === 'object' && 'redirect' in fault) {
      const location = `${fault.redirect}${fault.as ? `/${fault.as}` : path}${service}?${query}`;
      return void response.writeHead(301, { Location: location }).end();
    }
    const lacksToken = typeof fault === 'object' && !credentials.some((pair) => pair.endsWith(`:${fault.token}`));
    const refused = lacksToken || (fault === 'anonymous-only' && credentials.length > 0);
    if (fault === 401 || refused || directory === undefined) {
      return void response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
    }
    const env = {
      PATH: process.env.PATH,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_PROJECT_ROOT: directory,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: fault === 'old-protocol' ? '' : String(request.headers['git-protocol'] ?? ''),
      PATH_INFO: service || '/',
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'] ?? '',
    };
    runBackend(env, fault !== 'no-filters', body, response);
  });

  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    fault: (repository, fault, only, times = Number.POSITIVE_INFINITY) =>
      void faults.set(repository, { fault, only, times }),
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}
