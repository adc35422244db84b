// One name in an OCI registry: its tags, its manifests and the archive that each holds.

import { LIMITS } from '../../common/limits.ts';
import { lazy } from '../../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import { isConstraint, isVersion, maxSatisfying } from '../../golang/semver.ts';
import { digestOf, isDigest } from './cache.ts';
import { type HttpResponse, tryParseUrl, whyNotServed } from './http.ts';
import { type OciAnswer, type OciSession, parseJson } from './oci-session.ts';
import { type ChartRequest, type Located, type NotPulled, notVerified } from './pull.ts';

const MANIFEST_TYPES = [
  'application/vnd.oci.image.manifest.v1+json',
  // Asked for only so that a registry does not answer 404 for a tag that it has.
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.docker.distribution.manifest.v2+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
].join(', ');
/** Helm wrote the second before 3.7. */
const CHART_LAYERS = ['application/vnd.cncf.helm.chart.content.v1.tar+gzip', 'application/tar+gzip'];
const MANIFEST_MEGABYTES = 4;
const MOST_PAGES = 100;
/** It holds nothing private, so its 404 is the same for everyone. */
const ALL_PUBLIC = 'public.ecr.aws';

const isTag = (text: string): boolean => /^\w[\w.-]{0,127}$/.test(text);

interface Tags {
  readonly tags: readonly string[];
  readonly isPrivate: boolean;
}

interface Layer {
  readonly mediaType?: string;
  readonly digest?: string;
}

export class OciRepository {
  readonly #tags = lazy(() => this.#listTags());

  /** `url` ends in `/v2/NAME/`. */
  constructor(
    private readonly url: URL,
    private readonly session: OciSession,
  ) {}

  async locate(request: ChartRequest): Promise<Located | NotPulled> {
    const { kind, version: wanted, resolvedBy } = request;
    const isArtifact = kind === 'artifact';
    // A tag cannot hold a `+`, so Helm stores it as `_`.
    const reference = isArtifact ? wanted : wanted.replaceAll('+', '_');
    const isExact = isVersion(wanted);
    const isAskedDirectly = (isArtifact || isExact) && (isTag(reference) || isDigest(reference));
    const direct = isAskedDirectly ? await this.#at(reference, request) : undefined;
    if (direct) return direct;

    const listed = await this.#tags();
    if ('status' in listed) return listed;
    const versions = listed.tags.map((tag) => (isArtifact ? tag : tag.replaceAll('_', '+')));
    const candidates = resolvedBy === 'helm' ? versions.filter((version) => !version.startsWith('v')) : versions;
    const highest = !isExact && isConstraint(wanted) ? maxSatisfying(candidates, wanted) : undefined;
    if (highest === undefined && !listed.tags.includes(reference))
      return { status: 'no-version', versions, isPrivate: listed.isPrivate };
    const found = highest && (await this.#at(highest.replaceAll('+', '_'), request));
    return found || notVerified(this.#unexpected('lists a tag that it does not serve'));
  }

  /** Undefined if the registry has no such manifest. */
  async #at(reference: string, { kind }: ChartRequest): Promise<Located | NotPulled | undefined> {
    const url = new URL(`manifests/${reference}`, this.url);
    const answer = await this.session.get({ url, megabytes: MANIFEST_MEGABYTES, accept: MANIFEST_TYPES });
    if (isUnverified(answer)) return notVerified(answer);
    const { response, isPrivate } = answer;
    if (response.status === 404) return undefined;
    if (response.status !== 200) return notVerified(this.#whyNotServed(response));
    if (isDigest(reference) && digestOf(response.body) !== reference)
      return notVerified(this.#unexpected('sends a manifest that does not fit its digest'));

    const isArtifact = kind === 'artifact';
    const { layers } = parseJson(response.body);
    const all: Layer[] = Array.isArray(layers) ? layers.filter(Boolean) : [];
    const ofChart = all.filter(({ mediaType = '' }) => CHART_LAYERS.includes(mediaType));
    const ofFiles = isArtifact ? all.filter(({ mediaType = '' }) => /tar(\+gzip)?$/.test(mediaType)) : [];
    const [layer, ...others] = ofChart.length > 0 ? ofChart : ofFiles;
    const digest = String(layer?.digest);
    if (!isDigest(digest) || others.length > 0)
      return notVerified(this.#unexpected(`holds no single ${isArtifact ? 'archive' : 'chart'} at ${reference}`));
    const version = isArtifact ? reference : reference.replaceAll('_', '+');
    const isChart = ofChart.length > 0;
    return { status: 'located', version, digest, isChart, isPrivate, download: () => this.#blob(digest) };
  }

  async #blob(digest: string): ReturnType<Located['download']> {
    const url = new URL(`blobs/${digest}`, this.url);
    const answer = await this.session.get({ url, megabytes: LIMITS.chartMegabytes });
    if (isUnverified(answer)) return answer;
    const { response, isPrivate } = answer;
    if (response.status !== 200) return this.#whyNotServed(response);
    if (digestOf(response.body) !== digest) return this.#unexpected('sends an archive that does not fit its digest');
    return { bytes: response.body, isPrivate };
  }

  /** All of them or none, since a part of the list proves nothing missing. */
  async #listTags(): Promise<Tags | NotPulled> {
    const pages: string[][] = [];
    let url = new URL('tags/list', this.url);
    while (pages.length < MOST_PAGES) {
      const answer: OciAnswer | UnverifiedReason = await this.session.get({ url, megabytes: MANIFEST_MEGABYTES });
      if (isUnverified(answer)) return notVerified(answer);
      const { response, isPrivate } = answer;
      if (response.status === 404 && pages.length === 0 && url.host === ALL_PUBLIC)
        return { status: 'no-chart', names: [], isPrivate };
      if (response.status !== 200) return notVerified(this.#whyNotServed(response));
      const { tags } = parseJson(response.body);
      if (tags !== null && !Array.isArray(tags)) return notVerified(this.#unexpected('sends no list of tags'));
      pages.push((tags ?? []).map(String));
      const link = /<([^>]+)>\s*;\s*rel="?next/.exec(response.header('link'))?.[1];
      if (link === undefined) return { tags: pages.flat().filter(isTag), isPrivate };
      const next = tryParseUrl(link, response.url);
      if (!next) return notVerified(this.#unexpected('sends a broken link to more tags'));
      url = next;
    }
    return notVerified({ reason: 'limit', message: `${this.url.host} lists more than ${MOST_PAGES} pages of tags` });
  }

  #whyNotServed(response: HttpResponse): UnverifiedReason {
    return whyNotServed(response, this.url.pathname.slice('/v2/'.length, -1));
  }

  #unexpected(problem: string): UnverifiedReason {
    return { reason: 'unreadable', message: `${this.url.host} ${problem}` };
  }
}
