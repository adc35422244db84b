// A temporary work tree over a clone, which is only read, and the built CLI run in it.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const OUTPUT = { encoding: 'utf8', maxBuffer: Infinity };

export class WorkTree {
  directory = mkdtempSync(join(tmpdir(), 'gitops-lint-corpus-'));

  /** `repository` is a row of repos.tsv. */
  constructor(repository, clone, cli) {
    this.branch = repository.default_branch;
    this.cli = cli;
    const inClone = (...args) => execFileSync('git', ['-C', clone, ...args], OUTPUT);
    const gitDirectory = inClone('rev-parse', '--absolute-git-dir').trim();
    this.git('init', '--quiet', '--initial-branch', this.branch);
    this.git('remote', 'add', 'origin', `https://github.com/${repository.repo}`);
    writeFileSync(join(this.directory, '.git/objects/info/alternates'), join(gitDirectory, 'objects'));
    const shallow = join(gitDirectory, 'shallow');
    if (existsSync(shallow)) cpSync(shallow, join(this.directory, '.git/shallow'));
    // Apps may track other branches and tags, which a user's clone would have.
    const branches = inClone(
      'for-each-ref',
      '--format=%(objectname) refs/remotes/origin/%(refname:strip=2)',
      'refs/heads',
    );
    const tags = inClone('for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags');
    writeFileSync(join(this.directory, '.git/packed-refs'), branches + tags);
  }

  git(...args) {
    return execFileSync('git', args, { ...OUTPUT, cwd: this.directory, stdio: 'pipe' });
  }

  /** Puts `commit` on `branch`, and the default branch at `tip`. False if the clone lacks a file, which is then empty. */
  #checkOut(commit, branch, tip) {
    this.git('update-ref', `refs/remotes/origin/${this.branch}`, tip);
    this.git('update-ref', `refs/heads/${this.branch}`, tip);
    this.git('update-ref', `refs/heads/${branch}`, commit);
    this.git('symbolic-ref', 'HEAD', `refs/heads/${branch}`);
    this.git('read-tree', '--reset', commit);
    this.git('clean', '-dfxq');
    spawnSync('git', ['checkout-index', '--all', '--force', '--index'], { cwd: this.directory });
    const lacking = this.git('ls-files', '--deleted', '-z').split('\0').filter(Boolean);
    for (const path of lacking.map((one) => join(this.directory, one))) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, '');
    }
    return lacking.length === 0;
  }

  #lint(args) {
    const all = [this.cli, '--offline', '--format=json', `--default-branch=${this.branch}`, ...args];
    const { status, stdout, stderr } = spawnSync(process.execPath, all, { ...OUTPUT, cwd: this.directory });
    if (status !== 0 && status !== 1) throw new Error(`exit code ${status}: ${stderr.trim()}`);
    return JSON.parse(stdout);
  }

  /** The report on the whole repository, as it was at a commit. */
  lintAt(commit) {
    this.#checkOut(commit, this.branch, commit);
    return this.#lint([]);
  }

  /** The report on a commit as a pull request. Undefined if the clone lacks one of its files. */
  lintAsChange(commit) {
    return this.#checkOut(commit, 'change', `${commit}^`) ? this.#lint(['--base', this.branch]) : undefined;
  }

  remove() {
    rmSync(this.directory, { recursive: true });
  }
}
