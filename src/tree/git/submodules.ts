import { join } from 'node:path';
import { maskCredentials } from '../../common/mask.ts';
import { cached } from '../../common/memo.ts';
import type { LintOptions } from '../../common/options.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import type { Disk } from '../checkout/disk.ts';
import { locateClone } from '../checkout/root.ts';
import type { GitTree } from '../listing/entry.ts';
import { isWithin, joinPath } from '../paths.ts';
import type { Tree } from '../tree.ts';
import type { Resolution } from '../workspace-types.ts';
import { parseSetting } from './config.ts';
import { type Git, records } from './git.ts';
import type { Repositories } from './repositories.ts';
import type { Repository } from './repository.ts';

interface SubmoduleContext {
  readonly git: Git;
  readonly options: LintOptions;
  readonly disk: Disk;
  readonly repositories: Repositories;
}

/** `../charts.git` is relative to the parent's URL, taken as a folder. */
function absoluteUrl(url: string, parent: string | undefined): string {
  const [, origin, path] = /^(\w+:\/\/[^/]+\/|[^/:]+:\/?)(.*)$/.exec(parent ?? '') ?? [];
  if (!/^\.\.?\//.test(url) || origin === undefined) return url;
  const joined = joinPath(path ?? '', url);
  return isWithin(joined, '') ? origin + joined : url;
}

export class Submodules {
  readonly #context: SubmoduleContext;
  readonly #parents = new WeakMap<Tree, string | undefined>();
  readonly #urls = new Map<Tree, Promise<Map<string, string> | UnverifiedReason>>();
  readonly #trees = new Map<Tree, Map<string, Promise<Tree | UnverifiedReason>>>();

  constructor(context: SubmoduleContext) {
    this.#context = context;
  }

  /** Resolves, and remembers which URL the tree's relative submodules start from. */
  async track(repository: Repository, resolving: Promise<Resolution>): Promise<Resolution> {
    const resolution = await resolving;
    if (resolution.status === 'found') this.#parents.set(resolution.tree, repository.url);
    return resolution;
  }

  open(tree: Tree, path: string): Promise<Tree | UnverifiedReason> {
    const opened = cached(this.#trees, tree, () => new Map<string, Promise<Tree | UnverifiedReason>>());
    return cached(opened, path, async (): Promise<Tree | UnverifiedReason> => {
      const why = (tree as GitTree).entry(path)?.why;
      if (why) return why;
      const result = await this.#follow(tree as GitTree, path);
      return typeof result === 'string' ? { reason: 'submodule', message: `submodule "${path}": ${result}` } : result;
    });
  }

  /** The tree, or why not. */
  async #follow(tree: GitTree, path: string): Promise<Tree | string> {
    const { repositories } = this.#context;
    const { kind, id } = tree.entry(path) ?? {};
    if (kind !== 'submodule' || !id) return 'it has no pinned commit';
    const urls = await cached(this.#urls, tree, () => this.#readUrls(tree));
    if (isUnverified(urls)) return `.gitmodules: ${urls.message}`;
    const written = urls.get(path);
    if (written === undefined) return '.gitmodules gives no URL for it';
    const url = absoluteUrl(written, tree.origin.kind === 'checkout' ? repositories.self.url : this.#parents.get(tree));

    const local = tree.origin.kind === 'foreign' ? undefined : await this.#initialised(url, path);
    const atHand = local && (await this.track(local, local.resolve(id, { of: 'git' })));
    if (atHand?.status === 'found') return atHand.tree;
    const repository = repositories.find(url);
    if (isUnverified(repository)) return repository.message;
    const resolution = await this.track(repository, repository.resolve(id, { of: 'git' }));
    if (resolution.status === 'found') return resolution.tree;
    return resolution.status === 'missing' ? `${maskCredentials(url)} has no commit ${id}` : resolution.why.message;
  }

  /** The clone that `git submodule update` left in the checkout. */
  async #initialised(url: string, path: string): Promise<Repository | undefined> {
    const { git, options, disk, repositories } = this.#context;
    if (!disk.stat(`${path}/.git`)) return undefined;
    const location = await locateClone(git, join(disk.root, path), options).catch(() => undefined);
    return location && repositories.local(url, location);
  }

  /** Each submodule's URL, by its path. */
  async #readUrls(tree: Tree): Promise<Map<string, string> | UnverifiedReason> {
    const { git } = this.#context;
    const file = tree.kind('.gitmodules') === 'file' ? await tree.read('.gitmodules') : undefined;
    if (!file || isUnverified(file)) return file ?? new Map();
    const call = git.repository({ gitmodules: file.bytes.toString() });
    const listed = await git.run(['config', '--no-includes', '--file', 'gitmodules', '--list', '-z'], call);
    const settings = new Map(records(listed).map(parseSetting));
    const urls = new Map<string, string>();
    for (const [key, path] of settings) {
      const url = /^submodule\..*\.path$/.test(key) ? settings.get(key.replace(/path$/, 'url')) : undefined;
      if (url !== undefined) urls.set(joinPath('', path), url);
    }
    return urls;
  }
}
