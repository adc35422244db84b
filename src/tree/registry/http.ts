// One GET, with the host policy applied to every hop, and with limits on its size and time.

import { lookup as systemLookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Dispatcher } from 'undici';
import { LIMITS, MEGABYTE } from '../../common/limits.ts';
import { cached } from '../../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import { type HostPolicy, notAllowed } from '../hosts.ts';
import { onlyPublic, openConnections, PrivateAddressError } from './connections.ts';

export interface HttpRequest {
  readonly url: URL;
  readonly megabytes: number;
  readonly accept?: string;
  /** Lets the server compress text. */
  readonly isText?: boolean;
  /** Goes to the origin of `url` alone, wherever that redirects. */
  readonly authorization?: string | undefined;
}

export interface HttpResponse {
  /** After any redirects. */
  readonly url: URL;
  readonly status: number;
  /** Empty unless the status is 200. Nothing else that a server says is quoted or acted on. */
  readonly body: Buffer;
  header(name: string): string;
}

export interface HttpSettings {
  readonly hosts: HostPolicy;
  readonly env: NodeJS.ProcessEnv;
  readonly lookup?: LookupFunction;
  readonly seconds?: number;
}

const REDIRECTS = [301, 302, 303, 307, 308];
const MOST_REDIRECTS = 5;
const REQUESTS_PER_HOST = 4;
const TRANSIENT_STATUSES = [500, 502, 503, 504];
const TRANSIENT_ERRORS = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'];

const unreachable = (message: string): UnverifiedReason => ({ reason: 'unreachable', message });

class TooLargeError extends Error {}

export const tryParseUrl = (text: string, base?: URL): URL | undefined =>
  URL.canParse(text, base?.href) ? new URL(text, base) : undefined;

export const isAccessDenied = ({ status }: HttpResponse): boolean => status === 401 || status === 403;

/** For any answer but 200. An anonymous request may get 404 for what is private. */
export function whyNotServed(response: HttpResponse, what: string): UnverifiedReason {
  const message = `${response.url.host} answered ${response.status} for ${what}`;
  return {
    reason: isAccessDenied(response) || response.status === 404 ? 'private-repository' : 'unreachable',
    message,
  };
}

export class Http {
  readonly #settings: HttpSettings;
  /** By whether they may lead to a private address. */
  readonly #connections = new Map<boolean, Promise<Dispatcher>>();
  readonly #turns = new Map<string, LimitFunction>();
  /** The hosts that have stalled or asked for a pause. */
  readonly #givenUp = new Map<string, UnverifiedReason>();
  #bytesLeft = LIMITS.downloadMegabytes * MEGABYTE;

  constructor(settings: HttpSettings) {
    this.#settings = settings;
  }

  async get(request: HttpRequest): Promise<HttpResponse | UnverifiedReason> {
    let { url, authorization } = request;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const refusal = this.#settings.hosts.refusalOf(url);
      if (refusal)
        return redirects === 0 ? refusal : notAllowed(`${request.url.host} redirects, and ${refusal.message}`);
      const response = await this.#hop({ ...request, url, authorization });
      if (isUnverified(response) || !REDIRECTS.includes(response.status)) return response;
      const next = tryParseUrl(response.header('location'), url);
      if (!next) return response;
      if (next.origin !== url.origin) authorization = undefined;
      url = next;
    }
    return unreachable(`${request.url.host} redirects more than ${MOST_REDIRECTS} times`);
  }

  /** Counts bytes against what one run may hold in memory. False once that is spent. */
  reserve(bytes: number): boolean {
    this.#bytesLeft -= bytes;
    return this.#bytesLeft >= 0;
  }

  async close(): Promise<void> {
    for (const opened of await Promise.allSettled(this.#connections.values()))
      if (opened.status === 'fulfilled') await opened.value.destroy();
  }

  /** A transient failure is tried once more. */
  #hop(request: HttpRequest): Promise<HttpResponse | UnverifiedReason> {
    const { host } = request.url;
    const inTurn = cached(this.#turns, host, () => pLimit(REQUESTS_PER_HOST));
    return inTurn(async () => {
      for (let isLast = false; ; isLast = true) {
        const givenUp = this.#givenUp.get(host);
        if (givenUp) return givenUp;
        try {
          const response = await this.#send(request);
          if (response.status === 429)
            return cached(this.#givenUp, host, () => unreachable(`${host} answered 429, a rate limit`));
          if (isLast || !TRANSIENT_STATUSES.includes(response.status)) return response;
        } catch (error) {
          const { code = '' } = error as NodeJS.ErrnoException;
          if (isLast || !TRANSIENT_ERRORS.includes(code)) return this.#whyFailed(error as Error, request);
        }
        await sleep(LIMITS.gitRetrySeconds * 1000);
      }
    });
  }

  async #send({ url, megabytes, accept = '*/*', isText, authorization }: HttpRequest): Promise<HttpResponse> {
    const { hosts, env, lookup = systemLookup as LookupFunction, seconds = LIMITS.downloadSeconds } = this.#settings;
    const isNamed = hosts.isNamed(url);
    const connections = await cached(this.#connections, isNamed, () =>
      openConnections(env, isNamed ? lookup : onlyPublic(lookup)),
    );
    const { statusCode, headers, body } = await connections.request({
      method: 'GET',
      origin: url.origin,
      path: url.pathname + url.search,
      headers: {
        accept,
        'user-agent': 'gitops-lint',
        ...(isText && { 'accept-encoding': 'gzip' }),
        ...(authorization && { authorization }),
      },
      signal: AbortSignal.timeout(seconds * 1000),
    });
    const header = (name: string): string => [headers[name] ?? []].flat().join(', ');
    if (statusCode !== 200) {
      await body.dump();
      return { url, status: statusCode, header, body: Buffer.alloc(0) };
    }
    const maxOutputLength = megabytes * MEGABYTE;
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of body) {
      size += chunk.length;
      if (size > maxOutputLength || !this.reserve(chunk.length)) throw new TooLargeError();
      chunks.push(chunk);
    }
    const sent = Buffer.concat(chunks);
    const bytes = isText && header('content-encoding') === 'gzip' ? gunzipSync(sent, { maxOutputLength }) : sent;
    if (!this.reserve(bytes.length - sent.length)) throw new TooLargeError();
    return { url, status: statusCode, header, body: bytes };
  }

  #whyFailed(error: Error, { url: { host }, megabytes }: HttpRequest): UnverifiedReason {
    const { code = error.name } = error as NodeJS.ErrnoException;
    if (error instanceof PrivateAddressError) return notAllowed(error.message);
    if (this.#bytesLeft < 0) return OVER_DOWNLOAD_LIMIT;
    if (error instanceof TooLargeError || code === 'ERR_BUFFER_TOO_LARGE')
      return { reason: 'limit', message: `what ${host} sends is over the limit of ${megabytes} MB` };
    if (code === 'ERR_INVALID_URL') return unreachable('HTTPS_PROXY or HTTP_PROXY is not a URL');
    const isStalled = error.name === 'TimeoutError' || code === 'UND_ERR_CONNECT_TIMEOUT';
    if (!isStalled) return unreachable(`${host} could not be reached (${code})`);
    return cached(this.#givenUp, host, () => unreachable(`${host} did not answer in time`));
  }
}

export const OVER_DOWNLOAD_LIMIT: UnverifiedReason = {
  reason: 'limit',
  message: `the downloads of this run are over the limit of ${LIMITS.downloadMegabytes} MB`,
};
