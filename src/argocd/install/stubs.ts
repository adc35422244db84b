// However Argo CD is installed, we read it as the few objects that matter. These build them where they are not written out.
import { compose, getRaw, newSequence, newText } from '../../yaml/edit.ts';
import { get, getItems, getString, type Node, type Text } from '../../yaml/node.ts';

const ARGOCD_IMAGE = 'quay.io/argoproj/argocd';

/** A top-level field that marks a stub, and holds what is known of it that Kubernetes has no field for. */
const STUB = 'gitops-lint/stub';

/** Holds the plugins of chart values that do not ask for their ConfigMap. No volume can name it. */
export const UNWRITTEN_PLUGINS = 'gitops-lint/unwritten-plugins';

export type Form = 'manifests' | 'chart' | 'operator';

/** Undefined for an object that is written out. */
export const formOf = (object: Node | undefined): Form | undefined =>
  (getString(object, STUB, 'form') || undefined) as Form | undefined;

/** What tells the version of the install's other components, for a repo-server whose own image does not. */
export const releaseOf = (server: Node | undefined): Pick<RepoServer, 'release' | 'chartVersion'> => ({
  release: get(server, STUB, 'release'),
  chartVersion: get(server, STUB, 'chartVersion'),
});

export const firstWritten = (...nodes: readonly (Node | undefined)[]): Node | undefined =>
  nodes.find((node) => getRaw(node) !== '');

export function joinLists(at: Node, ...lists: readonly (Node | undefined)[]): Node {
  const items = lists.flatMap((list) => getItems(list));
  return lists.find((list) => list?.kind === 'unknown') ?? newSequence(at, items);
}

export interface StubContext {
  readonly form: Form;
  readonly at: Node;
  readonly namespace?: Node;
}

export const configMap = ({ form, at, namespace }: StubContext, name: string, data: Node | undefined): Node =>
  compose(at, {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: compose(at, { name, namespace }),
    data,
    [STUB]: compose(at, { form }),
  });

export interface RepoServer {
  readonly name?: string;
  readonly repository?: Node;
  readonly tag?: Node;
  readonly release?: Node;
  readonly chartVersion?: Node;
  readonly env?: Node;
  readonly args?: Node;
  readonly volumeMounts?: Node;
  readonly sidecars?: Node;
  readonly initContainers?: Node;
  /** Beside those that the install brings. */
  readonly volumes?: Node;
}

/** Its lists are there even when empty, so that a JSON patch can append to them. */
export function repoServer({ form, at, namespace }: StubContext, server: RepoServer): Node {
  const { name = 'argocd-repo-server', repository, tag, release, chartVersion } = server;
  const main = compose(at, {
    name: form === 'chart' ? 'repo-server' : 'argocd-repo-server',
    image: newText(tag ?? at, `${getRaw(repository) || ARGOCD_IMAGE}:${getRaw(tag)}`),
    env: joinLists(at, server.env),
    args: joinLists(at, server.args),
    volumeMounts: joinLists(at, server.volumeMounts),
  });
  const pod = compose(at, {
    containers: joinLists(at, newSequence(at, [main]), server.sidecars),
    initContainers: joinLists(at, server.initContainers),
    volumes: joinLists(at, server.volumes),
  });
  const annotations = compose(at, {});
  return compose(at, {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: compose(at, { name, namespace }),
    spec: compose(at, { template: compose(at, { metadata: compose(at, { annotations }), spec: pod }) }),
    [STUB]: compose(at, { form, release, chartVersion }),
  });
}

/** The ApplicationSet controller, if it is given arguments or variables. */
export function setController(
  { form, at, namespace }: StubContext,
  args: Node | undefined,
  env: Node | undefined,
): Node[] {
  if (getItems(args).length + getItems(env).length === 0) return [];
  const name = 'argocd-applicationset-controller';
  const pod = compose(at, { containers: newSequence(at, [compose(at, { name, args, env })]) });
  const deployment = compose(at, {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: compose(at, { name, namespace }),
    spec: compose(at, { template: compose(at, { spec: pod }) }),
    [STUB]: compose(at, { form }),
  });
  return [deployment];
}

const UPSTREAM_FILE =
  /argoproj\/argo-cd\/(?:raw\/)?(?:refs\/(?:tags|heads)\/)?([^/]+)\/manifests\/(?:ha\/)?(?:namespace-|core-)?install[\w-]*\.yaml$/;
const UPSTREAM_BASE =
  /argoproj\/argo-cd(?:\.git)?\/+manifests\/(?:ha\/)?(?:base|(?:cluster|namespace|core)-install[\w-]*)\/?(?:\?(?:.*(?:ref|version)=([^&]+))?.*)?$/;

/** Argo CD's own manifests, named by a kustomization's entry and not loaded. Its ConfigMaps come empty. */
export function upstreamInstall(at: Text): Node[] {
  const match = UPSTREAM_FILE.exec(at.value) ?? UPSTREAM_BASE.exec(at.value);
  if (!match) return [];
  const origin = { form: 'manifests', at } as const;
  const tag = newText(at, (match[1] ?? '').replace(/^(refs\/)?(tags\/|heads\/)?(release-)?/, ''));
  return [
    ...['argocd-cm', 'argocd-cmd-params-cm'].map((name) => configMap(origin, name, compose(at, {}))),
    repoServer(origin, { tag, release: tag }),
  ];
}
