// Which plugin, if any, an install would hand a source to.
import { compileGlob } from '../../golang/glob.ts';
import { filesBelow } from '../../helm/chart.ts';
import { isPresent } from '../../memo.ts';
import { joinPath } from '../../tree/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import type { Doubt } from '../../unverified.ts';
import { get, isText, itemsAt, stringAt } from '../../yaml/node.ts';
import type { Source } from '../application.ts';
import { fieldOf } from '../source/spec.ts';
import { featureHolds } from '../version.ts';
import type { Install } from './install.ts';
import type { Plugin } from './plugin.ts';
import type { Sidecar } from './sidecar.ts';

export type PluginUse =
  /** No plugin takes it. */
  | { readonly kind: 'native' }
  | { readonly kind: 'rendered'; readonly plugin?: Plugin; readonly sidecar?: Sidecar }
  | { readonly kind: 'unverified'; readonly doubt: Doubt; readonly sidecar?: Sidecar }
  | { readonly kind: 'not-found'; readonly name: string }
  /** The sidecar that it may mean cannot start, which is reported there. */
  | { readonly kind: 'broken'; readonly sidecar: Sidecar }
  | { readonly kind: 'legacy' | 'not-mounted'; readonly plugin: Plugin }
  | { readonly kind: 'no-match'; readonly sidecar?: Sidecar };

const undecided = (message: string, sidecar?: Sidecar): PluginUse => ({
  kind: 'unverified',
  doubt: { reason: 'plugin', message },
  sidecar,
});

export const isBroken = ({ faults, plugin }: Sidecar): boolean =>
  faults.some(({ isCertain }) => isCertain) || (plugin?.faults.some(({ isFatal }) => isFatal) ?? false);

/** The names that an Application can use. */
export function pluginNames({ sidecars = [], legacyPlugins, listedPlugins = [], versions }: Install): string[] {
  const legacy = featureHolds(versions, 'legacyPlugins') === 'never' ? [] : legacyPlugins;
  return [
    ...[...sidecars.map(({ plugin }) => plugin).filter(isPresent), ...legacy].map(({ name }) => name),
    ...listedPlugins,
  ].filter(Boolean);
}

export function pluginUse(source: Source, install: Install): PluginUse {
  const { keys, settings } = source.tooling;
  const isAsked = keys.some(({ tool }) => tool === 'plugin');
  if (keys.length > Number(isAsked)) return { kind: 'native' };
  const name = fieldOf(settings, 'plugin', 'name');
  if (name?.kind === 'unknown') return { kind: 'unverified', doubt: name.doubt };
  return isText(name) ? byName(name.value, source, install) : byDiscovery(source, install, isAsked);
}

function byName(name: string, source: Source, install: Install): PluginUse {
  const { sidecars, legacyPlugins, definitions, listedPlugins, versions, settings } = install;
  const legacy = legacyPlugins.find((plugin) => plugin.name === name);
  const readsLegacy = featureHolds(versions, 'legacyPlugins') !== 'never';
  if (legacy && readsLegacy) return { kind: 'rendered', plugin: legacy };
  const sidecar = sidecars?.find(({ plugin }) => plugin?.name === name);
  if (listedPlugins?.includes(name) && !sidecar) return { kind: 'rendered' };
  if (readsLegacy && !settings && !listedPlugins && !sidecar)
    return undecided(`"${name}" may be defined in an argocd-cm that is not shown`);
  if (featureHolds(versions, 'namedSidecars') === 'never') return { kind: 'not-found', name };
  if (sidecar) {
    if (isBroken(sidecar)) return { kind: 'broken', sidecar };
    const matches = hasRules(sidecar) ? discovers(sidecar, source) : true;
    if (matches === undefined)
      return undecided(`whether the discovery rule of "${name}" matches cannot be told from the files`, sidecar);
    return matches ? { kind: 'rendered', plugin: sidecar.plugin, sidecar } : { kind: 'no-match', sidecar };
  }
  const opaque = sidecars?.filter(({ plugin }) => !plugin?.name) ?? [];
  const broken = opaque.find(isBroken);
  if (broken) return { kind: 'broken', sidecar: broken };
  if (opaque[0] && !listedPlugins)
    return undecided(`"${name}" may be the plugin inside the sidecar "${opaque[0].name}"`);
  if (legacy) return { kind: 'legacy', plugin: legacy };
  if ((!sidecars || install.isPodPartial) && !listedPlugins)
    return undecided(`the repository does not show whether the plugin "${name}" is installed`);
  const defined = definitions.find((plugin) => plugin.name === name);
  return defined ? { kind: 'not-mounted', plugin: defined } : { kind: 'not-found', name };
}

function byDiscovery(source: Source, { sidecars, listedPlugins, isPodPartial }: Install, isAsked: boolean): PluginUse {
  const candidates = (sidecars ?? [])
    .filter(hasRules)
    .sort((a, b) => ((a.plugin?.name ?? '') < (b.plugin?.name ?? '') ? -1 : 1));
  const answers = candidates.map((sidecar) => ({ sidecar, matches: discovers(sidecar, source) }));
  const { sidecar, matches } =
    answers.find((answer) => answer.matches) ?? answers.find((answer) => answer.matches === undefined) ?? {};
  if (sidecar && matches) return { kind: 'rendered', plugin: sidecar.plugin, sidecar };
  if (sidecar)
    return undecided(`whether the plugin "${sidecar.plugin?.name}" takes the source is decided by a command`, sidecar);
  const opaque = sidecars?.find(({ plugin }) => !plugin?.name);
  if (opaque)
    return isBroken(opaque) && isAsked
      ? { kind: 'broken', sidecar: opaque }
      : undecided(`the plugin inside the sidecar "${opaque.name}" may take the source`, opaque);
  if (!isAsked) return { kind: 'native' };
  return !sidecars || isPodPartial || listedPlugins?.length
    ? undecided('the repository does not show which plugin would take the source')
    : { kind: 'no-match' };
}

export function discoveryRule({
  plugin,
}: Sidecar): { field: 'fileName' | 'find.glob' | 'find.command'; pattern: string } | undefined {
  const discover = get(plugin?.spec, 'discover');
  const [fileName, glob] = [stringAt(discover, 'fileName'), stringAt(discover, 'find', 'glob')];
  if (fileName || glob)
    return fileName ? { field: 'fileName', pattern: fileName } : { field: 'find.glob', pattern: glob };
  return itemsAt(discover, 'find', 'command').length > 0 ? { field: 'find.command', pattern: '' } : undefined;
}

const hasRules = (sidecar: Sidecar): boolean => discoveryRule(sidecar) !== undefined;

/** Undefined where the files do not decide it. */
function discovers(sidecar: Sidecar, { folder }: Source): boolean | undefined {
  const rule = discoveryRule(sidecar);
  if (!rule?.pattern || folder?.kind !== 'found') return undefined;
  const pattern = joinPath('', rule.pattern.replace(/^\/+/, ''));
  if (pattern.startsWith('..')) return undefined;
  return (
    pattern === '' ||
    pathsBelow(folder.tree, folder.path).some(compileGlob(pattern, rule.field === 'fileName' ? 'match' : 'zglob'))
  );
}

function pathsBelow(tree: Tree, folder: string): string[] {
  const withParents = (path: string): string[] =>
    path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));
  return [...filesBelow(tree, folder).keys()].flatMap(withParents);
}
