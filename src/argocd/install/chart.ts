import { compose, mappingAt, mergePatch, stringNode, writtenAt } from '../../yaml/edit.ts';
import { fieldsAt, get, isTrue, keyOf, type Node, textAt } from '../../yaml/node.ts';
import { configMap, repoServer } from './stand-ins.ts';

interface ChartUse {
  readonly at: Node;
  readonly version: Node | undefined;
  readonly values: Node | undefined;
  readonly namespace: Node | undefined;
}

/** What the argo-cd Helm chart makes of its values. */
export function chartInstall({ at, version, values, ...use }: ChartUse): Node[] {
  const namespace = textAt(values, 'namespaceOverride') ?? use.namespace;
  const configs = get(values, 'configs');
  const readsServerConfig = !/^([6-9]|\d\d)/.test(writtenAt(version).replace(/^\D+/, ''));
  const settings = mergePatch(get(configs, 'cm'), readsServerConfig ? get(values, 'server', 'config') : undefined);
  const isOff = (node: Node | undefined): boolean => writtenAt(node, 'create') === 'false';
  const server = get(values, 'repoServer');
  const tag = [get(server, 'image', 'tag'), get(values, 'global', 'image', 'tag')].find(
    (node) => writtenAt(node) !== '',
  );
  return [
    configMap(at, 'argocd-cm', namespace, isOff(settings) ? undefined : (settings ?? compose(at, {}))),
    configMap(at, 'argocd-cmd-params-cm', namespace, get(configs, 'params')),
    ...(isTrue(configs, 'cmp', 'create')
      ? [configMap(at, 'argocd-cmp-cm', namespace, pluginFiles(at, get(configs, 'cmp', 'plugins')))]
      : []),
    repoServer(at, {
      namespace,
      tag,
      chartVersion: version,
      main: { env: get(server, 'env'), args: get(server, 'extraArgs'), volumeMounts: get(server, 'volumeMounts') },
      sidecars: get(server, 'extraContainers'),
      volumes: [get(server, 'volumes'), get(values, 'global', 'extraVolumes')],
    }),
  ];
}

function pluginFiles(at: Node, plugins: Node | undefined): Node {
  const files = [...fieldsAt(plugins)].map(([name, spec]): [string, Node] => {
    const key = stringNode(keyOf(spec), name);
    return [
      `${name}.yaml`,
      compose(key, { kind: 'ConfigManagementPlugin', metadata: compose(key, { name: key }), spec }),
    ];
  });
  return plugins?.kind === 'unknown' ? plugins : mappingAt(plugins ?? at, new Map(files));
}
