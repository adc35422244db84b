import { existsSync, readFileSync } from 'node:fs';
import { lazy } from '../../common/memo.ts';
import type { Location } from '../checkout/root.ts';
import type { GitConfig } from './config.ts';
import { type Git, lines } from './git.ts';
import type { Refs } from './refs.ts';

const USUAL_DEFAULTS = ['main', 'master', 'trunk'];

export interface LocalRefs extends Refs {
  /** The likeliest default branch, where `head` is not recorded. */
  readonly guess?: string;
  /** Whether the clone has every branch and tag, with all their history. */
  readonly complete: boolean;
}

/** The commits that a shallow repository holds without their parents. */
export function readShallow(file: string): string[] {
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
}

/** What a local clone knows of one of its remotes. With no such remote, its own branches are all there are. */
export class Clone {
  readonly location: Location;
  readonly refs = lazy(() => this.#readRefs());
  readonly #git: Git;
  readonly #config: GitConfig;
  readonly #remote: string;

  constructor(git: Git, location: Location, config: GitConfig, remote = 'origin') {
    this.location = location;
    this.#git = git;
    this.#config = config;
    this.#remote = remote;
  }

  get isShallow(): boolean {
    return existsSync(this.location.shallow);
  }

  async #readRefs(): Promise<LocalRefs> {
    const tracking = `refs/remotes/${this.#remote}/`;
    // `%(*objectname)` would read each object, and fail on one that a partial clone lacks. Tags are peeled later.
    const format = '--format=%(objectname) %(refname) %(symref) %(HEAD)';
    const result = await this.#git.run(
      ['for-each-ref', format, 'refs/heads', 'refs/tags', tracking],
      this.location.call,
    );
    const commits = new Map<string, string>();
    const tracked = new Set<string>();
    let head: string | undefined;
    let current: string | undefined;
    // Remote-tracking branches sort after local ones, and so replace them.
    for (const line of lines(result)) {
      const [id = '', name = '', target = '', mark] = line.split(' ');
      const branch = name.startsWith(tracking) ? name.slice(tracking.length) : undefined;
      if (mark === '*') current = name.slice('refs/heads/'.length);
      if (branch === 'HEAD') head = target.slice(tracking.length) || undefined;
      else commits.set(branch ? `refs/heads/${branch}` : name, id);
      if (branch) tracked.add(branch);
    }

    const setting = (name: string) => this.#config.values(`remote.${this.#remote}.${name}`);
    const isBare = this.#config.values('core.bare').at(-1) === 'true';
    const standsAlone = setting('url').length === 0;
    if (isBare) head ??= current;
    const guess =
      USUAL_DEFAULTS.find((name) => tracked.has(name)) ??
      USUAL_DEFAULTS.find((name) => commits.has(`refs/heads/${name}`)) ??
      (standsAlone ? current : undefined);
    const fetchesAll = setting('fetch').some((refspec) => /^\+?refs\/(?:heads\/)?\*:/.test(refspec));
    const hasFetchedAll = fetchesAll && (isBare || tracked.size > 0);
    // `git clone --bare` copies every branch, and writes no refspec.
    const isBareCopy = isBare && setting('fetch').length === 0;
    const hasAllBranches = standsAlone || hasFetchedAll || isBareCopy;
    const complete =
      result.ok && commits.size > 0 && hasAllBranches && !this.isShallow && !setting('tagopt').includes('--no-tags');
    return { commits, head, guess, complete };
  }
}
