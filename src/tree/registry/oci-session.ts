// Requests to one name of a registry, with the token or the login that it asks for (the distribution spec's flow).

import { cached } from '../../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import { type Http, type HttpRequest, type HttpResponse, isAccessDenied, tryParseUrl } from './http.ts';
import { DOCKER_HUB, type Logins } from './logins.ts';

export interface OciAnswer {
  readonly response: HttpResponse;
  /** Whether a login was used for it. */
  readonly isPrivate: boolean;
}

const TOKEN_MEGABYTES = 1;

export function parseJson(bytes: Buffer): Record<string, unknown> {
  try {
    return { ...JSON.parse(bytes.toString()) };
  } catch {
    return {};
  }
}

/** A login goes to a token server only on the registry's own host, or on the domain just above it, as GitLab's is. */
function isOwnRealm(realm: URL, registry: URL): boolean {
  if (realm.protocol !== registry.protocol) return false;
  if (registry.host === DOCKER_HUB) return realm.host === 'auth.docker.io';
  return [realm.hostname, `registry.${realm.hostname}`].includes(registry.hostname);
}

export class OciSession {
  /** The registry's last WWW-Authenticate header. */
  #challenge = '';
  /** The Authorization header for each login, or the answer that refused it. '' is no login. */
  readonly #grants = new Map<string, Promise<string | HttpResponse | UnverifiedReason>>();

  constructor(
    private readonly registry: URL,
    private readonly name: string,
    private readonly http: Http,
    private readonly logins: Logins,
  ) {}

  /** Asks anonymously first, to learn whether the answer is public. */
  async get(request: HttpRequest): Promise<OciAnswer | UnverifiedReason> {
    const response = await this.#getAs('', request);
    if (isUnverified(response)) return response;
    const login = isAccessDenied(response) ? await this.logins.ofRegistry(this.registry.host) : undefined;
    if (!login) return { response, isPrivate: false };
    const again = await this.#getAs(login, request);
    return isUnverified(again) ? again : { response: again, isPrivate: true };
  }

  async #getAs(login: string, request: HttpRequest): Promise<HttpResponse | UnverifiedReason> {
    const challenge = this.#challenge;
    const grant = await cached(this.#grants, `${login}\n${challenge}`, () => this.#grant(login, challenge));
    if (typeof grant !== 'string') return grant;
    // A page of tags may name any URL as the next.
    const authorization = request.url.origin === this.registry.origin ? grant : undefined;
    const response = await this.http.get({ ...request, authorization });
    if (isUnverified(response) || response.status !== 401 || challenge !== '') return response;
    if (response.url.origin !== this.registry.origin) return response;
    this.#challenge = response.header('www-authenticate');
    return this.#challenge === '' ? response : this.#getAs(login, request);
  }

  async #grant(login: string, challenge: string): Promise<string | HttpResponse | UnverifiedReason> {
    const parameter = (key: string): string => new RegExp(`\\b${key}="([^"]*)"`, 'i').exec(challenge)?.[1] ?? '';
    const realm = /^bearer /i.test(challenge) ? tryParseUrl(parameter('realm')) : undefined;
    if (!realm) return login;
    if (login && !isOwnRealm(realm, this.registry)) {
      const message = `${this.registry.host} asks for its login to be sent to ${realm.host}, which is another host`;
      return { reason: 'private-repository', message };
    }
    if (parameter('service')) realm.searchParams.set('service', parameter('service'));
    realm.searchParams.set('scope', `repository:${this.name}:pull`);
    const response = await this.http.get({ url: realm, megabytes: TOKEN_MEGABYTES, authorization: login });
    if (isUnverified(response)) return response;
    // A token server's 404 must not be taken for the registry's.
    if (response.status === 404) return { ...response, status: 403 };
    if (response.status !== 200) return response;
    const { token, access_token: accessToken } = parseJson(response.body);
    return `Bearer ${token ?? accessToken}`;
  }
}
