// The one function that the CLI and the Action call: trees, then the model, then rules, then the report.

import { type Source, tracksBranch } from './argocd/application.ts';
import { unique } from './common/collections.ts';
import { LIMITS } from './common/limits.ts';
import type { LintOptions } from './common/options.ts';
import type { Config } from './config/config.ts';
import { loadConfig } from './config/load.ts';
import { Helm } from './helm/run.ts';
import { Jsonnet } from './jsonnet/run.ts';
import { Downloads } from './load/downloads.ts';
import { type LoadedSide, loadModel } from './load/load.ts';
import type { Model } from './load/model.ts';
import type { LoadOptions, Reusable } from './load/options.ts';
import { skippedDownloads } from './load/skipped-downloads.ts';
import { withWorkloads } from './load/workloads.ts';
import type { Programs } from './render/render.ts';
import { isCalled } from './report/app-list.ts';
import { buildReport, type Compared } from './report/build.ts';
import { configOfBase, editNotes } from './report/change.ts';
import { whyBaseIsUnread } from './report/partial-base.ts';
import type { Report } from './report/report.ts';
import { maskPasswordPieces } from './report/secrets.ts';
import { RULE_IDS } from './rules/index.ts';
import { type CheckoutRoot, findRoot } from './tree/checkout/root.ts';
import { openWorkspace } from './tree/workspace.ts';
import type { Base, Workspace } from './tree/workspace-types.ts';

export async function lint(options: LintOptions): Promise<Report> {
  const root = await findRoot(options);
  const config = loadConfig(root, options.configFile, RULE_IDS);
  const workspace = await openWorkspace(root, options, config.repoUrls);
  const helm = new Helm(options.env ?? process.env, LIMITS.helmSeconds, options.change?.compare);
  const jsonnet = new Jsonnet(options.env ?? process.env);
  const downloads = new Downloads(
    workspace.registries,
    options.change?.compare === true || options.onlyApp !== undefined,
  );
  try {
    // Only loading shows which URLs the apps use, and which downloads a change needs. Each repeat knows of more.
    for (;;) {
      const report = await new Run(options, root, config, workspace, downloads, { helm, jsonnet }).report();
      if (report && !(await workspace.learnOtherNames())) return report;
    }
  } finally {
    helm.close();
    jsonnet.close();
    await workspace.close();
  }
}

class Run {
  private readonly notes: string[] = [];

  constructor(
    private readonly options: LintOptions,
    private readonly root: CheckoutRoot,
    private readonly config: Config,
    private readonly workspace: Workspace,
    private readonly downloads: Downloads,
    private readonly programs: Programs,
  ) {}

  /** Undefined if it needs downloads that were skipped, which the next run makes. */
  async report(): Promise<Report | undefined> {
    const { options, root, config, workspace, downloads, programs, notes } = this;
    const { change } = options;
    const [{ loading, head }, found] = await Promise.all([
      this.loadHead(),
      change?.compare ? workspace.base() : undefined,
    ]);
    if (found && 'reason' in found)
      notes.push(`The base could not be read, so everything is reported: ${found.message}.`);
    else if (found?.note) notes.push(found.note);
    const loadedBase =
      change && found && 'tree' in found
        ? await this.compareWith(found, change.base, head.reusable, loading)
        : undefined;
    const { onlyApp, onRenderProgress: onProgress } = options;
    const only = onlyApp === undefined ? undefined : ({ app }: Source) => isCalled(app, onlyApp);
    const skipped = downloads.hasSkipped ? await skippedDownloads(head.model, loadedBase?.model, only) : undefined;
    if (skipped && downloads.want(skipped.needed)) return undefined;
    const sides = await withWorkloads(head.model, loadedBase?.model, {
      programs,
      only,
      onProgress,
      lackingDownloads: skipped?.sources,
      editedPaths: loadedBase && [...loadedBase.base.added, ...loadedBase.base.modified],
    });
    const compared = loadedBase && sides.base && { ...loadedBase, model: sides.base };
    const unverified = [...head.model.unverified, ...workspace.unlistedFolders];
    const base = compared?.model;
    const changedPaths =
      compared && [compared.base.added, compared.base.modified, compared.base.deleted].flatMap((paths) => [...paths]);
    const model = Object.freeze({ ...sides.head, unverified, ownBranch: this.ownBranch(base), base, changedPaths });
    notes.push(...(options.notes ?? []), ...workspace.notes());
    const { listApps, ...report } = buildReport({
      model,
      config,
      scope: root.scope,
      urls: workspace.urls,
      compared,
      lacksBase: change?.compare === true && !compared,
      notes,
    });
    const paths = unique([...report.findings, ...report.existing, ...report.unverified].map(({ file }) => file));
    const headLine = change?.headCommit ? await workspace.headLines(paths) : undefined;
    const run = { root: root.directory, helmMilliseconds: programs.helm.milliseconds, headLine, listApps };
    return maskPasswordPieces({ ...report, run }, model);
  }

  private async loadHead(): Promise<{ loading: LoadOptions; head: LoadedSide }> {
    const loading = await this.loadOptions();
    return { loading, head: await loadModel(loading) };
  }

  private async loadOptions(): Promise<LoadOptions> {
    const { options, workspace, config, downloads, programs } = this;
    const { change, argocdVersion, kubeVersion, offline = false } = options;
    const name = await workspace.defaultBranch();
    const side = {
      workspace,
      downloads,
      tree: workspace.checkout,
      commit: change ? undefined : workspace.commit,
      change,
      branch: options.branch ?? workspace.branch,
      defaultBranch: name,
    };
    const other = change && name && name !== change.base ? await workspace.resolveBranch(name) : undefined;
    if (other?.status === 'unverified')
      this.notes.push(`Apps on ${name} that track ${change?.base} were not checked: ${other.why.message}.`);
    const defaultBranch = name && other?.status === 'found' ? { name, tree: other.tree } : undefined;
    return { side, config, ...programs, argocdVersion, kubeVersion, isOffline: offline, defaultBranch };
  }

  private async compareWith(base: Base, branch: string, fromHead: Reusable, loading: LoadOptions): Promise<Compared> {
    const { config, workspace } = this;
    const own = await configOfBase(base, config, this.root.scope);
    // What the config says of the install is the base's own, so that a change to it shows what it breaks.
    const { rules, ignore, unloaded } = config;
    const baseConfig = own ? { ...own, rules, ignore, unloaded } : config;
    const side = { ...loading.side, tree: base.tree, commit: base.commit };
    const [{ model }, renames, notes, unread] = await Promise.all([
      loadModel({ ...loading, side, config: baseConfig, fromOtherSide: fromHead }),
      base.renames(),
      editNotes(base, workspace.checkout, config, own),
      whyBaseIsUnread(base, workspace.checkout),
    ]);
    this.notes.push(...notes);
    return { branch, base, model, renames, unread };
  }

  /** The change's own branch, if it is one that will go away with the merge. */
  private ownBranch(base: Model | undefined): string | undefined {
    const { change } = this.options;
    if (!change || change.fromFork) return undefined;
    const branch = change.headBranch ?? this.workspace.branch;
    const isLongLived =
      branch === change.base ||
      branch === base?.defaultBranch?.name ||
      base?.sources.some((source) => tracksBranch(source, branch, base.isSelf));
    return isLongLived ? undefined : branch;
  }
}
