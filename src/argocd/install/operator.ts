// What the operator makes of an `ArgoCD` resource.
import { compose, mergePatch } from '../../yaml/edit.ts';
import { get, getItems, getString, getTexts, type Node } from '../../yaml/node.ts';
import { configMap, firstWritten, repoServer, setController } from './stubs.ts';

export function operatorInstall(resource: Node): Node[] {
  const at = get(resource, 'kind') ?? resource;
  const origin = { form: 'operator', at, namespace: get(resource, 'metadata', 'namespace') } as const;
  const spec = get(resource, 'spec');
  const repo = get(spec, 'repo');
  const versions = getItems(spec, 'kustomizeVersions').map((entry) => [
    `kustomize.version.${getString(entry, 'version')}`,
    get(entry, 'path'),
  ]);
  const fields = compose(at, {
    'kustomize.buildOptions': get(spec, 'kustomizeBuildOptions'),
    configManagementPlugins: get(spec, 'configManagementPlugins'),
    ...Object.fromEntries(versions),
  });
  const watched = getTexts(spec, 'sourceNamespaces').map(({ value }) => value);
  const parameters = compose(at, { 'application.namespaces': watched.join(',') });
  const server = repoServer(origin, {
    repository: firstWritten(get(repo, 'image'), get(spec, 'image')),
    tag: firstWritten(get(repo, 'version'), get(spec, 'version')),
    release: get(spec, 'version'),
    env: get(repo, 'env'),
    args: get(repo, 'extraRepoCommandArgs'),
    volumeMounts: get(repo, 'volumeMounts'),
    sidecars: get(repo, 'sidecarContainers'),
    initContainers: get(repo, 'initContainers'),
    volumes: get(repo, 'volumes'),
  });
  return [
    configMap(origin, 'argocd-cm', spec?.kind === 'unknown' ? spec : mergePatch(fields, get(spec, 'extraConfig'))),
    configMap(origin, 'argocd-cmd-params-cm', mergePatch(parameters, get(spec, 'cmdParams'))),
    // With `remote`, the repo-server runs somewhere else.
    ...(getString(repo, 'remote') ? [] : [server]),
    ...setController(origin, get(spec, 'applicationSet', 'extraCommandArgs'), get(spec, 'applicationSet', 'env')),
  ];
}
