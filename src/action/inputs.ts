import { resolve } from 'node:path';
import { getInput } from '@actions/core';
import type { LintOptions } from '../common/options.ts';
import { UsageError } from '../common/usage-error.ts';
import {
  checkRepoUrls,
  type Gate,
  parseArgocdVersion,
  parseChartHosts,
  parseChoice,
  parseDirectory,
  parseFailOn,
  parseFailOnUnverified,
  parseHosts,
  parseKubeVersion,
  parseMapRepos,
} from '../config/settings.ts';

export interface ActionInputs {
  /** The options that the inputs decide alone. The event adds the others. */
  readonly lint: LintOptions;
  readonly report: 'new' | 'all';
  readonly gate: Gate;
  readonly sarifFile?: string;
  readonly showsDiff: boolean;
  readonly renderDirectory?: string;
  readonly token?: string;
  readonly gitToken?: string;
  readonly checkRun: boolean;
  readonly comment: boolean;
}

/** An input that is absent or empty is undefined, so that the config file decides. */
function input<T>(name: string, parse: (value: string, label: string) => T): T | undefined {
  const value = getInput(name);
  return value ? parse(value, `Input "${name}"`) : undefined;
}

const parseSwitch = (value: string, label: string): boolean =>
  parseChoice(value.toLowerCase(), ['true', 'false'], label) === 'true';

function parseToken(value: string, label: string): string {
  if (/^[!-~]+$/.test(value)) return value;
  throw new UsageError(`${label}: a token is one word of ASCII characters. An SSH key does not work here.`);
}

export function readInputs(workspace: string): ActionInputs {
  const parsePath = (value: string): string => resolve(workspace, value);
  const inputs: ActionInputs = {
    lint: {
      directory: input('path', (value, label) => parseDirectory(parsePath(value), label)) ?? workspace,
      // In a container job, the workspace belongs to another user.
      safeDirectory: workspace,
      configFile: input('config', parsePath),
      argocdVersion: input('argocd-version', parseArgocdVersion),
      kubeVersion: input('kube-version', parseKubeVersion),
      repoUrls: input('repo-urls', checkRepoUrls),
      mapRepos: input('map-repos', (value, label) => parseMapRepos(value, label, workspace)),
      offline: input('offline', parseSwitch),
      allowedHosts: input('allowed-hosts', parseHosts),
      chartHosts: input('chart-hosts', parseChartHosts),
      cacheDirectory: input('cache-dir', parsePath),
    },
    report: input('report', (value, label) => parseChoice(value, ['new', 'all'] as const, label)) ?? 'new',
    gate: {
      failOn: input('fail-on', parseFailOn) ?? 'error',
      failOnUnverified: input('fail-on-unverified', parseFailOnUnverified) ?? [],
    },
    sarifFile: input('sarif-file', parsePath),
    showsDiff: input('diff', parseSwitch) ?? true,
    renderDirectory: input('render-dir', parsePath),
    token: input('token', parseToken),
    gitToken: input('git-token', parseToken),
    checkRun: input('check-run', parseSwitch) ?? false,
    comment: input('comment', parseSwitch) ?? false,
  };
  if (!inputs.token && (inputs.checkRun || inputs.comment)) {
    throw new UsageError(
      `Input "token" is empty, and the input "${inputs.checkRun ? 'check-run' : 'comment'}" needs it.`,
    );
  }
  return inputs;
}

/** The tokens, each also as git sends it in a header. Read apart from the rest, to be masked before any message. */
export const secrets = (): string[] =>
  [getInput('token'), getInput('git-token')]
    .filter(Boolean)
    .flatMap((token) => [token, Buffer.from(`x-access-token:${token}`).toString('base64')]);
