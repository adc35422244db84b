// Real bare repositories, written with `git fast-import`. See world.ts for how tests use them.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export type Content = string | Buffer | { link: string } | { submodule: string };
/** Path to content. `null` deletes a path that the parent commit has. */
export type Files = Record<string, Content | null>;

export interface RepositorySpec {
  /** Each branch holds only its own files. A list is a history: every item changes the one before it. */
  branches?: Record<string, Files | Files[]>;
  /** Annotated tags, each on a commit of its own. */
  tags?: Record<string, Files>;
  /** Defaults to the first branch. */
  defaultBranch?: string;
  hash?: 'sha1' | 'sha256';
}

export const link = (target: string): Content => ({ link: target });
export const submodule = (commit: string): Content => ({ submodule: commit });

const ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_ALLOW_PROTOCOL: 'file',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

/** Runs git for a test's set-up, with no user configuration and no network. */
export function git(cwd: string, args: string[], input?: string | Buffer): string {
  return execFileSync('git', args, {
    cwd,
    input,
    env: ENV,
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 2 ** 28,
  }).trim();
}

type Stream = (string | Buffer)[];

const data = (body: string | Buffer): Stream => [`data ${Buffer.byteLength(body)}\n`, body, '\n'];
const quoted = (path: string) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

function change(path: string, content: Content | null): Stream {
  if (content === null) return [`D ${quoted(path)}\n`];
  if (typeof content === 'string' || Buffer.isBuffer(content)) {
    return [`M 100644 inline ${quoted(path)}\n`, ...data(content)];
  }
  if ('link' in content) return [`M 120000 inline ${quoted(path)}\n`, ...data(content.link)];
  return [`M 160000 ${content.submodule} ${quoted(path)}\n`];
}

const CONFIG = '[core]\n\tbare = true\n[uploadpack]\n\tallowFilter = true\n';
const SHA256_CONFIG = '[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = sha256\n';

export class Repository {
  readonly directory: string;
  readonly defaultBranch: string;
  readonly hash: string;
  /** Every commit is a second newer than the last, so ids are the same on every run and never collide. */
  #clock = 1_700_000_000;

  constructor(directory: string, { branches = {}, tags = {}, defaultBranch, hash = 'sha1' }: RepositorySpec) {
    this.hash = hash;
    this.directory = directory;
    this.defaultBranch = defaultBranch ?? Object.keys(branches)[0] ?? 'main';
    mkdirSync(join(directory, 'objects'), { recursive: true });
    mkdirSync(join(directory, 'refs'));
    writeFileSync(join(directory, 'HEAD'), `ref: refs/heads/${this.defaultBranch}\n`);
    writeFileSync(join(directory, 'config'), hash === 'sha1' ? CONFIG : CONFIG + SHA256_CONFIG);
    const noCommit = '0'.repeat(hash === 'sha1' ? 40 : 64);
    const histories = Object.entries(branches).flatMap(([name, history]) =>
      [history].flat().flatMap((files) => this.#commit(`refs/heads/${name}`, files, [])),
    );
    const tagged = Object.entries(tags).flatMap(([name, files]) => [
      ...this.#commit('refs/untagged', files, [noCommit]),
      `tag ${name}\nfrom :1\ntagger Test <test@example.com> ${this.#clock} +0000\n`,
      ...data(name),
    ]);
    this.#import([...histories, ...tagged, `reset refs/untagged\nfrom ${noCommit}\n\n`]);
  }

  /** The full id of the commit that a revision names, such as `main~1` or `v1.0.0`. */
  sha(revision: string): string {
    return git(this.directory, ['rev-parse', '--verify', `${revision}^{commit}`]);
  }

  /** Adds one commit, or one for each item, to a branch or a full ref, and returns the last. Parents default to its tip. */
  commit(branch: string, changes: Files | Files[], parents: string[] = [branch]): string {
    const ref = branch.startsWith('refs/') ? branch : `refs/heads/${branch}`;
    const from = parents.map((parent) => (/^[0-9a-f]{40,64}$/.test(parent) ? parent : this.sha(parent)));
    const commits = [changes].flat().flatMap((files, index) => this.#commit(ref, files, index === 0 ? from : []));
    return this.#import([...commits, 'get-mark :1\n']);
  }

  #commit(ref: string, files: Files, parents: string[]): Stream {
    return [
      `commit ${ref}\nmark :1\ncommitter Test <test@example.com> ${this.#clock++} +0000\n`,
      ...data(ref),
      ...parents.map((parent, index) => `${index === 0 ? 'from' : 'merge'} ${parent}\n`),
      ...Object.entries(files).flatMap(([path, content]) => change(path, content)),
      '\n',
    ];
  }

  #import(stream: Stream): string {
    const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
    return git(this.directory, ['-c', 'core.fsync=none', 'fast-import', '--quiet', '--force'], input);
  }
}
