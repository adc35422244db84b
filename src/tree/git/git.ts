import { mkdirSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import pLimit from 'p-limit';
import { type SimpleGitOptions, simpleGit } from 'simple-git';
import { LIMITS } from '../../common/limits.ts';
import { absolutePath, findProgram } from '../../common/program.ts';
import { makeScratch, type Scratch } from '../../common/scratch.ts';

export type Setting = readonly [key: string, value: string];

export interface GitCall {
  readonly cwd: string;
  readonly input?: string | Buffer;
  /** Passed by environment, where other users cannot read it. */
  readonly config?: readonly Setting[];
  readonly env?: NodeJS.ProcessEnv;
  /** Without this, no transport is allowed. */
  readonly network?: boolean;
}

export interface GitResult {
  readonly ok: boolean;
  readonly stdout: Buffer;
  readonly stderr: string;
  readonly timedOut?: boolean;
  readonly notOnPath?: boolean;
}

/** A hook that runs us sets the first of these. Traces could print a token. */
const NOT_INHERITED =
  /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|\w*OBJECT_DIRECTOR\w+|QUARANTINE_PATH|SHALLOW_FILE|GRAFT_FILE|CONFIG|CONFIG_PARAMETERS|\w+_PATHSPECS|DIFF_OPTS|EXTERNAL_DIFF|TRACE\w*|CURL_VERBOSE)$/i;

const GUARDS = [
  'core.fsmonitor=',
  `core.hooksPath=${devNull}`,
  'gc.auto=0',
  'maintenance.auto=false',
  'http.followRedirects=false',
];

const COMMON_ENV = { LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_TERMINAL_PROMPT: '0' };
const NETWORK_ENV = { GIT_ALLOW_PROTOCOL: 'https:http:ssh' };
/** simple-git waits 50 ms after a command that printed nothing, so each one prints a line of trace. */
const LOCAL_ENV = { GIT_ALLOW_PROTOCOL: 'none', GIT_TRACE: '1' };
const TRACE_LINE = /^\S+ \S+ +trace: .*\n/gm;

const failure = (stderr: string, timedOut = false): GitResult => ({
  ok: false,
  stdout: Buffer.alloc(0),
  stderr,
  timedOut,
});

const NOT_ON_PATH: GitResult = { ...failure(''), notOnPath: true };

const BARE_CONFIG = '[core]\nbare = true\n';
const SHA256_CONFIG = `${BARE_CONFIG}repositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n`;

/** The records of a command run with `-z`. */
export function records({ stdout }: GitResult): string[] {
  return stdout.toString().split('\0').slice(0, -1);
}

export function lines({ stdout }: GitResult): string[] {
  return stdout.toString().split('\n').slice(0, -1);
}

/** The only way to git: it runs no program for a repository, asks no question, and ends within the time limit. */
export class Git {
  readonly env: NodeJS.ProcessEnv;
  readonly #program: string | undefined;
  readonly #local = pLimit(8);
  readonly #network = pLimit(8);
  readonly #running = new Set<AbortController>();
  #scratch: Scratch | undefined;
  #folders = 0;
  #closed = false;

  constructor(env: NodeJS.ProcessEnv = process.env) {
    const inherited = Object.entries(env).filter(([name]) => !NOT_INHERITED.test(name) && name !== 'Path');
    this.env = { ...Object.fromEntries(inherited), PATH: absolutePath(env) };
    this.#program = findProgram('git', env);
  }

  /** Never rejects. `skip` is asked when the call's turn comes. */
  run(args: readonly string[], call: GitCall, skip?: () => boolean): Promise<GitResult> {
    const inTurn = call.network ? this.#network : this.#local;
    return inTurn(async () => (this.#closed || skip?.() ? failure('', true) : this.#spawn(args, call)));
  }

  /** A new scratch folder that holds these files. A name that ends in `/` is a folder. */
  folder(files: Iterable<readonly [string, string | Buffer]>): string {
    // Work that is still unwinding must not bring the folder back.
    if (this.#closed) return devNull;
    this.#scratch ??= makeScratch('git', { env: this.env, beforeRemove: () => this.#stop() });
    const directory = join(this.#scratch.directory, String(this.#folders++));
    this.#scratch.write(() => {
      mkdirSync(directory);
      for (const [name, content] of files) {
        mkdirSync(join(directory, name, name.endsWith('/') ? '' : '..'), { recursive: true });
        if (!name.endsWith('/')) writeFileSync(join(directory, name), content);
      }
    });
    return directory;
  }

  /** A new, empty, bare scratch repository, as the place to run a command. It reads only objects of its own `hash`. */
  repository(files: Readonly<Record<string, string>> = {}, hash = 'sha1'): GitCall {
    const config = hash === 'sha256' ? SHA256_CONFIG : BARE_CONFIG;
    const bare = { HEAD: 'ref: refs/heads/none\n', 'refs/': '', 'objects/pack/': '', config };
    const cwd = this.folder(Object.entries({ ...bare, ...files }));
    return { cwd, env: { GIT_DIR: cwd } };
  }

  close(): void {
    this.#stop();
    this.#scratch?.remove();
  }

  #stop(): void {
    this.#closed = true;
    for (const command of this.#running) command.abort();
  }

  #environment({ env: extra, config = [], network }: GitCall): NodeJS.ProcessEnv {
    const env: NodeJS.ProcessEnv = { ...this.env, ...COMMON_ENV, ...(network ? NETWORK_ENV : LOCAL_ENV), ...extra };
    let count = Number(env.GIT_CONFIG_COUNT) || 0;
    for (const [key, value] of config) {
      env[`GIT_CONFIG_KEY_${count}`] = key;
      env[`GIT_CONFIG_VALUE_${count++}`] = value;
    }
    return { ...env, GIT_CONFIG_COUNT: String(count) };
  }

  async #spawn(args: readonly string[], call: GitCall): Promise<GitResult> {
    if (!this.#program) return NOT_ON_PATH;
    const env = this.#environment(call);
    const command = new AbortController();
    const timer = setTimeout(() => command.abort(), LIMITS.gitSeconds * 1000);
    let result: GitResult | undefined;
    const options: Partial<SimpleGitOptions> = {
      baseDir: call.cwd,
      binary: this.#program,
      // The path may hold any character, as "Program Files (x86)" does. No shell reads it.
      unsafe: { allowUnsafeCustomBinary: true },
      config: GUARDS,
      abort: command.signal,
      // The environment and the settings are the user's or ours. None comes from a repository's files.
      allowEnvironment: Object.keys(env),
      allowConfig: ['*'],
      // The default gives up on the output 50 ms after the exit, which under load cuts it short.
      completion: { onClose: true, onExit: false },
      input: () => call.input,
      errors(_, { exitCode, stdOut, stdErr }) {
        const stderr = Buffer.concat(stdErr).toString().replace(TRACE_LINE, '');
        result = { ok: exitCode === 0, stdout: Buffer.concat(stdOut), stderr };
        // The bytes are taken; an error keeps simple-git from decoding them as text.
        return new Error();
      },
    };
    this.#running.add(command);
    try {
      await simpleGit(options)
        .env(env)
        .outputHandler((_, stdout, stderr) => {
          // A transport helper can outlive git, and would hold these open.
          command.signal.addEventListener('abort', () => {
            for (const stream of [stdout, stderr]) (stream as Readable).destroy();
          });
        })
        .raw([...args]);
    } catch (error) {
      result ??= failure(String(error));
    }
    clearTimeout(timer);
    this.#running.delete(command);
    return command.signal.aborted || !result ? failure('', true) : result;
  }
}
