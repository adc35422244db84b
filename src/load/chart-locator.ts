// Gets charts and files for one side, and calls one missing only if Argo CD would find it missing too.

import type { Revision, SourceSpec } from '../argocd/application.ts';
import { chartRequestOf, isRegistryWithScheme } from '../argocd/source/registry.ts';
import { rendersNothing } from '../argocd/source/spec.ts';
import { cached, memoize } from '../common/memo.ts';
import { satisfies } from '../golang/semver.ts';
import { type Chart, loadChart } from '../helm/chart.ts';
import type { DependencySource } from '../helm/remote-dependency.ts';
import { baseName, dirName, foldersAbove } from '../tree/paths.ts';
import { readFileAt, readFilesAt } from '../tree/read.ts';
import {
  type ChartRequest,
  type Downloaded,
  describeRequest,
  notLookedUp,
  notVerified,
  type Pulled,
} from '../tree/registry/pull.ts';
import type { Tree } from '../tree/tree.ts';
import { getRaw } from '../yaml/edit.ts';
import { getItems, isText, type Node } from '../yaml/node.ts';
import { firstNode } from '../yaml/read.ts';
import type { AssumedFacts } from './facts.ts';
import type { Side } from './options.ts';

/** The Chart.yaml of each chart that is developed in a tree: neither a vendored copy, nor a wrapper of its namesake. */
const ownChartsIn = memoize(async (tree: Tree): Promise<(Node | undefined)[]> => {
  const isVendored = (path: string): boolean =>
    foldersAbove(path).some(
      (folder) =>
        baseName(folder) === 'charts' &&
        tree.children(dirName(folder)).some((name) => /^(Chart|kustomization)\.ya?ml$/.test(name)),
    );
  const paths = tree.files.filter((path) => baseName(path) === 'Chart.yaml' && !isVendored(path));
  const wrapsNamesake = (metadata: Node | undefined): boolean =>
    getItems(metadata, 'dependencies').some((one) => getRaw(one, 'name') === getRaw(metadata, 'name'));
  return (await readFilesAt(tree, paths)).map(firstNode).filter((metadata) => !wrapsNamesake(metadata));
});

const RAW_FILE =
  /^https:\/\/(?:raw\.githubusercontent\.com\/([^/]+\/[^/]+)|github\.com\/([^/]+\/[^/]+)\/raw)\/([^?#]*)/;

export class ChartLocator implements DependencySource {
  private readonly charts = new Map<Tree, Map<string, Promise<Chart>>>();

  constructor(
    private readonly side: Side,
    private readonly assumedFacts: AssumedFacts,
    /** Whether the checkout stands for a revision of this repository. */
    private readonly isCheckedOut: (revision: string) => boolean,
  ) {}

  chartAt(tree: Tree, path: string): Promise<Chart> {
    const inTree = cached(this.charts, tree, () => new Map());
    return cached(inTree, path, () => loadChart(tree, path, this));
  }

  urlNamed(name: string): string | undefined {
    return this.assumedFacts.repositoryNamed(name);
  }

  /** For a source in a Helm repository or a registry. */
  async locate(spec: SourceSpec): Promise<Revision> {
    const { repoURL, chart } = spec;
    const request = chartRequestOf(spec);
    const skip = (cause: string): Revision => {
      const what = `${getRaw(repoURL).trim()} ${getRaw(chart)}`.trim();
      return { kind: 'registry', pulled: notLookedUp(what || 'the chart', cause) };
    };
    if (isRegistryWithScheme(getRaw(repoURL).trim())) return { kind: 'invalid' };
    if (!request) return skip('its URL or its version is not known');
    if (rendersNothing(spec) && spec.ref) return skip('it is only a ref');
    if (request.kind === 'artifact' && !this.assumedFacts.may('ociSources')) return skip('Argo CD is older than 3.1');

    const pulled = await this.pull(request);
    if (pulled.status === 'found') {
      const name = baseName(request.name || request.repository);
      return { kind: 'found', tree: pulled.tree, label: `version ${pulled.version} of ${name}` };
    }
    const isRefused =
      pulled.status === 'no-chart' || (pulled.status === 'unverified' && pulled.why.reason === 'private-repository');
    if (request.kind !== 'artifact' || !isRefused || !isText(chart)) return { kind: 'registry', request, pulled };
    // A registry refuses a name that it lacks as it does a private one. If `chart` is there below it, that was meant.
    const below = await this.side.workspace.registries.pull({ ...request, name: chart.value });
    const meant = { status: 'no-chart', names: [chart.value], isPrivate: false } as const;
    return { kind: 'registry', request, pulled: below.status === 'found' ? meant : pulled };
  }

  async pull(request: ChartRequest): Promise<Pulled> {
    const pulled = await this.side.downloads.chart(request);
    const { status } = pulled;
    if (status === 'found' || status === 'unverified' || status === 'bad-version') return pulled;
    const absent = `${describeRequest(request)} ${request.version} is not found`;
    if (status !== 'no-repository' && !pulled.isPrivate && this.assumedFacts.hasCredentialsFor(request.repository))
      return notVerified({ reason: 'private-repository', message: `${absent}, but Argo CD has a login there` });
    if (!(await this.holdsChart(request))) return pulled;
    return notVerified({ reason: 'revision', message: `${absent}, but this repository may be about to publish it` });
  }

  async download(url: string): Promise<Downloaded> {
    const own = this.pathInCheckout(url);
    // After the merge it serves the file as the change leaves it, unless the repository is private and serves nothing.
    if (own === undefined || (await this.side.workspace.isPublic(own.repository)) === false)
      return this.side.downloads.file(url);
    const file = await readFileAt(this.side.tree, own.path);
    return file ? { status: 'found', file } : { status: 'missing' };
  }

  /** A workflow often releases a chart on the merge that also starts to use it. */
  private async holdsChart({ repository, name, version }: ChartRequest): Promise<boolean> {
    return (await ownChartsIn(this.side.tree)).some(
      (metadata) =>
        getRaw(metadata, 'name') === baseName(name || repository) && satisfies(getRaw(metadata, 'version'), version),
    );
  }

  /** For a raw URL of this repository, at a branch that the checkout stands for. A branch's name may hold slashes. */
  private pathInCheckout(url: string): { repository: string; path: string } | undefined {
    const [, inRaw, inGitHub, rest] = RAW_FILE.exec(url) ?? [];
    const repository = `https://github.com/${inRaw ?? inGitHub}`;
    if (rest === undefined || rest.includes('%') || !this.side.workspace.isSelf(repository)) return undefined;
    const parts = rest.split('/');
    const length = parts.findIndex((_, index) => index > 0 && this.isCheckedOut(parts.slice(0, index).join('/')));
    return length < 0 ? undefined : { repository, path: parts.slice(length).join('/') };
  }
}
