import { startOfPath } from '../common/file.ts';
import { lazy } from '../common/memo.ts';
import type { LintOptions } from '../common/options.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import { type Head, openBase } from './change/base.ts';
import { mapToHead } from './change/head-lines.ts';
import { openCheckout } from './checkout/checkout.ts';
import { Disk } from './checkout/disk.ts';
import { readHead } from './checkout/head.ts';
import { ignoredPaths } from './checkout/ignored.ts';
import { listFolder, listWorkTree } from './checkout/list-files.ts';
import type { CheckoutRoot } from './checkout/root.ts';
import { readConfig } from './git/config.ts';
import { Git } from './git/git.ts';
import { openMapped, Repositories } from './git/repositories.ts';
import type { Repository } from './git/repository.ts';
import { Submodules } from './git/submodules.ts';
import { Registries } from './registry/registries.ts';
import type { Workspace } from './workspace-types.ts';

const NO_CHANGE: UnverifiedReason = { reason: 'revision', message: 'no base was named' };
const NO_COMMIT: UnverifiedReason = { reason: 'revision', message: 'the folder has no git commit to compare from' };

async function defaultBranchOf({ clone, remote }: Repository): Promise<string | undefined> {
  const local = await clone?.refs();
  if (local?.head) return local.head;
  const refs = await remote?.refs();
  return (refs && !isUnverified(refs) ? refs.head : undefined) ?? local?.guess;
}

async function assemble(
  git: Git,
  root: CheckoutRoot,
  options: LintOptions,
  extraUrls: readonly string[],
): Promise<Workspace> {
  const { directory, location } = root;
  const { change } = options;
  const disk = new Disk(directory);
  const [listing, config, checkedOut, mapped] = await Promise.all([
    location ? listWorkTree(git, location, disk) : listFolder(disk),
    readConfig(git, location?.call ?? { cwd: directory }),
    location && readHead(git, location),
    openMapped(git, options),
  ]);
  const repositories = new Repositories({ git, options, config, location, mapped, extraUrls });
  const { self } = repositories;
  const checkout = await openCheckout(listing, disk, self.objects, config);
  const submodules = new Submodules({ git, options, disk, repositories });
  const registries = new Registries(options, repositories.hosts);
  const { commit, merging = [] } = checkedOut ?? {};
  const head: Head | undefined =
    location && commit ? { git, config, location, self, checkout, commit, merging } : undefined;

  return {
    checkout,
    commit,
    branch: checkedOut?.branch ?? options.branch,
    urls: repositories.urls,
    defaultBranch: lazy(async () => options.defaultBranch ?? defaultBranchOf(self)),
    isSelf: (url) => repositories.isSelf(url),
    learnOtherNames: () => repositories.learnOtherNames(),
    notes: () => [...repositories.notes(), ...registries.notes()],
    registries,
    unlistedFolders: [...listing.unlisted].map(([path, why]) => ({
      at: startOfPath(path || '.', checkout.origin),
      why,
    })),
    async resolve(url, revision, rules) {
      const repository = repositories.find(url);
      if (isUnverified(repository)) return { status: 'unverified', why: repository };
      return submodules.track(repository, repository.resolve(revision, rules));
    },
    resolveBranch: (branch) =>
      submodules.track(self, self.resolve(`refs/heads/${branch}`, { of: 'argocd', ranges: false })),
    submodule: (tree, path) => submodules.open(tree, path),
    isPublic: (url) => repositories.isPublic(url),
    ignored: (paths) => ignoredPaths({ git, checkout, disk, location }, paths),
    base: lazy(async () => {
      if (!change) return NO_CHANGE;
      return head ? openBase(head, change) : NO_COMMIT;
    }),
    headLines: async (paths) => head && change && mapToHead(head, change, paths),
    async close() {
      git.close();
      await registries.close();
    },
  };
}

/** `extraUrls` come from the repository's own config file: they name this repository, and make no host contactable. */
export async function openWorkspace(
  root: CheckoutRoot,
  options: LintOptions,
  extraUrls: readonly string[],
): Promise<Workspace> {
  const git = new Git(options.env);
  try {
    return await assemble(git, root, options, extraUrls);
  } catch (error) {
    git.close();
    throw error;
  }
}
