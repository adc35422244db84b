// The logins that the user has made with `helm registry login`, `docker login` and `helm repo add`.

import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FAILSAFE_SCHEMA, load } from 'js-yaml';
import { isPresent } from '../../common/collections.ts';
import { LIMITS } from '../../common/limits.ts';
import { cached, lazy } from '../../common/memo.ts';
import { absolutePath, findProgram } from '../../common/program.ts';
import { tryParseUrl } from './http.ts';

interface Login {
  readonly username?: string;
  readonly password?: string;
}

interface DockerConfig {
  readonly auths?: Readonly<Record<string, (Login & { readonly auth?: string }) | null>>;
  readonly credsStore?: string;
  readonly credHelpers?: Readonly<Record<string, string>>;
}

interface HelmRepositories {
  readonly repositories?: readonly (Login & { readonly url?: string })[];
}

export const DOCKER_HUB = 'registry-1.docker.io';

/** Docker Hub has three names. */
export const registryHostOf = (host: string): string => (/^(index\.)?docker\.io$/.test(host) ? DOCKER_HUB : host);

const basic = ({ username, password }: Login): string | undefined =>
  username && password ? `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}` : undefined;

/** As Helm's helmpath package finds it. */
function helmConfigFolder(env: NodeJS.ProcessEnv): string | undefined {
  if (env.HELM_CONFIG_HOME) return env.HELM_CONFIG_HOME;
  const inHome = env.HOME && join(env.HOME, process.platform === 'darwin' ? 'Library/Preferences' : '.config');
  const folder = env.XDG_CONFIG_HOME || (process.platform === 'win32' ? env.APPDATA : inHome);
  return folder ? join(folder, 'helm') : undefined;
}

const within = (folder: string | undefined, name: string): string | undefined => folder && join(folder, name);

/** Each method gives the value of an Authorization header. */
export class Logins {
  /** For the report. */
  readonly notes: string[] = [];
  readonly #env: NodeJS.ProcessEnv;
  readonly #ofRegistries = new Map<string, Promise<string | undefined>>();

  readonly #registryConfigs = lazy(() => {
    const { HELM_REGISTRY_CONFIG, DOCKER_CONFIG, HOME, USERPROFILE } = this.#env;
    const ofHelm = HELM_REGISTRY_CONFIG || within(helmConfigFolder(this.#env), 'registry/config.json');
    const ofDocker = within(DOCKER_CONFIG || within(HOME ?? USERPROFILE, '.docker'), 'config.json');
    return [ofHelm, ofDocker].map((path) => this.#read<DockerConfig>(path)).filter(isPresent);
  });

  readonly #repositories = lazy(() => {
    const path = this.#env.HELM_REPOSITORY_CONFIG || within(helmConfigFolder(this.#env), 'repositories.yaml');
    const repositories = this.#read<HelmRepositories>(path)?.repositories;
    return Array.isArray(repositories) ? (repositories as NonNullable<HelmRepositories['repositories']>) : [];
  });

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
  }

  /** For exactly the URL that was added. */
  ofRepository(url: URL): string | undefined {
    const plain = (one: URL | undefined): string | undefined => one?.href.replace(/\/+$/, '');
    const added = this.#repositories().filter((one) => plain(tryParseUrl(one?.url ?? '')) === plain(url));
    return added.map(basic).find(isPresent);
  }

  ofRegistry(host: string): Promise<string | undefined> {
    return cached(this.#ofRegistries, host, async () => {
      for (const config of this.#registryConfigs()) {
        const login = await this.#loginIn(config, host);
        if (login) return login;
      }
      return undefined;
    });
  }

  async #loginIn({ auths, credsStore, credHelpers }: DockerConfig, host: string): Promise<string | undefined> {
    const isForHost = (key: string): boolean => registryHostOf(key.replace(/^https?:\/\/|\/.*$/g, '')) === host;
    const [key, entry] = Object.entries(auths ?? {}).find(([one]) => isForHost(one)) ?? [];
    const [helperKey, helper] = Object.entries(credHelpers ?? {}).find(([one]) => isForHost(one)) ?? [];
    if (helperKey && helper) return this.#askHelper(helper, helperKey);
    if (entry?.auth) return `Basic ${entry.auth}`;
    // A login that went into a store leaves an empty entry, so the store is never asked about a host with no login.
    return basic(entry ?? {}) ?? (key && credsStore ? this.#askHelper(credsStore, key) : undefined);
  }

  async #askHelper(name: string, server: string): Promise<string | undefined> {
    const program = `docker-credential-${name}`;
    const path = findProgram(program, this.#env);
    const options = { env: { ...this.#env, PATH: absolutePath(this.#env) }, timeout: LIMITS.downloadSeconds * 1000 };
    const printed = await new Promise<string>((done) => {
      if (!path) return done('');
      const { stdin } = execFile(path, ['get'], options, (error, stdout) => done(error ? '' : stdout));
      stdin?.on('error', () => {}).end(server);
    });
    try {
      const { Username: username, Secret: password } = JSON.parse(printed);
      return basic({ username, password });
    } catch {
      this.notes.push(`${program} gave no login for ${server}, so it was asked without one.`);
      return undefined;
    }
  }

  /** JSON is YAML too. */
  #read<T>(path: string | undefined): T | undefined {
    if (!path) return undefined;
    try {
      return (load(readFileSync(path, 'utf8'), { schema: FAILSAFE_SCHEMA, json: true }) ?? undefined) as T | undefined;
    } catch (error) {
      // The parser's message would quote the file.
      const { code = 'it does not parse' } = error as NodeJS.ErrnoException;
      if (code !== 'ENOENT') this.notes.push(`The logins in ${path} could not be read (${code}).`);
      return undefined;
    }
  }
}
