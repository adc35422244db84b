import { type Git, type GitCall, records, type Setting } from './git.ts';

/** Git's configuration as seen from one folder. Section and variable names are in lower case. */
export class GitConfig {
  /** Everything, in the order that git reads it. */
  readonly all: readonly Setting[];
  /** What the user set, and not the repository. */
  readonly user: readonly Setting[];
  /** What the clone's own configuration sets, or includes. */
  readonly local: readonly Setting[];

  constructor(all: readonly Setting[], user: readonly Setting[]) {
    this.all = all;
    this.user = user;
    this.local = all.filter((setting) => !user.includes(setting));
  }

  values(key: string): string[] {
    return this.all.filter(([name]) => name === key).map(([, value]) => value);
  }

  /** Applies `url.*.insteadOf`, where the longest prefix wins. */
  rewrite(url: string): string {
    let best: { base: string; prefix: string } | undefined;
    for (const [key, prefix] of this.all) {
      const base = /^url\.(.*)\.insteadof$/.exec(key)?.[1];
      if (base === undefined || !url.startsWith(prefix)) continue;
      if (!best || prefix.length > best.prefix.length) best = { base, prefix };
    }
    return best ? best.base + url.slice(best.prefix.length) : url;
  }
}

/** A record of `git config -z`. A key with no value means true. */
export function parseSetting(record: string): Setting {
  const end = record.indexOf('\n');
  return end < 0 ? [record, 'true'] : [record.slice(0, end), record.slice(end + 1)];
}

export async function readConfig(git: Git, call: GitCall): Promise<GitConfig> {
  const fields = records(await git.run(['config', '--list', '--show-scope', '-z'], call));
  const all: Setting[] = [];
  const user: Setting[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const setting = parseSetting(fields[index + 1] ?? '');
    all.push(setting);
    if (fields[index] !== 'local' && fields[index] !== 'worktree') user.push(setting);
  }
  return new GitConfig(all, user);
}
