import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../common/limits.ts';
import { cached } from '../../common/memo.ts';
import type { LintOptions } from '../../common/options.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import type { GitConfig } from '../git/config.ts';
import type { Git, GitCall, GitResult } from '../git/git.ts';
import { GITHUB, type HostPolicy, notAllowed } from '../hosts.ts';
import { type Address, parseAddress, repoKey } from '../repo-url.ts';
import { Credentials, type OwnRemote } from './credentials.ts';
import { isStalled, isTransient } from './errors.ts';

/** A host is given up once this many of its repositories have stalled, or each of the others would take the limit. */
const MAX_STALLED = 3;
const RETRY_GROWTH = 3;
const NO_PROMPTS = { GIT_ASKPASS: '', GCM_INTERACTIVE: 'never', SSH_ASKPASS: 'false', SSH_ASKPASS_REQUIRE: 'force' };

export interface RemoteRequest {
  readonly address: Address;
  readonly call: GitCall;
  /** Set when the request is for this repository. */
  readonly own?: OwnRemote;
  /** Sends nothing that identifies the user or the workflow. */
  readonly anonymous?: boolean;
  /** Whether the answer is no longer worth waiting for. */
  readonly skip?: () => boolean;
  /** Overrides which failures are tried again. */
  readonly isTransient?: (result: GitResult) => boolean;
}

/** Decides who may be contacted, and for how long to keep trying. */
export class Network {
  readonly git: Git;
  readonly credentials: Credentials;
  readonly #options: LintOptions;
  readonly #config: GitConfig;
  readonly #hosts: HostPolicy;
  readonly #admitted = new Set<string>();
  /** The paths of the repositories that stalled, by host. */
  readonly #stalled = new Map<string, Set<string>>();

  constructor(git: Git, options: LintOptions, config: GitConfig, hosts: HostPolicy) {
    this.git = git;
    this.credentials = new Credentials(options.server, config, git.env);
    this.#options = options;
    this.#config = config;
    this.#hosts = hosts;
  }

  /** Why a repository may not be contacted, if there is a reason. Another repository counts towards the limit. */
  refusal({ host, port, url }: Address, isSelf: boolean): UnverifiedReason | undefined {
    if (this.#options.offline) return { reason: 'offline', message: `${url} was not contacted` };
    if (isSelf) return undefined;
    if (!this.#hosts.allowsGit(host, port)) return notAllowed(`${host} is not an allowed host`);
    const key = repoKey(url) ?? url;
    if (this.#admitted.size >= LIMITS.repositories && !this.#admitted.has(key)) {
      return { reason: 'limit', message: `${url} is beyond the limit of ${LIMITS.repositories} remote repositories` };
    }
    this.#admitted.add(key);
    return undefined;
  }

  /** The URLs to try, in order. A runner has no ssh key, but it has a token, and GitHub serves public ones to all. */
  routes(address: Address): Address[] {
    const web = this.webAddress(address);
    if (address.transport !== 'ssh' || !web) return [address];
    if (this.credentials.token(web)) return [web, address];
    return address.host === GITHUB ? [address, web] : [address];
  }

  /** The same repository over http(s). */
  webAddress(address: Address): Address | undefined {
    if (address.transport !== 'ssh') return address;
    const { server } = this.credentials;
    const origin = address.host === server?.host ? server.prefix : `https://${address.host}/`;
    return parseAddress(`${origin}${address.path}.git`);
  }

  /** Where git will really go, by the user's `insteadOf`. */
  destination({ url }: Address): string {
    return this.#config.rewrite(url);
  }

  progress(message: string): void {
    this.#options.onProgress?.(message);
  }

  /** Runs `git ARGS URL`, and again after a transient failure. */
  async run(args: readonly string[], request: RemoteRequest): Promise<GitResult> {
    const shouldRetry = request.isTransient ?? isTransient;
    for (let attempt = 1; ; attempt++) {
      const result = await this.#attempt(args, request);
      if (result.ok || attempt === LIMITS.gitAttempts || !shouldRetry(result)) return result;
      await sleep(LIMITS.gitRetrySeconds * RETRY_GROWTH ** (attempt - 1) * 1000);
    }
  }

  async #attempt(args: readonly string[], { address, call, own, anonymous, skip }: RemoteRequest): Promise<GitResult> {
    const { credentials } = this;
    const { url, env, config } = anonymous
      ? credentials.anonymous(address, call.cwd, own)
      : credentials.loginFor(address, own);
    // A transport helper that outlives git gives up by itself.
    const stallLimit = { GIT_HTTP_LOW_SPEED_LIMIT: '1', GIT_HTTP_LOW_SPEED_TIME: String(LIMITS.gitSeconds) };
    const stalled = cached(this.#stalled, address.host, () => new Set<string>());
    // This repository is asked regardless: without its base, every old fault would fail the change.
    const isGivenUp = (): boolean => !own && stalled.size >= MAX_STALLED;
    const result = await this.git.run(
      [...args, '--', url],
      {
        ...call,
        network: true,
        env: { ...NO_PROMPTS, ...stallLimit, ...env, ...call.env },
        config: [...config, ...(call.config ?? [])],
      },
      () => isGivenUp() || skip?.() === true,
    );
    if (isStalled(result)) stalled.add(address.path);
    return result;
  }
}
