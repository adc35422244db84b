// Every https host, played by one proxy on loopback that forwards nothing. A host that serves nothing answers 401.
//
//   world.web.chart('https://charts.example.com/stable', 'web', '1.0.0', { 'Chart.yaml': text });   // or oci://HOST/PATH
//   world.web.serve('https://raw.githubusercontent.com/acme/x/v1/a.yaml', { body: text });
//   world.web.serve('https://charts.example.com/*', { status: 503 });       // or a function of the request
//   world.web.logins.set('ghcr.io', 'user:password');                       // world.web.requests is the log
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createSecureContext, TLSSocket } from 'node:tls';
import { lazy } from '../../src/common/memo.ts';
import { type Answer, answerAsRegistry, answerAsRepository, type Published, publish } from './chart-hosts.ts';

export interface WebRequest {
  readonly url: string;
  readonly authorization: string | undefined;
}

/** One that returns nothing has answered by itself, or never will. */
type Route = Answer | ((request: WebRequest, response: ServerResponse) => Answer | undefined);

const secureContext = lazy(() => {
  const cert = process.env.NODE_EXTRA_CA_CERTS ?? '';
  return createSecureContext({ cert: readFileSync(cert), key: readFileSync(cert.replace(/cert\.pem$/, 'key.pem')) });
});

export class Web {
  readonly requests: WebRequest[] = [];
  /** By host, for those that want one. */
  readonly logins = new Map<string, string>();
  readonly #routes = new Map<string, Route>();
  readonly #charts: Published[] = [];
  readonly #server = createServer((request, response) => this.#handle(request, response));

  async listen(): Promise<this> {
    this.#server.on('connect', (_request, socket) => {
      socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
      const secured = new TLSSocket(socket, { isServer: true, secureContext: secureContext() });
      this.#server.emit('connection', secured);
    });
    await new Promise<void>((done) => this.#server.listen(0, '127.0.0.1', done));
    return this;
  }

  /** Leads a client here. The git server is on loopback too, and is reached directly. */
  get env() {
    const proxy = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    const { NODE_EXTRA_CA_CERTS } = process.env;
    return { HTTPS_PROXY: proxy, HTTP_PROXY: proxy, NO_PROXY: '127.0.0.1,localhost', NODE_EXTRA_CA_CERTS };
  }

  /** Without a Chart.yaml, it is a plain artifact. */
  chart(repository: string, name: string, version: string, files: Record<string, string> | Buffer): Published {
    const published = publish(repository, name, version, files);
    this.#charts.push(published);
    return published;
  }

  serve(url: string, route: Route): void {
    this.#routes.set(url, route);
  }

  /** The URLs that were asked for, and that match. */
  asked(pattern = /./): string[] {
    return this.requests.map(({ url }) => url).filter((url) => pattern.test(url));
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  #handle({ url: path, headers }: IncomingMessage, response: ServerResponse): void {
    const url = new URL(`https://${headers.host}${path}`);
    const request = { url: url.href, authorization: headers.authorization };
    this.requests.push(request);
    const address = url.origin + url.pathname;
    const fits = (pattern: string) =>
      pattern.endsWith('*') ? address.startsWith(pattern.slice(0, -1)) : pattern === address;
    const [, route = this.#answer(url, request.authorization)] =
      [...this.#routes].find(([pattern]) => fits(pattern)) ?? [];
    const answer = typeof route === 'function' ? route(request, response) : route;
    if (answer) response.writeHead(answer.status ?? 200, answer.headers).end(answer.body);
  }

  #answer(url: URL, authorization: string | undefined): Answer {
    const login = this.logins.get(url.host);
    const asked = { url, authorization, login: login && `Basic ${Buffer.from(login).toString('base64')}` };
    const answer = answerAsRegistry(asked, this.#charts) ?? answerAsRepository(asked, this.#charts);
    const hasFiles = [...this.#routes.keys()].some((route) => route.startsWith(`${url.origin}/`));
    return answer ?? { status: hasFiles ? 404 : 401 };
  }
}
