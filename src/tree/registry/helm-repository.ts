// A Helm repository: an index.yaml, and the archives that it points at.

import { LIMITS } from '../../common/limits.ts';
import { lazy } from '../../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import { maxSatisfying } from '../../golang/semver.ts';
import { type Http, type HttpRequest, type HttpResponse, isAccessDenied, tryParseUrl, whyNotServed } from './http.ts';
import { type IndexFile, readIndex } from './index-file.ts';
import type { Logins } from './logins.ts';
import { type Located, type NotPulled, notVerified } from './pull.ts';

/** An entry that points into a registry. */
export interface InRegistry {
  readonly status: 'in-registry';
  readonly url: string;
  readonly version: string;
}

interface Index {
  readonly file: IndexFile;
  readonly isPrivate: boolean;
}

export class HelmRepository {
  /** With a slash at its end, since an entry's relative URL starts there. */
  readonly #url: URL;
  readonly #index = lazy(() => this.#readIndex());

  constructor(
    url: URL,
    private readonly http: Http,
    private readonly logins: Logins,
  ) {
    this.#url = new URL(url);
    this.#url.pathname = url.pathname.replace(/\/*$/, '/');
  }

  async locate(name: string, wanted: string): Promise<Located | InRegistry | NotPulled> {
    const index = await this.#index();
    if ('status' in index) return index;
    const { file, isPrivate } = index;
    if (!file.names.includes(name)) return { status: 'no-chart', names: file.names, isPrivate };
    const entries = file.entriesOf(name);
    if (!entries) return notVerified(this.#unreadable('cannot be read'));

    // Helm prefers an exact match of the text. Failing that, it reads even a plain version as a range.
    const versions = entries.map((entry) => entry.version);
    const version = versions.includes(wanted) ? wanted : maxSatisfying(versions, wanted);
    const entry = entries.find((one) => one.version === version);
    if (!entry) return { status: 'no-version', versions, isPrivate };
    if (entry.url?.startsWith('oci://')) return { status: 'in-registry', url: entry.url, version: entry.version };
    const url = entry.url === undefined ? undefined : tryParseUrl(entry.url, this.#url);
    if (!url) return notVerified(this.#unreadable(`has no URL for ${name}`));
    const download: Located['download'] = async () => {
      const answer = await this.#get({ url, megabytes: LIMITS.chartMegabytes }, isPrivate);
      if (isUnverified(answer)) return answer;
      const { response } = answer;
      if (response.status !== 200) return whyNotServed(response, `the archive of ${name}`);
      return { bytes: response.body, isPrivate: answer.isPrivate };
    };
    return { status: 'located', version: entry.version, digest: entry.digest, isChart: true, isPrivate, download };
  }

  async #readIndex(): Promise<Index | NotPulled> {
    const url = new URL(`index.yaml${this.#url.search}`, this.#url);
    const answer = await this.#get({ url, megabytes: LIMITS.indexMegabytes, isText: true }, false);
    if (isUnverified(answer)) return notVerified(answer);
    const { response, isPrivate } = answer;
    const isAlwaysPublic = /^[^.]+\.github\.io$/.test(url.host) && response.url.host === url.host;
    if (response.status === 404 && isAlwaysPublic) return { status: 'no-repository' };
    if (response.status !== 200) return notVerified(whyNotServed(response, url.pathname));
    const file = readIndex(response.body);
    return file ? { file, isPrivate } : notVerified(this.#unreadable('is not an index of charts'));
  }

  /** The login is used only after an anonymous request is refused, and only on the repository's own origin. */
  async #get(
    request: HttpRequest,
    needsLogin: boolean,
  ): Promise<{ response: HttpResponse; isPrivate: boolean } | UnverifiedReason> {
    const login = (): string | undefined =>
      request.url.origin === this.#url.origin ? this.logins.ofRepository(this.#url) : undefined;
    const response = await this.http.get({ ...request, authorization: needsLogin ? login() : undefined });
    if (isUnverified(response)) return response;
    const isTurnedAway = isAccessDenied(response) || response.status === 404;
    return !needsLogin && isTurnedAway && login() ? this.#get(request, true) : { response, isPrivate: needsLogin };
  }

  #unreadable(problem: string): UnverifiedReason {
    return { reason: 'unreachable', message: `what ${this.#url.host} sends as index.yaml ${problem}` };
  }
}
