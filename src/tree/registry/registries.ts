// Charts and plain files from outside git. Each is downloaded once in a run, for both sides of a change.

import type { Origin } from '../../common/file.ts';
import { LIMITS } from '../../common/limits.ts';
import { maskCredentials } from '../../common/mask.ts';
import { cached } from '../../common/memo.ts';
import type { LintOptions } from '../../common/options.ts';
import { isUnverified, type Reason, type UnverifiedReason } from '../../common/unverified.ts';
import { isConstraint } from '../../golang/semver.ts';
import type { HostPolicy } from '../hosts.ts';
import { baseName } from '../paths.ts';
import type { Tree } from '../tree.ts';
import { treeOf, unpack } from './archive.ts';
import { ArchiveCache, digestOf } from './cache.ts';
import { HelmRepository } from './helm-repository.ts';
import { Http, isAccessDenied, OVER_DOWNLOAD_LIMIT, tryParseUrl, whyNotServed } from './http.ts';
import { Logins, registryHostOf } from './logins.ts';
import { OciRepository } from './oci-repository.ts';
import { OciSession } from './oci-session.ts';
import {
  type ChartRequest,
  type Downloaded,
  describeRequest,
  type Located,
  type NotPulled,
  type NotVerified,
  notLookedUp,
  notVerified,
  type Pulled,
} from './pull.ts';

const TOO_MANY: UnverifiedReason = {
  reason: 'limit',
  message: `more than ${LIMITS.downloads} charts and files would be downloaded`,
};

const OCI_NAME = /^[a-z0-9]+([._-]+[a-z0-9]+)*(\/[a-z0-9]+([._-]+[a-z0-9]+)*)*$/;

/** The registry, and the name in it. */
function splitReference({ repository, name }: ChartRequest): { registry: URL | undefined; path: string } {
  const [host = '', ...parts] = `${repository}/${name}`.split('/').filter(Boolean);
  const registry = /[?#\\]/.test(host) ? undefined : tryParseUrl(`https://${registryHostOf(host.toLowerCase())}`);
  return { registry, path: parts.join('/') };
}

export class Registries {
  readonly #http: Http;
  readonly #logins: Logins;
  readonly #cache: ArchiveCache;
  readonly #helmRepositories = new Map<string, HelmRepository>();
  readonly #ociRepositories = new Map<string, OciRepository>();
  readonly #pulls = new Map<string, Promise<Pulled>>();
  readonly #trees = new Map<string, Promise<Tree | UnverifiedReason>>();
  readonly #files = new Map<string, Promise<Downloaded>>();

  constructor(
    private readonly options: LintOptions,
    private readonly hosts: HostPolicy,
  ) {
    const env = options.env ?? process.env;
    this.#http = new Http({ hosts, env });
    this.#logins = new Logins(env);
    this.#cache = new ArchiveCache(options.cacheDirectory);
  }

  /** What is known without asking: that the request cannot work, or may not be made. */
  chartRefusal(request: ChartRequest): NotPulled | undefined {
    if (request.kind !== 'artifact' && !isConstraint(request.version)) return { status: 'bad-version' };
    const url = request.kind === 'index' ? tryParseUrl(request.repository) : splitReference(request).registry;
    const written = request.kind === 'index' ? url : tryParseUrl(`https://${request.repository}`);
    const isListed = [url, written].some((one) => one && this.hosts.allowsCharts(one));
    const unlisted = isListed ? undefined : 'its host is not among the chart hosts';
    return this.#refusal('chart-registry', describeRequest(request), url, unlisted);
  }

  fileRefusal(text: string): Downloaded | undefined {
    const url = tryParseUrl(text);
    const unlisted = url && this.hosts.allowsFile(url) ? undefined : `${url?.host} is not an allowed host`;
    return this.#refusal('remote-file', text, url, unlisted);
  }

  pull(request: ChartRequest): Promise<Pulled> {
    return cached(this.#pulls, JSON.stringify(request), async (): Promise<Pulled> => {
      const located = this.chartRefusal(request) ?? this.#overLimit() ?? (await this.#locate(request));
      if (located.status !== 'located') return located;
      const { version } = located;
      const name = baseName(request.name || request.repository);
      const key = `${request.kind} ${describeRequest(request)} ${version}`;
      const tree = await cached(this.#trees, key, () => this.#open(located, name));
      return isUnverified(tree) ? notVerified(tree) : { status: 'found', tree, version };
    });
  }

  /** With no credentials, since neither Argo CD nor kustomize sends any for a file. */
  download(text: string): Promise<Downloaded> {
    return cached(this.#files, text, async (): Promise<Downloaded> => {
      const refusal = this.fileRefusal(text) ?? this.#overLimit();
      if (refusal) return refusal;
      const url = new URL(text);
      this.options.onProgress?.(`Downloading ${url.origin}${url.pathname}`);
      const response = await this.#http.get({ url, megabytes: LIMITS.fileMegabytes, isText: true });
      if (isUnverified(response)) return notVerified(response);
      if (response.status === 404) return { status: 'missing' };
      if (response.status !== 200) {
        const why = whyNotServed(response, url.pathname);
        // No login would be sent, so a refusal is not one that the user can lift.
        return notVerified(isAccessDenied(response) ? { ...why, reason: 'remote-file' } : why);
      }
      const { body: bytes } = response;
      const origin = originOf(bytes, { name: url.origin + url.pathname, version: '', isPrivate: false });
      return { status: 'found', file: { path: baseName(url.pathname), origin, bytes } };
    });
  }

  notes(): string[] {
    return [...this.#logins.notes, ...(this.#cache.note ? [this.#cache.note] : [])];
  }

  close(): Promise<void> {
    return this.#http.close();
  }

  #refusal(
    reason: Reason,
    what: string,
    url: URL | undefined,
    whyUnlisted: string | undefined,
  ): NotVerified | undefined {
    if (this.options.offline) return notLookedUp(what, 'the run is offline', reason);
    if (!url || !/^https?:$/.test(url.protocol)) return notLookedUp(what, 'it is no https URL', reason);
    if (whyUnlisted) return notLookedUp(what, whyUnlisted, reason);
    const refusal = this.hosts.refusalOf(url);
    return refusal && notVerified(refusal);
  }

  #overLimit(): NotVerified | undefined {
    return this.#pulls.size + this.#files.size >= LIMITS.downloads ? notVerified(TOO_MANY) : undefined;
  }

  async #locate(request: ChartRequest): Promise<Located | NotPulled> {
    if (request.kind !== 'index') return this.#locateInRegistry(request);
    const url = new URL(request.repository);
    const repository = cached(this.#helmRepositories, url.href.replace(/\/+$/, ''), () => {
      this.options.onProgress?.(`Reading the index of ${url.origin}${url.pathname}`);
      return new HelmRepository(url, this.#http, this.#logins);
    });
    const found = await repository.locate(request.name, request.version);
    if (found.status !== 'in-registry') return found;
    const [, reference = '', version = found.version] = /^oci:\/\/(.*?)(?::([^:/]+))?$/.exec(found.url) ?? [];
    const located = await this.#locateInRegistry({ ...request, kind: 'oci', repository: reference, name: '', version });
    if (located.status === 'located' || located.status === 'unverified') return located;
    return notVerified({
      reason: 'unreachable',
      message: `the index of ${url.host} lists a chart that its registry lacks`,
    });
  }

  async #locateInRegistry(request: ChartRequest): Promise<Located | NotPulled> {
    const { registry, path } = splitReference(request);
    if (!registry || !OCI_NAME.test(path))
      return notVerified({
        reason: 'chart-registry',
        message: `${maskCredentials(describeRequest(request))} is not a plain name in a registry`,
      });
    // As for Docker and Helm, a registry on this machine is spoken to without TLS.
    if (/^(localhost|127\.0\.0\.1|\[::1\])$/.test(registry.hostname)) registry.protocol = 'http:';
    const url = new URL(`/v2/${path}/`, registry);
    const repository = cached(this.#ociRepositories, url.href, () => {
      return new OciRepository(url, new OciSession(registry, path, this.#http, this.#logins));
    });
    return repository.locate(request);
  }

  async #open(located: Located, name: string): Promise<Tree | UnverifiedReason> {
    const { version, digest, isChart } = located;
    const fromCache = await this.#cache.read(digest);
    if (!fromCache) this.options.onProgress?.(`Downloading ${name} ${version}`);
    const archive = fromCache ? { bytes: fromCache, isPrivate: false } : await located.download();
    if (isUnverified(archive)) return archive;
    const { bytes } = archive;
    const entries = unpack(bytes);
    if (isUnverified(entries)) return entries;
    if (!this.#http.reserve(entries.reduce((sum, entry) => sum + entry.bytes.length, 0))) return OVER_DOWNLOAD_LIMIT;
    const isPrivate = located.isPrivate || archive.isPrivate;
    // A CI cache can be read by a stranger's pull request.
    if (!fromCache && !isPrivate && digestOf(bytes) === digest) await this.#cache.write(bytes);
    return treeOf(entries, originOf(bytes, { name, version, isPrivate }), isChart);
  }
}

const originOf = (bytes: Buffer, download: NonNullable<Origin['download']>): Origin => ({
  kind: 'foreign',
  commit: digestOf(bytes),
  download,
});
