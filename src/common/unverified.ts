import type { Span } from './file.ts';

/** Why something could not be checked, and what would decide it. The names are values of `--fail-on-unverified`. */
export const REASONS = {
  offline: {
    title: 'Not fetched, because the run is offline',
    help: 'Run without --offline, or give a local clone with --map-repo URL=DIR.',
  },
  'host-not-allowed': {
    title: 'On a host that is not allowed',
    help: 'Allow it with --allow-host (input allowed-hosts), or name a mirror of this repository in repo-urls.',
  },
  'private-repository': {
    title: 'In a repository that is private or does not exist',
    help: 'For git, give credentials (input git-token) or a clone (--map-repo URL=DIR). For a chart, run helm registry login or helm repo add first.',
  },
  unreachable: {
    title: 'In a repository that did not answer',
    help: 'Run again. For git, a local clone can be given with --map-repo URL=DIR.',
  },
  revision: {
    title: 'At a revision that could be neither found nor ruled out',
    help: 'Use a branch, a tag or a full commit, or give a clone that has it with --map-repo URL=DIR.',
  },
  submodule: {
    title: 'Inside a submodule that could not be followed',
    help: 'Make its repository readable, or give a local clone with --map-repo URL=DIR.',
  },
  'chart-registry': {
    title: 'In a chart that was not downloaded',
    help: 'Run without --offline, and with its host among any --chart-hosts (input chart-hosts).',
  },
  'remote-file': {
    title: 'In a file that was not downloaded',
    help: 'Run without --offline, allow its host with --allow-host (input allowed-hosts), or commit the file.',
  },
  placeholder: {
    title: 'Holds a placeholder that another tool fills in',
    help: 'Lint the rendered files, or list the templates under ignore.',
  },
  cluster: {
    title: 'Depends on the clusters',
    help: 'List them under clusters in the config file, or commit their Secrets. For a chart, set helm.apiVersions.',
  },
  generator: {
    title: 'Comes from a generator that calls an API',
    help: 'Only what the template states literally can be checked.',
  },
  'template-function': {
    title: 'Uses a template function that is not evaluated',
    help: 'A value written with the supported functions is checked.',
  },
  transformer: {
    title: 'May be changed by a step that is not modelled',
    help: 'Values set by patches, components and replacements are checked.',
  },
  plugin: {
    title: 'Depends on a plugin',
    help: 'A plugin is never run. If the repository does not show that it is installed, list it under plugins in the config file.',
  },
  jsonnet: {
    title: 'In Jsonnet that could not be evaluated',
    help: 'It needs jsonnet on PATH and a writable TMPDIR. Argo CD uses go-jsonnet, so that one decides the most.',
  },
  'helm-missing': {
    title: 'In a chart that needs helm to render',
    help: 'Put a working helm on PATH, and give it a writable TMPDIR.',
  },
  'helm-dependency': {
    title: 'In a chart whose dependencies were not downloaded',
    help: 'Run without --offline, and with their hosts among any --chart-hosts, or commit them under charts/.',
  },
  'helm-values': {
    title: 'In a chart whose values the repository does not determine',
    help: 'Commit the Application that loads the chart, with its values.',
  },
  unreadable: {
    title: 'In a file that could not be read',
    help: 'Check the file and its permissions, or use a full checkout.',
  },
  limit: {
    title: 'Beyond a limit',
    help: 'The limits are fixed. Split the item, or list it under ignore.',
  },
} as const satisfies Record<string, { title: string; help: string }>;

export type Reason = keyof typeof REASONS;

/** Why one thing could not be checked: which of the reasons, and in what way. */
export interface UnverifiedReason {
  readonly reason: Reason;
  readonly message: string;
  /** Names a download that was skipped because the change does not reach it. Such an item is never reported. */
  readonly skipped?: string;
}

export function isUnverified(value: object): value is UnverifiedReason {
  return 'reason' in value;
}

/** A line that could not be checked. */
export interface Unverified {
  readonly at: Span;
  readonly why: UnverifiedReason;
  /** Where `at` may be in another tree: the line of this repository that leads to it. */
  readonly referencedFrom?: Span;
}
