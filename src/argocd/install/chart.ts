// What the argo-cd Helm chart makes of its values.
import { compose, getRaw, mergePatch, newMapping, newText } from '../../yaml/edit.ts';
import { get, getFields, getString, getText, isTrue, keyOf, type Node } from '../../yaml/node.ts';
import { type ChartKey, chartReads } from '../version.ts';
import { configMap, firstWritten, joinLists, repoServer, setController, UNWRITTEN_PLUGINS } from './stubs.ts';

interface ChartUse {
  readonly at: Node;
  readonly version: Node | undefined;
  readonly values: Node | undefined;
  readonly namespace: Node | undefined;
}

export function chartInstall({ at, version, values, namespace }: ChartUse): Node[] {
  const origin = { form: 'chart', at, namespace: getText(values, 'namespaceOverride') ?? namespace } as const;
  const read = (key: ChartKey): Node | undefined =>
    chartReads(getRaw(version), key) ? get(values, ...key.split('.')) : undefined;
  const settings = mergePatch(read('configs.cm'), read('server.config'));
  const isOff = [get(settings, 'create'), read('server.configEnabled')].some((flag) => getRaw(flag) === 'false');
  const cmp = read('configs.cmp');
  const plugins = pluginFiles(at, get(cmp, 'plugins'));
  const [server, global] = [get(values, 'repoServer'), get(values, 'global')];
  const image = (key: string): Node | undefined => firstWritten(get(server, 'image', key), get(global, 'image', key));
  const release = firstWritten(get(global, 'image', 'tag'));
  const sets = get(values, 'applicationSet');
  return [
    ...(isOff ? [] : [configMap(origin, 'argocd-cm', settings ?? compose(at, {}))]),
    configMap(origin, 'argocd-cmd-params-cm', get(values, 'configs', 'params')),
    ...(cmp ? [configMap(origin, isTrue(cmp, 'create') ? 'argocd-cmp-cm' : UNWRITTEN_PLUGINS, plugins)] : []),
    repoServer(origin, {
      name: deploymentName(getString(at, 'releaseName'), values),
      repository: image('repository'),
      tag: image('tag'),
      release,
      chartVersion: release ? undefined : version,
      env: joinLists(at, get(global, 'env'), get(server, 'env')),
      args: get(server, 'extraArgs'),
      volumeMounts: joinLists(at, get(global, 'extraVolumeMounts'), get(server, 'volumeMounts')),
      sidecars: get(server, 'extraContainers'),
      initContainers: get(server, 'initContainers'),
      volumes: joinLists(at, get(global, 'extraVolumes'), get(server, 'volumes')),
    }),
    ...setController(origin, get(sets, 'extraArgs'), joinLists(at, get(global, 'env'), get(sets, 'extraEnv'))),
  ];
}

/** The name by which a kustomization that inflates the chart patches the repo-server. */
function deploymentName(release: string, values: Node | undefined): string {
  const name = getString(values, 'nameOverride') || 'argocd';
  const prefix = release.includes(name) ? release : [release, name].filter(Boolean).join('-');
  return `${getString(values, 'fullnameOverride') || prefix}-repo-server`;
}

function pluginFiles(at: Node, plugins: Node | undefined): Node {
  const files = [...getFields(plugins)].map(([name, spec]): [string, Node] => {
    const key = newText(keyOf(spec), name);
    return [
      `${name}.yaml`,
      compose(key, { kind: 'ConfigManagementPlugin', metadata: compose(key, { name: key }), spec }),
    ];
  });
  return plugins?.kind === 'unknown' ? plugins : newMapping(plugins ?? at, new Map(files));
}
