import { parseArgs } from 'node:util';
import type { LintOptions } from '../common/options.ts';
import { didYouMean } from '../common/suggest.ts';
import { UsageError } from '../common/usage-error.ts';
import {
  checkRepoUrls,
  type Gate,
  likeliest,
  parseArgocdVersion,
  parseBranch,
  parseChartHosts,
  parseChoice,
  parseDirectory,
  parseFailOn,
  parseFailOnUnverified,
  parseHosts,
  parseKubeVersion,
  parseMapRepos,
  quoteValue,
} from '../config/settings.ts';
import { type FlagName, FORMATS, flagEntries } from './flags.ts';

export interface CliRequest {
  readonly options: LintOptions;
  readonly format: (typeof FORMATS)[number];
  readonly gate: Gate;
  readonly fix: boolean;
  readonly listsApps: boolean;
  readonly showsDiff: boolean;
  readonly renderDirectory: string | undefined;
}

export function parseArguments(args: readonly string[]): CliRequest | 'help' | 'version' {
  const tokens = tokenize(args);
  for (const wish of ['help', 'version'] as const) {
    if (tokens.some((token) => token.kind === 'option' && token.name === wish)) return wish;
  }
  const given = flagValues(tokens);
  const all = <T>(flag: FlagName, parse: (values: string[], name: string) => T): T =>
    parse(given.get(flag) ?? [], `--${flag}`);
  // The last one wins, so that a caller can override what a wrapper passes.
  const last = <T>(flag: FlagName, parse: (value: string, name: string) => T): T | undefined =>
    given
      .get(flag)
      ?.map((value) => parse(value, `--${flag}`))
      .at(-1);

  const [directory = '.', surplus] = tokens.flatMap((token) => (token.kind === 'positional' ? [token.value] : []));
  if (surplus !== undefined) {
    throw new UsageError(
      `${quoteValue(surplus)} is one argument too many. Give one folder, and a flag for each value.`,
    );
  }
  const format = last('format', (value, name) => parseChoice(value, FORMATS, name)) ?? 'text';
  refuseClashes(given, format);
  return {
    format,
    gate: {
      failOn: last('fail-on', parseFailOn) ?? 'error',
      failOnUnverified: all('fail-on-unverified', parseFailOnUnverified),
    },
    fix: given.has('fix'),
    showsDiff: given.has('diff'),
    listsApps: given.has('list-apps'),
    renderDirectory: last('render-dir', String),
    options: {
      directory: parseDirectory(directory, 'DIR'),
      configFile: last('config', String),
      change: last('base', (value, name) => ({ base: parseBranch(value, name), compare: true })),
      defaultBranch: last('default-branch', parseBranch),
      argocdVersion: last('argocd-version', parseArgocdVersion),
      kubeVersion: last('kube-version', parseKubeVersion),
      repoUrls: all('repo-url', checkRepoUrls),
      mapRepos: all('map-repo', parseMapRepos),
      onlyApp: last('render', String),
      offline: given.has('offline'),
      allowedHosts: all('allow-host', parseHosts),
      chartHosts: given.has('chart-hosts') ? all('chart-hosts', parseChartHosts) : undefined,
      cacheDirectory: last('cache-dir', String),
    },
  };
}

function refuseClashes(given: ReadonlyMap<FlagName, string[]>, format: CliRequest['format']): void {
  const other = (['list-apps', 'render-dir', 'fix', 'format'] as const).find((flag) => given.has(flag));
  if (given.has('render') && other)
    throw new UsageError(`--render prints one app as YAML, and cannot be used with --${other}.`);
  if (given.has('diff') && !given.has('base'))
    throw new UsageError('--diff needs a branch to compare with: add --base BRANCH.');
  if (given.has('diff') && format !== 'text' && format !== 'markdown')
    throw new UsageError(`--diff has no format "${format}". Use text or markdown.`);
  if (given.has('list-apps') && format !== 'text' && format !== 'json')
    throw new UsageError(`--list-apps has no format "${format}". Use text or json.`);
}

type Tokens = NonNullable<ReturnType<typeof parseArgs>['tokens']>;

/** Not strict: Node's own messages name no nearest flag. */
function tokenize(args: readonly string[]): Tokens {
  const options = Object.fromEntries(
    flagEntries().map(([name, { value, short }]) => [
      name,
      { type: value ? 'string' : 'boolean', ...(short && { short }) } as const,
    ]),
  );
  // parseArgs would read "-format" as six one-letter flags.
  const joined = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).find((arg) => /^-\w\w/.test(arg));
  if (joined) throw unknownFlag(joined.replace(/=.*/s, ''));
  return parseArgs({ args: [...args], options, strict: false, tokens: true }).tokens;
}

function flagValues(tokens: Tokens): Map<FlagName, string[]> {
  const given = new Map<FlagName, string[]>();
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const [name, flag] = flagEntries().find(([known]) => known === token.name) ?? [];
    if (!name || !flag) throw unknownFlag(token.rawName);
    const { value = '', inlineValue } = token;
    if (!flag.value && inlineValue) throw new UsageError(`--${name} takes no value.`);
    if (flag.value && (!value.trim() || (!inlineValue && value.startsWith('-')))) {
      throw new UsageError(`--${name} needs a value: --${name} ${flag.value}`);
    }
    given.set(name, [...(given.get(name) ?? []), value]);
  }
  return given;
}

function unknownFlag(flag: string): UsageError {
  const names = flagEntries().map(([name]) => name);
  const bare = flag.replace(/^-+/, '');
  const guess = names.find((name) => name === bare) ?? likeliest(bare, names);
  return new UsageError(
    `${quoteValue(flag)} is not a flag. ${didYouMean(guess && `--${guess}`)}--help lists them all.`,
  );
}
