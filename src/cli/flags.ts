export const FORMATS = ['text', 'json', 'sarif', 'github', 'markdown'] as const;

interface Flag {
  /** The name of its value. A switch has none. */
  readonly value?: string;
  readonly short?: string;
  readonly help: string;
}

export const FLAGS = {
  format: { value: 'FORMAT', help: 'text (default), json, sarif, github or markdown' },
  base: { value: 'BRANCH', help: 'Report only what is new against this branch, and what the merge changes' },
  'fail-on': { value: 'LEVEL', help: 'error (default), warning or never' },
  'fail-on-unverified': { value: 'REASON,...', help: 'Fail on items unverified for these reasons, "new" or "all"' },
  'argocd-version': { value: 'X.Y[.Z]', help: 'Override the version found in the repository' },
  'kube-version': { value: 'X.Y[.Z]', help: 'The Kubernetes version of the destination clusters' },
  'default-branch': { value: 'BRANCH', help: 'Override the branch that HEAD means' },
  'repo-url': { value: 'URL', help: 'Another URL of this repository (repeatable)' },
  'map-repo': { value: 'URL=DIR', help: 'Use a local clone for a repository (repeatable)' },
  offline: { help: 'Contact no remote' },
  'allow-host': {
    value: 'HOST',
    help: 'Allow git and files from this host, and a private address for it (repeatable)',
  },
  'chart-hosts': {
    value: 'HOST,...',
    help: 'The only hosts that charts may come from, or "none" (default: any public one)',
  },
  'cache-dir': { value: 'DIR', help: 'Keep downloaded charts there between runs' },
  config: { value: 'FILE', help: 'The config file (default: .gitops-lint.yaml)' },
  diff: { help: "With --base: show each changed app's rendered diff" },
  fix: { help: 'Apply the safe fixes, then report what is left' },
  'list-apps': { help: 'List the apps and how far each was rendered, in place of the report' },
  render: { value: 'APP', help: "Print an app's objects as YAML, in place of the report" },
  'render-dir': { value: 'DIR', help: 'Also write DIR/APP.yaml for each rendered app' },
  help: { short: 'h', help: 'Print this help' },
  version: { short: 'V', help: 'Print the version' },
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

export const flagEntries = (): [FlagName, Flag][] => Object.entries(FLAGS) as [FlagName, Flag][];

export function helpText(): string {
  const rows = flagEntries().map(([name, { value, short, help }]) => ({
    usage: `${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}`,
    help,
  }));
  const width = Math.max(...rows.map(({ usage }) => usage.length));
  return `Usage: gitops-lint [OPTIONS] [DIR]

Reports what Argo CD would fail to load, render or sync from a repository, with no cluster.
DIR is the checkout, or a folder of it to report on (default: the current one).

Options:
${rows.map(({ usage, help }) => `  ${usage.padEnd(width)}  ${help}`).join('\n')}

Exit codes: 0 passed, 1 failed, 2 could not run.

Examples:
  gitops-lint                  Check the whole checkout
  gitops-lint --base main      Check what this branch would break
  gitops-lint --render shop    Print what the app "shop" deploys
  gitops-lint --offline --fix  Apply the safe fixes, with no network
`;
}
