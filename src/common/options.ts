/** The change under review: a pull request, a merge group, or `--base`. */
export interface Change {
  /** The branch that it merges into. The checkout stands for this branch. */
  readonly base: string;
  /** False reports everything, not only what is new. */
  readonly compare: boolean;
  /** For a merge group: the commit that it is built on, which holds the entries ahead of it in the queue. */
  readonly baseCommit?: string;
  /** The pull request's own last commit. The checkout is either this or a test merge of it. */
  readonly headCommit?: string;
  /** The change's own branch. Defaults to the checked-out one. */
  readonly headBranch?: string;
  readonly fromFork?: boolean;
}

/** The workflow's own server, which is the only one that ever gets a token. */
export interface Server {
  readonly url: string;
  /** The URL of the workflow's repository. */
  readonly repository: string;
  /** Reads the workflow's repository, and public ones. */
  readonly token?: string;
  /** Replaces `token` for other repositories on this server. */
  readonly siblingToken?: string;
}

export interface LintOptions {
  /** The checkout, or a folder of it to report on. */
  readonly directory: string;
  readonly configFile?: string;
  readonly change?: Change;
  /** The branch that is checked out, where git cannot say (a detached head). */
  readonly branch?: string;
  readonly defaultBranch?: string;
  readonly argocdVersion?: string;
  /** Of every destination cluster, as X.Y.Z. */
  readonly kubeVersion?: string;
  readonly repoUrls?: readonly string[];
  readonly mapRepos?: readonly { readonly url: string; readonly directory: string }[];
  readonly offline?: boolean;
  readonly allowedHosts?: readonly string[];
  /** The only hosts that charts may come from. Undefined for any public one. */
  readonly chartHosts?: readonly string[];
  readonly cacheDirectory?: string;
  readonly server?: Server;
  /** A folder that git may use although another user owns it, as in a container job. */
  readonly safeDirectory?: string;
  /** Sentences to add to the report's notes. */
  readonly notes?: readonly string[];
  /** The environment for git, helm and jsonnet. Defaults to the process's own. */
  readonly env?: NodeJS.ProcessEnv;
  readonly onProgress?: (message: string) => void;
  readonly onRenderProgress?: (done: number, total: number) => void;
  /** Renders only the charts of the apps of this name, whether or not the change touches them. */
  readonly onlyApp?: string;
}
