import { compose, mergePatch } from '../../yaml/edit.ts';
import { get, itemsAt, type Node, stringAt, textsAt } from '../../yaml/node.ts';
import { configMap, repoServer } from './stand-ins.ts';

/** What the operator makes of an `ArgoCD` resource. */
export function operatorInstall(resource: Node): Node[] {
  const at = get(resource, 'kind') ?? resource;
  const spec = get(resource, 'spec');
  const namespace = get(resource, 'metadata', 'namespace');
  const repo = get(spec, 'repo');
  const versions = itemsAt(spec, 'kustomizeVersions').map((entry) => [
    `kustomize.version.${stringAt(entry, 'version')}`,
    get(entry, 'path'),
  ]);
  const fields = compose(at, {
    'kustomize.buildOptions': get(spec, 'kustomizeBuildOptions'),
    configManagementPlugins: get(spec, 'configManagementPlugins'),
    ...Object.fromEntries(versions),
  });
  const watched = textsAt(spec, 'sourceNamespaces').map(({ value }) => value);
  const parameters = compose(at, { 'application.namespaces': watched.join(',') });
  return [
    configMap(
      at,
      'argocd-cm',
      namespace,
      spec?.kind === 'unknown' ? spec : mergePatch(fields, get(spec, 'extraConfig')),
    ),
    configMap(at, 'argocd-cmd-params-cm', namespace, mergePatch(parameters, get(spec, 'cmdParams'))),
    repoServer(at, {
      namespace,
      tag: get(repo, 'version') ?? get(spec, 'version'),
      main: { env: get(repo, 'env'), args: get(repo, 'extraRepoCommandArgs'), volumeMounts: get(repo, 'volumeMounts') },
      sidecars: get(repo, 'sidecarContainers'),
      volumes: [get(repo, 'volumes')],
    }),
  ];
}
