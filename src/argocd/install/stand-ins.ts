// However Argo CD is installed, we read it as the three objects that matter. These build them where they are not written out.
import { compose, sequenceAt, stringNode } from '../../yaml/edit.ts';
import type { Node, Text } from '../../yaml/node.ts';

export const ARGOCD_IMAGE = 'quay.io/argoproj/argocd';

/** Holds a chart's version on the stand-in repo-server, where no image tag overrides it. */
export const CHART_VERSION = 'gitops-lint/chart-version';
/** Marks a repo-server whose pod is known in full but for the volumes that every install has. */
export const STAND_IN = 'gitops-lint/stand-in';

export const configMap = (at: Node, name: string, namespace: Node | undefined, data: Node | undefined): Node =>
  compose(at, { apiVersion: 'v1', kind: 'ConfigMap', metadata: compose(at, { name, namespace }), data });

export interface RepoServer {
  readonly namespace?: Node;
  readonly tag?: Node;
  readonly chartVersion?: Node;
  /** More fields of its main container. */
  readonly main?: Readonly<Record<string, Node | undefined>>;
  readonly sidecars?: Node;
  readonly volumes?: readonly (Node | undefined)[];
}

export function repoServer(at: Node, { namespace, tag, chartVersion, main, sidecars, volumes = [] }: RepoServer): Node {
  const joined = (first: readonly Node[], lists: readonly (Node | undefined)[]): Node =>
    lists.find((list) => list?.kind === 'unknown') ??
    sequenceAt(at, [...first, ...lists.flatMap((list) => (list?.kind === 'list' ? list.items : []))]);
  const image = stringNode(tag ?? at, `${ARGOCD_IMAGE}:${tag?.kind === 'scalar' ? tag.text : ''}`);
  const container = compose(at, { name: 'argocd-repo-server', image, ...main });
  const pod = compose(at, { containers: joined([container], [sidecars]), volumes: joined([], volumes) });
  const annotations = compose(at, { [STAND_IN]: 'true', [CHART_VERSION]: tag ? undefined : chartVersion });
  const metadata = compose(at, { name: 'argocd-repo-server', namespace, annotations });
  return compose(at, {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata,
    spec: compose(at, { template: compose(at, { spec: pod }) }),
  });
}

const UPSTREAM_FILE =
  /argoproj\/argo-cd\/(?:raw\/)?(?:refs\/(?:tags|heads)\/)?([^/]+)\/manifests\/(?:ha\/)?(?:namespace-|core-)?install[\w-]*\.yaml$/;
const UPSTREAM_BASE =
  /argoproj\/argo-cd(?:\.git)?\/+manifests\/(?:ha\/)?(?:base|(?:cluster|namespace|core)-install[\w-]*)\/?(?:\?.*ref=([^&]+).*)?$/;

/** Argo CD's own manifests, named by a kustomization's entry and not loaded. Its ConfigMaps come empty. */
export function upstreamInstall(entry: Text): Node[] {
  const match = UPSTREAM_FILE.exec(entry.value) ?? UPSTREAM_BASE.exec(entry.value);
  if (!match) return [];
  const maps = ['argocd-cm', 'argocd-cmd-params-cm'].map((name) => configMap(entry, name, undefined, undefined));
  return [...maps, repoServer(entry, { tag: stringNode(entry, match[1] ?? '') })];
}
