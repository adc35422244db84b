import { unique } from '../../common/collections.ts';
import { maskCredentials } from '../../common/mask.ts';
import { cached } from '../../common/memo.ts';
import type { LintOptions } from '../../common/options.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { UsageError } from '../../common/usage-error.ts';
import { type Location, locateClone } from '../checkout/root.ts';
import { HostPolicy } from '../hosts.ts';
import { type Advertisement, answersAnyone } from '../remote/advertisement.ts';
import { Network } from '../remote/network.ts';
import { Remote } from '../remote/remote.ts';
import { isSameRepository } from '../remote/same-repository.ts';
import { parseAddress, repoKey } from '../repo-url.ts';
import { Clone } from './clone.ts';
import type { CommitTree } from './commit-tree.ts';
import { type GitConfig, readConfig } from './config.ts';
import type { Git } from './git.ts';
import { Repository } from './repository.ts';

interface RepositoriesContext {
  readonly git: Git;
  readonly options: LintOptions;
  readonly config: GitConfig;
  readonly location?: Location;
  /** Clones by repository key. */
  readonly mapped: ReadonlyMap<string, Clone>;
  /** More URLs that name this repository. They are never contacted. */
  readonly extraUrls: readonly string[];
}

/** This repository as one of the checkout's git remotes, or the workflow, names it. */
interface Route {
  /** The git remote whose tracking branches belong to it. */
  readonly name: string;
  /** As written, then as rewritten. */
  readonly urls: readonly string[];
}

const keysOf = (urls: readonly string[]) => urls.flatMap((url) => repoKey(url) ?? []);
const addressOf = ({ urls }: Route) => urls.map((url) => parseAddress(url)).find(Boolean);

function routesOf({ options, config }: RepositoriesContext): Route[] {
  const remotes = ['origin', 'upstream'].flatMap((name) => {
    const written = config.values(`remote.${name}.url`);
    return written.length === 0
      ? []
      : { name, urls: [...written, ...written.map((url) => config.rewrite(parseAddress(url)?.url ?? url))] };
  });
  const workflow = options.server ? [{ name: 'origin', urls: [options.server.repository] }] : [];
  const routes = [...remotes, ...workflow].filter(addressOf);
  return routes.length > 0 ? routes : [{ name: 'origin', urls: options.repoUrls?.slice(0, 1) ?? [] }];
}

export async function openMapped(git: Git, options: LintOptions): Promise<Map<string, Clone>> {
  const opening = (options.mapRepos ?? []).map(async ({ url, directory }) => {
    const key = repoKey(url);
    if (!key) throw new UsageError(`Cannot map "${maskCredentials(url)}": it is not an https, http or ssh URL.`);
    const location = await locateClone(git, directory, options);
    if (!location)
      throw new UsageError(`Cannot map ${maskCredentials(url)}: "${directory}" is not the root of a git clone.`);
    const config = await readConfig(git, location.call);
    const isUpstream = keysOf(config.values('remote.upstream.url')).includes(key);
    return [key, new Clone(git, location, config, isUpstream ? 'upstream' : 'origin')] as const;
  });
  return new Map(await Promise.all(opening));
}

/** Finds the one object that stands for a repository, however its URL is spelt. */
export class Repositories {
  /** This repository, by its first route. */
  readonly self: Repository;
  readonly urls: readonly string[];
  readonly hosts: HostPolicy;
  readonly #context: RepositoriesContext;
  readonly #network: Network;
  readonly #ownKeys: Set<string>;
  readonly #otherNames: string[] = [];
  readonly #own = new Map<string, Repository>();
  readonly #foreign = new Map<string, Repository>();
  readonly #keys = new Map<string, string>();
  readonly #trees = new Map<string, Map<string, CommitTree>>();
  readonly #public = new Map<string, Promise<boolean | undefined>>();

  constructor(context: RepositoriesContext) {
    const { git, options, config, extraUrls } = context;
    const routes = routesOf(context);
    const urls = [...routes.flatMap((route) => route.urls), ...(options.repoUrls ?? []), ...extraUrls];
    const hosts = routes.flatMap((route) => addressOf(route)?.host ?? []);
    this.urls = unique(urls.filter((url) => repoKey(url)).map(maskCredentials));
    this.#context = context;
    this.hosts = new HostPolicy(options, hosts);
    this.#network = new Network(git, options, config, this.hosts);
    this.#ownKeys = new Set(keysOf(urls));

    // A fork may lack its upstream's branches and tags, so each of the two is asked for itself.
    const opened = routes.map((route) => {
      const repository = this.#openOwn(route);
      for (const key of keysOf(route.urls)) cached(this.#own, key, () => repository);
      return repository;
    });
    this.self = opened[0] as Repository;
  }

  isSelf(url: string): boolean {
    return this.#ownKeys.has(this.#key(url));
  }

  find(url: string): Repository | UnverifiedReason {
    const key = this.#key(url);
    if (this.#ownKeys.has(key)) return this.#own.get(key) ?? this.self;
    const address = parseAddress(url);
    const clone = this.#context.mapped.get(key);
    if (!clone) {
      if (!address)
        return { reason: 'host-not-allowed', message: `"${maskCredentials(url)}" is not an https, http or ssh URL` };
      // Before the cache, as hosts are checked on the URL as written.
      const refusal = this.#network.refusal(address, false);
      if (refusal) return refusal;
    }
    return cached(this.#foreign, `${key} ${address?.port}`, () => {
      const remote = address && new Remote(this.#network, address);
      const parts = { url: address?.url, remote, clone, isMapped: clone !== undefined, trees: this.#treesOf(key) };
      return new Repository(this.#context.git, { kind: 'foreign', ...parts });
    });
  }

  /** A repository as far as this one local clone of it goes. */
  local(url: string, location: Location): Repository {
    const isSelf = this.isSelf(url);
    return new Repository(this.#context.git, {
      kind: isSelf ? 'revision' : 'foreign',
      url: parseAddress(url)?.url,
      locations: [location],
      trees: this.#treesOf(isSelf ? 'self' : this.#key(url) || url),
    });
  }

  async isPublic(url: string): Promise<boolean | undefined> {
    const isSelf = this.isSelf(url);
    const address = parseAddress(isSelf ? ((this.find(url) as Repository).url ?? '') : url);
    if (!address || this.#network.refusal(address, isSelf)) return undefined;
    return cached(this.#public, this.#key(address.url), () => answersAnyone(this.#network, address));
  }

  /** Finds this repository under other names among the remotes that have answered. True if it found a new name. */
  async learnOtherNames(): Promise<boolean> {
    const known = this.#otherNames.length;
    for (const { url = '', remote } of this.#foreign.values()) {
      const own = remote?.answer && !this.isSelf(url) ? await this.#ownBehind(url, remote.answer) : undefined;
      if (!own) continue;
      this.#ownKeys.add(this.#key(url));
      this.#own.set(this.#key(url), own);
      this.#otherNames.push(url);
    }
    return this.#otherNames.length > known;
  }

  /** What a reader should know of the remotes. */
  notes(): string[] {
    const renames = this.#otherNames
      .toSorted()
      .map(
        (url) =>
          `${url} is this repository under another name, and was checked as such. An offline run needs it in repo-urls.`,
      );
    return [...this.#network.credentials.notes(), ...renames];
  }

  async #ownBehind(url: string, answer: Advertisement): Promise<Repository | undefined> {
    for (const own of new Set(this.#own.values())) {
      if (!own.remote || parseAddress(own.url ?? '')?.host !== parseAddress(url)?.host) continue;
      await own.remote.refs();
      if (own.remote.answer && isSameRepository(own.remote.answer, answer)) return own;
    }
    return undefined;
  }

  /** Empty for what is no URL. */
  #key(url: string): string {
    return cached(this.#keys, url, () => repoKey(url) ?? '');
  }

  #treesOf(key: string): Map<string, CommitTree> {
    return cached(this.#trees, key, () => new Map());
  }

  #openOwn(route: Route): Repository {
    const { git, options, config, location, mapped } = this.#context;
    const written = route.urls.find((url) => parseAddress(url)) ?? '';
    const address = parseAddress(written);
    const mappedClone = [...mapped].find(([key]) => this.#ownKeys.has(key))?.[1];
    return new Repository(git, {
      kind: 'revision',
      url: address?.url,
      remote: address && new Remote(this.#network, address, { written }),
      clone: mappedClone ?? (location && new Clone(git, location, config, route.name)),
      isMapped: mappedClone !== undefined,
      locations: location ? [location] : [],
      defaultBranch: options.defaultBranch,
      trees: this.#treesOf('self'),
    });
  }
}
