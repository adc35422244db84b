import { join } from 'node:path';
import { LIMITS } from '../../common/limits.ts';
import { cached } from '../../common/memo.ts';
import type { Server } from '../../common/options.ts';
import { someOf } from '../../common/words.ts';
import type { GitConfig } from '../git/config.ts';
import type { Setting } from '../git/git.ts';
import { type Address, parseAddress, repoKey } from '../repo-url.ts';

/** What it takes to reach a server, as opposed to logging in to it. */
const ROUTING = /^http\.(?:.+\.)?(?:proxy|proxyauthmethod|sslca\w+|sslverify|sslbackend|version)$/;
const LOGIN = /^http\.(?:.+\.)?(?:extraheader|sslcert|sslkey)$|^credential\./;
const REWRITE = /^url\..*\.insteadof$/;
const HEADER = /^http\.(?:(.+)\.)?extraheader$/;
const USER_INFO = /(?<=https?:\/\/)[^/]*@/i;

/** One of this repository's own remotes, which alone get the credentials that the checkout holds. */
export interface OwnRemote {
  /** Its URL as the checkout's configuration has it, perhaps with a password. */
  readonly written: string;
}

/** How git is to make one request. */
interface Login {
  readonly url: string;
  readonly env: NodeJS.ProcessEnv;
  readonly config: readonly Setting[];
}

interface Token {
  readonly value: string;
  /** The Action's input that gave it. */
  readonly input: 'token' | 'git-token';
}

const matching = (settings: readonly Setting[], ...patterns: RegExp[]): Setting[] =>
  settings.filter(([key]) => patterns.some((pattern) => pattern.test(key)));

/** Decides which credentials each repository gets. */
export class Credentials {
  /** The workflow's server. `prefix` is its URL with a final slash. */
  readonly server: (Server & { readonly host: string; readonly prefix: string }) | undefined;
  readonly #config: GitConfig;
  readonly #env: NodeJS.ProcessEnv;
  /** The URLs that refused each kind of credentials. */
  readonly #refused = new Map<string, Set<string>>();

  constructor(server: Server | undefined, config: GitConfig, env: NodeJS.ProcessEnv) {
    const address = server && parseAddress(server.url);
    this.server = address && { ...server, host: address.host, prefix: `${address.url.replace(/\/+$/, '')}/` };
    this.#config = config;
    this.#env = env;
  }

  /** Git sends it only if the URL is still on the workflow's server after any rewrite. */
  token(address: Address): Token | undefined {
    const { server } = this;
    if (!server) return undefined;
    const urls = [address.url, this.#config.rewrite(address.url)];
    const isWorkflows = urls.some((url) => repoKey(url) === repoKey(server.repository));
    if (!isWorkflows && !address.url.startsWith(server.prefix)) return undefined;
    const own: Token = { value: server.token ?? '', input: 'token' };
    const sibling: Token = { value: server.siblingToken ?? '', input: 'git-token' };
    return (isWorkflows ? [own, sibling] : [sibling, own]).find(({ value }) => value !== '');
  }

  /** Whether `loginFor` makes git send an Authorization header. Git does not say so when the server refuses one. */
  sendsHeader(address: Address, own: OwnRemote | undefined): boolean {
    if (this.token(address)) return true;
    const destination = this.#config.rewrite(address.url);
    const headers = matching(own ? this.#config.all : this.#config.user, HEADER);
    return headers.some(
      ([key, value]) => /^authorization:/i.test(value) && destination.startsWith(HEADER.exec(key)?.[1] ?? ''),
    );
  }

  markRefused(address: Address): void {
    const token = this.token(address);
    const name = token ? `The token in the input "${token.input}"` : 'The login that git holds';
    cached(this.#refused, name, () => new Set<string>()).add(address.url);
  }

  /** One sentence for each kind of credentials that a server refused. */
  notes(): string[] {
    const notes = [...this.#refused].map(([name, urls]) => {
      const where = someOf([...urls].sort(), 3);
      return `${name} was refused by ${where}, so the request was repeated without it. It may have expired, or lack access.`;
    });
    return notes.sort();
  }

  /** The user's own configuration, with the workflow's token or else what the checkout holds. */
  loginFor(address: Address, own: OwnRemote | undefined): Login {
    const token = this.token(address);
    // A scratch repository sees none of the checkout's configuration.
    // A rewrite names the URLs that it is for, so it holds for every repository, with any password in it.
    const config = matching(this.#config.local, REWRITE);
    if (own && !token) config.push(...this.#checkoutLogin(address, own));
    if (own) config.push(...matching(this.#config.local, ROUTING));
    // A setting for one URL outranks the general one that turns redirects off.
    for (const [key] of this.#config.user) if (key.endsWith('.followredirects')) config.push([key, 'false']);
    if (token) {
      const key = `http.${this.server?.prefix}.extraheader`;
      const basic = Buffer.from(`x-access-token:${token.value}`).toString('base64');
      // The empty value drops any header set before, as GitHub refuses two.
      config.push([key, ''], [key, `AUTHORIZATION: basic ${basic}`]);
    }
    return { url: address.url, env: this.#sshEnvironment(own), config };
  }

  /** Without the user's configuration or home there is no helper, header, cookie, certificate or .netrc. */
  anonymous(address: Address, emptyHome: string, own: OwnRemote | undefined): Login {
    const rewritten = parseAddress(this.#config.rewrite(address.url));
    const env = {
      HOME: emptyHome,
      XDG_CONFIG_HOME: emptyHome,
      // A file that does not exist. Git cannot open the null device by Node's name for it on Windows.
      GIT_CONFIG_GLOBAL: join(emptyHome, '.gitconfig'),
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_COUNT: '0',
      GIT_SSL_CERT: undefined,
      GIT_SSL_KEY: undefined,
      NETRC: undefined,
    };
    const { url } = rewritten && rewritten.transport !== 'ssh' ? rewritten : address;
    return { url, env, config: matching(own ? this.#config.all : this.#config.user, ROUTING) };
  }

  /** What `git fetch` would use in the checkout: actions/checkout leaves a header, GitLab a URL or a helper. */
  #checkoutLogin(address: Address, { written }: OwnRemote): Setting[] {
    const config = matching(this.#config.local, LOGIN);
    const userInfo = USER_INFO.exec(written)?.[0];
    const remote = parseAddress(written);
    if (userInfo && remote?.host === address.host && remote.port === address.port) {
      // As a rewrite, the password stays out of our arguments and messages.
      const withLogin = address.url.replace('://', () => `://${userInfo}`);
      config.push([`url.${this.#config.rewrite(withLogin)}.insteadof`, address.url]);
    }
    return config;
  }

  /** OpenSSH is told not to ask. Any other program is left as the user set it. */
  #sshEnvironment(own: OwnRemote | undefined): NodeJS.ProcessEnv {
    const { GIT_SSH_COMMAND, GIT_SSH } = this.#env;
    const settings = own ? this.#config.all : this.#config.user;
    const configured = settings.findLast(([key]) => key === 'core.sshcommand')?.[1];
    const command = GIT_SSH_COMMAND || configured || (GIT_SSH ? '' : 'ssh');
    if (command === '') return {};
    const isOpenSsh = /^(?:\S*[\\/])?ssh(?:\.exe)?(?:\s|$)/.test(command);
    const options = isOpenSsh ? ` -o BatchMode=yes -o ConnectTimeout=${LIMITS.gitSeconds}` : '';
    return { GIT_SSH_COMMAND: command + options };
  }
}
