// Real git repositories for a test, served on loopback in place of every host, and removed when the test ends.
//
//   const world = await createWorld({
//     'acme/gitops': { branches: { main: { 'apps/web.yaml': text, current: link('apps') } }, tags: { v1: { ... } } },
//     'gitlab.com/acme/charts': { branches: { main: [firstCommit, secondCommit] } },   // no host means github.com
//   });
//   await lint({ directory: world.checkout(), env: world.env });       // depth 1, origin https://github.com/acme/gitops
//   const { directory, change } = world.pullRequest({ 'apps/web.yaml': edited, 'old.yaml': null }, { merge: true });
//   world.server.fault('acme/gitops', 500);                            // world.server.requests is the log
//
// The servers run in the test's own process, so start a CLI with execFile, never with a synchronous spawn.
// To test a token, name the server by `world.server.url`: git sends none to a URL that was rewritten.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import type { Change } from '../../src/common/options.ts';
import { type GitServer, serveGit } from './git-server.ts';
import { type Files, git, Repository, type RepositorySpec } from './repository.ts';
import { Web } from './web.ts';

export { type Files, git, link, submodule } from './repository.ts';

const SELF = 'acme/gitops';
export const SELF_URL = `https://github.com/${SELF}`;

export interface CheckoutOptions {
  repository?: string;
  /** A branch or a tag. Defaults to the default branch. */
  branch?: string;
  /** All history, branches and tags, in place of depth 1. */
  full?: boolean;
  /** The only folders on disk, in a blobless clone. */
  sparse?: string[];
}

export interface PullRequestOptions {
  /** Defaults to the default branch. */
  base?: string;
  /** Defaults to `change`. */
  branch?: string;
  /** What lands on the base after the branch leaves it. */
  baseChanges?: Files | Files[];
  /** Checks out a detached test merge commit, as actions/checkout does, in place of the branch. */
  merge?: boolean;
  sparse?: string[];
}

export interface PullRequest {
  directory: string;
  /** Ready for `LintOptions.change`. */
  change: Change;
  /** The tip of the base branch. */
  baseCommit: string;
  headCommit: string;
  /** The commit that is checked out. */
  commit: string;
}

/** Writes files into a work tree or a plain folder. `null` deletes. */
export function writeFiles(directory: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    const target = join(directory, path);
    rmSync(target, { recursive: true, force: true });
    if (content === null) continue;
    mkdirSync(dirname(target), { recursive: true });
    if (typeof content === 'string' || Buffer.isBuffer(content)) writeFileSync(target, content);
    else if ('link' in content) symlinkSync(content.link, target);
    else mkdirSync(target);
  }
}

function rewrites(server: string, elsewhere: string): string {
  const section = (target: string, ...prefixes: string[]) =>
    `[url "${target}"]\n${prefixes.map((prefix) => `\tinsteadOf = ${prefix}\n`).join('')}`;
  return [
    section(`${server}/`, `${server}/`, 'https://github.com/', 'git@github.com:', 'ssh://git@github.com/'),
    section(`${elsewhere}/`, `${elsewhere}/`),
    section(`${server}/hosts/`, 'https://', 'http://', 'ssh://', 'git://', 'git@'),
    // No prefix covers `user@host:path`.
    '[core]\n\tsshCommand = false\n',
  ].join('');
}

export class World {
  /** Has its own HOME, whose .gitconfig leads every URL to `server`, and its own TMPDIR, which starts empty. */
  readonly env: NodeJS.ProcessEnv & { HOME: string; TMPDIR: string };
  readonly server: GitServer;
  /** Serves the same repositories on another port, as the target of a redirect. */
  readonly elsewhere: GitServer;
  /** Stands for every host of charts and files. */
  readonly web: Web;
  readonly #root = realpathSync(mkdtempSync(join(tmpdir(), 'gitops-lint-test-')));
  readonly #repositories: Map<string, Repository>;
  #folders = 0;

  constructor(repositories: Map<string, Repository>, server: GitServer, elsewhere: GitServer, web: Web) {
    this.web = web;
    this.#repositories = repositories;
    this.server = server;
    this.elsewhere = elsewhere;
    const home = this.folder({ '.gitconfig': rewrites(server.url, elsewhere.url) });
    this.env = { PATH: process.env.PATH, HOME: home, TMPDIR: this.folder(), GIT_CONFIG_NOSYSTEM: '1', ...web.env };
  }

  /** A new folder that is no repository. */
  folder(files: Files = {}): string {
    const directory = join(this.#root, String(this.#folders++));
    mkdirSync(directory);
    writeFiles(directory, files);
    return directory;
  }

  add(name: string, spec: RepositorySpec): Repository {
    const repository = new Repository(this.folder(), spec);
    this.#repositories.set(name.toLowerCase(), repository);
    return repository;
  }

  /** Serves a repository under a second name, with no redirect. */
  alias(name: string, of = SELF): void {
    this.#repositories.set(name.toLowerCase(), this.repository(of));
  }

  repository(name = SELF): Repository {
    const repository = this.#repositories.get(name.toLowerCase());
    if (!repository) throw new Error(`The world has no repository ${name}`);
    return repository;
  }

  /** A new work tree, whose origin is the repository's https URL. */
  checkout({ repository = SELF, branch, full, sparse }: CheckoutOptions = {}): string {
    const flags = [...(full ? [] : ['--depth=1', '--no-tags']), ...(branch ? [`--branch=${branch}`] : [])];
    return this.#workTree(repository, sparse, (directory, source, filter) => {
      git(directory, ['clone', '--quiet', '--template=', '--no-checkout', ...flags, ...filter, source, '.']);
      return ['HEAD'];
    });
  }

  /** Opens pull request 7 of acme/gitops, with one commit or one for each item, and checks it out at depth 1. */
  pullRequest(changes: Files | Files[], options: PullRequestOptions = {}): PullRequest {
    const repository = this.repository();
    const { base = repository.defaultBranch, branch = 'change', baseChanges, merge, sparse } = options;
    const fork = repository.sha(base);
    const headCommit = repository.commit(branch, changes, [fork]);
    git(repository.directory, ['update-ref', 'refs/pull/7/head', headCommit]);
    const baseCommit = baseChanges ? repository.commit(base, baseChanges, [fork]) : fork;
    const change = { base, compare: true, headCommit, headBranch: branch };
    if (!merge) {
      return { directory: this.checkout({ branch, sparse }), change, baseCommit, headCommit, commit: headCommit };
    }
    const commit = baseChanges
      ? this.#merge(baseCommit, headCommit)
      : repository.commit('refs/pull/7/merge', Object.assign({}, ...[changes].flat()), [baseCommit, headCommit]);
    const directory = this.#workTree(SELF, sparse, (directory, source, filter) => {
      git(directory, ['init', '--quiet', '--template=', `--object-format=${repository.hash}`]);
      git(directory, ['remote', 'add', 'origin', source]);
      const refspec = 'refs/pull/7/merge:refs/remotes/pull/7/merge';
      git(directory, ['fetch', '--quiet', '--no-tags', '--depth=1', ...filter, 'origin', refspec]);
      return ['--detach', commit];
    });
    return { directory, change, baseCommit, headCommit, commit };
  }

  async close(): Promise<void> {
    this.web.close();
    await Promise.all([this.server.close(), this.elsewhere.close()]);
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 3 });
  }

  /** `fill` gets the objects and returns what to check out. */
  #workTree(
    name: string,
    sparse: string[] | undefined,
    fill: (directory: string, source: string, filter: string[]) => string[],
  ): string {
    const directory = this.folder();
    const source = pathToFileURL(this.repository(name).directory).href;
    const target = fill(directory, source, sparse ? ['--filter=blob:none'] : []);
    if (sparse) git(directory, ['sparse-checkout', 'set', '--cone', ...sparse]);
    git(directory, ['checkout', '--quiet', '--force', ...target]);
    const url = /^[^/]*\./.test(name) ? `https://${name}` : `https://github.com/${name}`;
    git(directory, ['remote', 'set-url', 'origin', url]);
    return directory;
  }

  #merge(baseCommit: string, headCommit: string): string {
    const directory = this.folder();
    git(directory, ['clone', '--quiet', '--template=', '--no-checkout', this.repository().directory, '.']);
    git(directory, ['checkout', '--quiet', '--detach', baseCommit]);
    git(directory, ['merge', '--quiet', '--no-ff', '--no-edit', headCommit]);
    git(directory, ['push', '--quiet', '--force', 'origin', 'HEAD:refs/pull/7/merge']);
    return git(directory, ['rev-parse', 'HEAD']);
  }
}

/** A world that outlives one test, as in `beforeAll`. The caller closes it. */
export async function openWorld(specs: Record<string, RepositorySpec> = {}): Promise<World> {
  const repositories = new Map<string, Repository>();
  const serve = () => serveGit((name) => repositories.get(name)?.directory);
  const world = new World(repositories, await serve(), await serve(), await new Web().listen());
  for (const [name, spec] of Object.entries(specs)) world.add(name, spec);
  return world;
}

/** A world for the running test. */
export async function createWorld(specs: Record<string, RepositorySpec> = {}): Promise<World> {
  const world = await openWorld(specs);
  onTestFinished(() => world.close());
  return world;
}
