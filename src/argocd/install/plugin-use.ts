// Which plugin, if any, an install would hand a source to.

import { isPresent } from '../../common/collections.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { getRaw } from '../../yaml/edit.ts';
import { get, isText } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import type { Source } from '../application.ts';
import { fieldOf } from '../source/spec.ts';
import { featureHolds } from '../version.ts';
import { type DiscoveryRule, discovers, discoveryRule } from './discovery.ts';
import type { Install } from './install.ts';
import { faultsOf, type Plugin, stopsSidecar } from './plugin.ts';
import type { Sidecar } from './sidecar.ts';

export type PluginUse =
  /** No plugin takes it. */
  | { readonly kind: 'native' }
  | { readonly kind: 'rendered'; readonly plugin?: Plugin; readonly sidecar?: Sidecar }
  | { readonly kind: 'unverified'; readonly why: UnverifiedReason; readonly sidecar?: Sidecar }
  | { readonly kind: 'not-found'; readonly name: string }
  /** The sidecar that it may mean cannot start, which is reported there. */
  | { readonly kind: 'broken'; readonly sidecar: Sidecar }
  | { readonly kind: 'legacy' | 'not-mounted'; readonly plugin: Plugin }
  | { readonly kind: 'no-match'; readonly sidecar?: Sidecar };

const unverified = (message: string, sidecar?: Sidecar): PluginUse => ({
  kind: 'unverified',
  why: { reason: 'plugin', message },
  sidecar,
});

const isBroken = ({ faults, plugin }: Sidecar, { versions }: Install): boolean =>
  faults.some(({ isUncertain }) => !isUncertain) ||
  (plugin !== undefined && faultsOf(plugin, versions).some(stopsSidecar));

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
  if (keys.some(({ tool }) => tool !== 'plugin')) return { kind: 'native' };
  const name = fieldOf(settings, 'plugin', 'name');
  if (name?.kind === 'unknown') return { kind: 'unverified', why: name.why };
  return isText(name) ? byName(name.value, source, install) : byDiscovery(source, install, isAsked);
}

function byName(name: string, source: Source, install: Install): PluginUse {
  const { sidecars, legacyPlugins, listedPlugins, versions } = install;
  const legacy = legacyPlugins.find((plugin) => plugin.name === name);
  const readsLegacy = featureHolds(versions, 'legacyPlugins') !== 'never';
  if (legacy && readsLegacy) return { kind: 'rendered', plugin: legacy };
  const namesSidecars = featureHolds(versions, 'namedSidecars') !== 'never';
  const sidecar = namesSidecars ? sidecars?.find(({ plugin }) => plugin?.name === name) : undefined;
  if (sidecar) return bySidecar(sidecar, source, install);
  if (listedPlugins?.includes(name)) return { kind: 'rendered' };
  if (readsLegacy && !listedPlugins && !showsLegacyPlugins(install))
    return unverified(`"${name}" may be defined in an argocd-cm that is not shown`);
  return namesSidecars ? whyAbsent(name, legacy, install) : { kind: 'not-found', name };
}

function showsLegacyPlugins({ settings, legacyPlugins }: Install): boolean {
  const list = get(settings, 'configManagementPlugins');
  const isEmpty = !list || (list.kind === 'scalar' && /^\s*(\[\])?\s*$/.test(getRaw(list)));
  const areNamed = legacyPlugins.length > 0 && !legacyPlugins.some(({ name }) => hasPlaceholder(name));
  return settings !== undefined && (isEmpty || areNamed);
}

/** A sidecar that the source names. Its discovery rule, if it has one, must still match. */
function bySidecar(sidecar: Sidecar, source: Source, install: Install): PluginUse {
  if (isBroken(sidecar, install)) return { kind: 'broken', sidecar };
  const { plugin } = sidecar;
  const rule = discoveryRule(plugin);
  const matches = rule ? discovers(rule, source, install.versions) : true;
  if (matches === false) return { kind: 'no-match', sidecar };
  const isListed = install.listedPlugins?.includes(plugin?.name ?? '');
  return rule && !matches && !isListed ? untried(rule, sidecar) : { kind: 'rendered', plugin, sidecar };
}

function untried({ field }: DiscoveryRule, sidecar: Sidecar): PluginUse {
  const cause = field === 'find.command' ? 'is a command, which is not run' : 'needs files that were not read';
  return unverified(`the discovery rule of "${sidecar.plugin?.name}" ${cause}`, sidecar);
}

/** For a name that no sidecar is known to answer to. */
function whyAbsent(name: string, legacy: Plugin | undefined, install: Install): PluginUse {
  const { sidecars, definitions, listedPlugins, isPodPartial } = install;
  const opaque = sidecars?.filter(({ plugin }) => !plugin?.name) ?? [];
  const working = opaque.find((sidecar) => !isBroken(sidecar, install));
  if (working && !listedPlugins) return unverified(`"${name}" may be the plugin inside the sidecar "${working.name}"`);
  const broken = opaque.find((sidecar) => isBroken(sidecar, install));
  if (broken) return { kind: 'broken', sidecar: broken };
  if (legacy) return { kind: 'legacy', plugin: legacy };
  if ((!sidecars || isPodPartial) && !listedPlugins)
    return unverified(`the repository does not show whether the plugin "${name}" is installed`);
  const defined = definitions.find((plugin) => plugin.name === name);
  return defined && sidecars && !isPodPartial && !working
    ? { kind: 'not-mounted', plugin: defined }
    : { kind: 'not-found', name };
}

function byDiscovery(source: Source, install: Install, isAsked: boolean): PluginUse {
  const { sidecars, listedPlugins, isPodPartial, versions } = install;
  const socketOf = ({ plugin }: Sidecar): string => `${plugin?.name}.sock`;
  const answers = (sidecars ?? [])
    .toSorted((a, b) => (socketOf(a) < socketOf(b) ? -1 : 1))
    .flatMap((sidecar) => {
      const rule = discoveryRule(sidecar.plugin);
      return rule ? [{ sidecar, rule, matches: discovers(rule, source, versions) }] : [];
    });
  const taker = answers.find(({ matches }) => matches)?.sidecar;
  if (taker && isAsked && isBroken(taker, install)) return { kind: 'broken', sidecar: taker };
  if (taker) return { kind: 'rendered', plugin: taker.plugin, sidecar: taker };
  const unknown = answers.find(({ matches }) => matches === undefined);
  if (unknown) return untried(unknown.rule, unknown.sidecar);
  const broken = isAsked ? sidecars?.find((sidecar) => isBroken(sidecar, install)) : undefined;
  if (broken) return { kind: 'broken', sidecar: broken };
  const opaque = sidecars?.find(({ plugin }) => !plugin?.name);
  if (opaque) return unverified(`the plugin inside the sidecar "${opaque.name}" may take the source`, opaque);
  if (!isAsked) return { kind: 'native' };
  const isShown = (name: string): boolean => sidecars?.some(({ plugin }) => plugin?.name === name) ?? false;
  const isSetKnown = listedPlugins ? listedPlugins.every(isShown) : sidecars && !isPodPartial;
  return isSetKnown
    ? { kind: 'no-match' }
    : unverified('the repository does not show which plugin would take the source');
}

/** Whether Argo CD's own tool certainly does not render it. A sidecar that only may discover it does not count. */
export const isTakenByPlugin = (
  source: Source,
  { pluginUses }: { pluginUses(source: Source): readonly PluginUse[] },
): boolean => source.tooling.tool === 'plugin' || pluginUses(source).every(({ kind }) => kind === 'rendered');
