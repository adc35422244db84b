import { devNull } from 'node:os';
import { LIMITS } from '../../common/limits.ts';
import type { LintOptions } from '../../common/options.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import type { GitConfig } from '../git/config.ts';
import type { Git, GitCall, GitResult, Setting } from '../git/git.ts';
import { type Address, parseAddress, repoKey } from '../repo-url.ts';
import { isSilent } from './errors.ts';

const GITHUB = 'github.com';
/** A host that never answered is given up after this many tries, or each of its repositories would take the limit. */
const MAX_SILENCES = 3;
const NO_PROMPTS = { GIT_ASKPASS: '', GCM_INTERACTIVE: 'never', SSH_ASKPASS: 'false', SSH_ASKPASS_REQUIRE: 'force' };
/** What it takes to reach a server, as opposed to logging in to it. */
const ROUTING = /^http\.(?:.+\.)?(?:proxy|proxyauthmethod|sslca\w+|sslverify|sslbackend|version)$/;

export interface RemoteRequest {
  readonly address: Address;
  readonly call: GitCall;
  /** Sends nothing that identifies the user or the workflow. */
  readonly anonymous?: boolean;
  /** Whether the answer is no longer worth waiting for. */
  readonly skip?: () => boolean;
}

/** Decides who may be contacted, and with which credentials. */
export class Network {
  readonly git: Git;
  readonly #options: LintOptions;
  readonly #config: GitConfig;
  readonly #server: Address | undefined;
  readonly #hosts: ReadonlySet<string>;
  readonly #admitted = new Set<string>();
  readonly #silences = new Map<string, number>();
  readonly #answered = new Set<string>();

  constructor(git: Git, options: LintOptions, config: GitConfig, ownHosts: readonly string[]) {
    this.git = git;
    this.#options = options;
    this.#config = config;
    this.#server = options.server && parseAddress(options.server.url);
    this.#hosts = new Set([GITHUB, ...ownHosts, ...(options.allowedHosts ?? [])].map((host) => host.toLowerCase()));
  }

  /** Why a repository may not be contacted, if there is a reason. Another repository counts towards the limit. */
  refusal({ host, port, url }: Address, isSelf: boolean): UnverifiedReason | undefined {
    if (this.#options.offline) return { reason: 'offline', message: `${url} was not contacted` };
    if (isSelf) return undefined;
    if (!this.#hosts.has(host) && !this.#hosts.has(`${host}:${port}`)) {
      return { reason: 'host-not-allowed', message: `${host} is not an allowed host` };
    }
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
    if (this.#token(web)) return [web, address];
    return address.host === GITHUB ? [address, web] : [address];
  }

  /** The same repository over http(s). */
  webAddress(address: Address): Address | undefined {
    if (address.transport !== 'ssh') return address;
    const origin = address.host === this.#server?.host ? this.#serverPrefix() : `https://${address.host}/`;
    return parseAddress(`${origin}${address.path}.git`);
  }

  /** Where git will really go, by the user's `insteadOf`. */
  destination({ url }: Address): string {
    return this.#config.rewrite(url);
  }

  progress(message: string): void {
    this.#options.onProgress?.(message);
  }

  /** Runs `git ARGS URL`. */
  async run(args: readonly string[], { address, call, anonymous, skip }: RemoteRequest): Promise<GitResult> {
    const { url, env, config } = anonymous ? this.#asStranger(address, call) : this.#asUser(address);
    // A transport helper that outlives git gives up by itself.
    const patience = { GIT_HTTP_LOW_SPEED_LIMIT: '1', GIT_HTTP_LOW_SPEED_TIME: String(LIMITS.gitSeconds) };
    const silences = () => this.#silences.get(address.host) ?? 0;
    const result = await this.git.run(
      [...args, '--', url],
      {
        ...call,
        network: true,
        env: { ...NO_PROMPTS, ...patience, ...env, ...call.env },
        config: [...config, ...(call.config ?? [])],
      },
      () => (silences() >= MAX_SILENCES && !this.#answered.has(address.host)) || skip?.() === true,
    );
    if (isSilent(result)) this.#silences.set(address.host, silences() + 1);
    else this.#answered.add(address.host);
    return result;
  }

  #serverPrefix(): string {
    return `${this.#server?.url.replace(/\/+$/, '')}/`;
  }

  /** Git sends it only if the URL is still on the workflow's server after any rewrite. */
  #token(address: Address): string | undefined {
    const { server } = this.#options;
    if (!server || !this.#server) return undefined;
    const isOwn = [address.url, this.destination(address)].some((url) => repoKey(url) === repoKey(server.repository));
    if (!isOwn && !address.url.startsWith(this.#serverPrefix())) return undefined;
    return (isOwn ? server.token || server.siblingToken : server.siblingToken || server.token) || undefined;
  }

  #asUser(address: Address): { url: string; env: NodeJS.ProcessEnv; config: Setting[] } {
    // A scratch repository does not see the checkout's own rewrites.
    const config = this.#config.all.filter(
      (setting) => /^url\..*\.insteadof$/.test(setting[0]) && !this.#config.user.includes(setting),
    );
    // A setting for one URL outranks the general one that turns redirects off.
    for (const [key] of this.#config.user) if (key.endsWith('.followredirects')) config.push([key, 'false']);
    const token = this.#token(address);
    if (token) {
      const key = `http.${this.#serverPrefix()}.extraheader`;
      const basic = Buffer.from(`x-access-token:${token}`).toString('base64');
      // The empty value drops any header set before, as GitHub refuses two.
      config.push([key, ''], [key, `AUTHORIZATION: basic ${basic}`]);
    }
    return { url: address.url, env: this.#sshEnvironment(), config };
  }

  /** Without the user's configuration or home there is no helper, header, cookie, certificate or .netrc. */
  #asStranger(address: Address, call: GitCall): { url: string; env: NodeJS.ProcessEnv; config: Setting[] } {
    const rewritten = parseAddress(this.destination(address));
    const env = {
      HOME: call.cwd,
      XDG_CONFIG_HOME: call.cwd,
      GIT_CONFIG_GLOBAL: devNull,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_COUNT: '0',
      GIT_SSL_CERT: undefined,
      GIT_SSL_KEY: undefined,
      NETRC: undefined,
    };
    const { url } = rewritten && rewritten.transport !== 'ssh' ? rewritten : address;
    return { url, env, config: this.#config.user.filter(([key]) => ROUTING.test(key)) };
  }

  /** OpenSSH is told not to ask. Any other program is left as the user set it. */
  #sshEnvironment(): NodeJS.ProcessEnv {
    const { GIT_SSH_COMMAND, GIT_SSH } = this.git.env;
    const configured = this.#config.user.findLast(([key]) => key === 'core.sshcommand')?.[1];
    const command = GIT_SSH_COMMAND || configured || (GIT_SSH ? '' : 'ssh');
    if (!/^(?:\S*[\\/])?ssh(?:\.exe)?(?:\s|$)/.test(command)) return {};
    return { GIT_SSH_COMMAND: `${command} -o BatchMode=yes -o ConnectTimeout=${LIMITS.gitSeconds}` };
  }
}
