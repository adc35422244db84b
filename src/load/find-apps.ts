// Reads the apps out of one rendered output: the Applications in it, and those that its ApplicationSets generate.

import type { GeneratedApp } from '../argocd/appset/apps.ts';
import type { GeneratorContext } from '../argocd/appset/context.ts';
import type { Expansion } from '../argocd/appset/expand.ts';
import { argoKindOf, type Declaration, declarationOf, unwrap } from '../argocd/declaration.ts';
import { type Cluster, clustersIn } from '../argocd/registered.ts';
import { isPresent } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import type { KubeObject } from '../kube/object.ts';
import type { RenderOutput } from '../render/output.ts';
import { getRaw } from '../yaml/edit.ts';
import { concernsArgo, isFragment } from './argo-objects.ts';
import { expandOrReuse } from './expansion-cache.ts';
import type { AssumedFacts } from './facts.ts';
import type { Locator } from './locator.ts';
import type { Ancestry, Producer, ProducerInput } from './producer.ts';
import { lineThatDownloads } from './release-lines.ts';
import type { SourceLoader } from './sources.ts';

export interface AppTools {
  readonly locator: Locator;
  readonly sourceLoader: SourceLoader;
  readonly assumedFacts: AssumedFacts;
  /** The clusters that the config file lists, which are then all there are. */
  readonly configuredClusters: readonly Cluster[] | undefined;
}

export async function findApps(
  input: ProducerInput,
  output: RenderOutput,
  ancestry: Ancestry,
  tools: AppTools,
): Promise<Producer> {
  const { home, parent, depth, referencedFrom } = ancestry;
  const argoObjects = argoObjectsOf(input, output, ancestry);
  const lineHere = ({ at: { file } }: KubeObject): Span | undefined =>
    (file.origin.download && lineThatDownloads(file.origin, input)) ?? referencedFrom;
  const declarations = argoObjects
    .filter(({ id }) => argoKindOf(id))
    .map((object) => declarationOf(object, lineHere(object)))
    .filter(isPresent);
  // A file by itself is applied with nothing else.
  const appliedTogether = input.kind === 'file' ? [] : argoObjects;

  const expansions = await Promise.all(
    declarations.map((declaration) =>
      isExpandable(declaration)
        ? expandOrReuse(declaration, generatorContextFor(declaration, appliedTogether, tools))
        : undefined,
    ),
  );
  const loading = declarations.flatMap((declaration, index) => {
    const expansion = expansions[index];
    if (expansion)
      return expansion.apps.map((app) => tools.sourceLoader.loadApp(app, labelOfGenerated(app, expansion)));
    if (declaration.kind === 'AppProject') return [];
    // An Application, or a set of which nothing is known. Such a set counts as one app that could not be checked.
    return tools.sourceLoader.loadApp(declaration, getRaw(declaration.name) || objectName(declaration));
  });
  const apps = await Promise.all(loading);
  return {
    home,
    parent,
    depth,
    referencedFrom,
    input,
    output,
    argoObjects,
    declarations,
    sets: expansions.filter(isPresent),
    apps,
  };
}

function argoObjectsOf(input: ProducerInput, { objects }: RenderOutput, { home, depth }: Ancestry): KubeObject[] {
  const relevant = objects.filter(concernsArgo);
  if (input.kind !== 'file' || depth > 0) return relevant.flatMap(unwrap);
  // No app applies this file, so it may be a patch that no kustomization lists.
  const marked = relevant.map((object) => ({ ...object, isPartial: isFragment(object, home, input.file.path) }));
  return marked.flatMap(unwrap);
}

const isExpandable = ({ kind, spec }: Declaration): boolean => kind === 'ApplicationSet' && spec?.kind !== 'unknown';

const objectName = ({ node }: Declaration): string => getRaw(node, 'metadata', 'name') || '(unnamed)';

/** The set's name stands in for one that is unknown, or that may be made from another repository's files. */
function labelOfGenerated({ name, set }: GeneratedApp, { readsForeignFiles }: Expansion): string {
  const ownName = readsForeignFiles ? '' : getRaw(name);
  return ownName || objectName(set);
}

function generatorContextFor(
  set: Declaration,
  appliedTogether: readonly KubeObject[],
  tools: AppTools,
): GeneratorContext {
  const { locator, assumedFacts, configuredClusters } = tools;
  return {
    locate: (repoURL, revision) => locator.locate(repoURL, revision),
    may: assumedFacts.may,
    isSwitchedOn: assumedFacts.isSwitchedOn,
    showsSettings: assumedFacts.showsSettings,
    clusters: () => ({
      known: configuredClusters ?? clustersSeenBy(set, appliedTogether, assumedFacts),
      isComplete: configuredClusters !== undefined,
    }),
  };
}

/** Cluster Secrets that are applied with a set are the ones meant for it. Without any, it sees the shared ones. */
function clustersSeenBy(
  set: Declaration,
  appliedTogether: readonly KubeObject[],
  assumedFacts: AssumedFacts,
): Cluster[] {
  const own = clustersIn(appliedTogether);
  const candidates = own.length > 0 ? own : assumedFacts.clusters();
  const setNamespace = getRaw(set.namespace);
  // The controller reads Secrets only in its own namespace. An empty one is not known, and may be any.
  return candidates.filter(({ namespace }) => !namespace || !setNamespace || namespace === setNamespace);
}
