// Decides which tree a repository URL and a revision stand for.

import { branchNameOf, type Revision } from '../argocd/application.ts';
import { isForAnotherTool, isOciUrl, meantUrl, slipIn } from '../argocd/source/repo-url.ts';
import { LIMITS } from '../common/limits.ts';
import { cached } from '../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import { isConstraint } from '../golang/semver.ts';
import type { KustomizeMajor } from '../kustomize/remote-url.ts';
import type { Remotes } from '../kustomize/resolve.ts';
import { notLookedUp } from '../tree/registry/pull.ts';
import { repoKey } from '../tree/repo-url.ts';
import type { Tree } from '../tree/tree.ts';
import type { Resolution, RevisionRules } from '../tree/workspace-types.ts';
import { getRaw } from '../yaml/edit.ts';
import { isText, type Node } from '../yaml/node.ts';
import { unfilledPlaceholder } from '../yaml/placeholder.ts';
import { ChartLocator } from './chart-locator.ts';
import type { AssumedFacts } from './facts.ts';
import type { Side } from './options.ts';

export class Locator implements Remotes {
  private readonly answers = new Map<string, Promise<Revision | UnverifiedReason>>();

  readonly charts: ChartLocator;

  constructor(
    private readonly side: Side,
    private readonly assumedFacts: AssumedFacts,
  ) {
    this.charts = new ChartLocator(side, assumedFacts, (revision) => this.checkoutBranch(revision) !== undefined);
  }

  readonly pull: Remotes['pull'] = (request) => this.charts.pull(request);
  readonly download: Remotes['download'] = (url) => this.charts.download(url);

  /** The name of the branch that a revision of this repository means, if the checkout stands for it. */
  private checkoutBranch(revision: string): string | undefined {
    const { change, branch, defaultBranch } = this.side;
    const isHead = revision === '' || revision === 'HEAD';
    const name = isHead ? defaultBranch : branchNameOf(revision);
    // HEAD, where the default branch is not known, is taken to be the checkout.
    if (name === undefined) return change?.base ?? branch ?? 'HEAD';
    // A change stands for the branch that it merges into, and for no other.
    if (change) return name === change.base ? name : undefined;
    if (name === branch) return name;
    // A branch that no app tracks is work in progress, which will be merged into the default branch.
    const isDefault = defaultBranch ? name === defaultBranch : /^(main|master)$/.test(name);
    return isDefault && (branch === undefined || !this.assumedFacts.isBranchTracked()) ? name : undefined;
  }

  readonly isSelf = (url: string): boolean => this.side.workspace.isSelf(meantUrl(url));

  /** Whether this names this repository, at a revision that the checkout does not stand for. Nothing is fetched. */
  readonly isPinned = (url: string, revision: string): boolean => this.isSelf(url) && !this.checkoutBranch(revision);

  /** For a source or a git generator. */
  async locate(repoURL: Node | undefined, revision: Node | undefined, tagPrefix = ''): Promise<Revision> {
    if (repoURL?.kind === 'unknown') return { kind: 'unverified', at: repoURL, why: repoURL.why };
    if (!isText(repoURL)) return { kind: 'invalid' };
    if (revision && revision.kind !== 'unknown' && !isText(revision)) return { kind: 'invalid' };
    const url = this.urlToOpen(repoURL.value.trim());
    if (url === undefined) return { kind: 'invalid' };
    if (isOciUrl(url)) return { kind: 'registry', pulled: notLookedUp(url, 'a generator reads only git') };
    if (isForAnotherTool(url)) return { kind: 'unverified', at: repoURL, why: unfilledPlaceholder(url) };
    if (revision?.kind === 'unknown') return { kind: 'unverified', at: revision, why: revision.why };
    const name = getRaw(revision);
    const answer = await cached(this.answers, `${url}\n${name}\n${tagPrefix}`, () => this.answer(url, name, tagPrefix));
    if ('kind' in answer) return answer;
    // This repository itself is at hand, so only its revision can be the cause.
    const at = revision && this.side.workspace.isSelf(url) ? revision : repoURL;
    return { kind: 'unverified', at, why: answer };
  }

  /** Undefined for a misspelt URL that cannot work, unless it clearly means this repository, whose paths still count. */
  private urlToOpen(written: string): string | undefined {
    const slip = slipIn(written);
    if (!slip) return written;
    if (slip.worksIfRegistered || (!slip.isPage && this.isSelf(written))) return meantUrl(written);
    return this.assumedFacts.soundUrlRegisteredFor(written);
  }

  private async answer(url: string, name: string, tagPrefix: string): Promise<Revision | UnverifiedReason> {
    const { workspace, tree, change } = this.side;
    const isSelf = workspace.isSelf(url);
    const branch = isSelf ? this.checkoutBranch(name) : undefined;
    if (branch) return { kind: 'found', tree, label: change ? `${branch} (as it will be after this merge)` : branch };

    const resolution = await workspace.resolve(url, name, this.rulesFor(name, tagPrefix));
    if (resolution.status === 'missing') return { kind: 'missing', refs: resolution.refs };
    if (resolution.status === 'unverified') return resolution.why;
    const { tag = name } = resolution;
    const label = tag === name ? name || 'HEAD' : `${tag} (the highest tag for ${name})`;
    return { kind: 'found', tree: resolution.tree, label: isSelf ? label : `${label} of ${repoKey(url) ?? url}` };
  }

  private rulesFor(revision: string, tagPrefix: string): RevisionRules {
    const { may, must } = this.assumedFacts;
    const isRange = isConstraint(revision) && may('versionRanges');
    const ranges = isRange && must('versionsAreRanges') ? 'exact-too' : isRange;
    return { of: 'argocd', ranges, ...(tagPrefix && may('tagPrefix') && { tagPrefix }) };
  }

  kustomizeMajor(): KustomizeMajor {
    return this.assumedFacts.kustomizeMajor();
  }

  /** For a remote base of a kustomization. */
  async clone(url: string, ref: string): Promise<Resolution> {
    const { workspace, tree } = this.side;
    return workspace.isSelf(url) && this.checkoutBranch(ref)
      ? { status: 'found', tree }
      : workspace.resolve(url, ref, { of: 'git' });
  }

  /** Follows a path into any submodules on its way. */
  async enter(start: Tree, wanted: string): Promise<{ tree: Tree; path: string } | UnverifiedReason> {
    let [tree, path] = [start, wanted];
    for (let depth = 0; depth < LIMITS.appDepth; depth++) {
      const found = tree.lookup(path);
      if (found.kind !== 'submodule') return { tree, path };
      const inner = await this.side.workspace.submodule(tree, found.path);
      if (isUnverified(inner)) return inner;
      [tree, path] = [inner, found.rest];
    }
    return { reason: 'limit', message: `submodules are nested more than ${LIMITS.appDepth} deep` };
  }
}
