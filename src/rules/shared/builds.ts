import type { Source } from '../../argocd/application.ts';
import { replacesKustomize } from '../../argocd/install/install.ts';
import { type Plugin, scriptOf } from '../../argocd/install/plugin.ts';
import { bundledKustomize, holds, isAtLeast, type Version } from '../../argocd/version.ts';
import { isPresent } from '../../common/collections.ts';
import type { Fault, FaultKind } from '../../common/fault.ts';
import { memoize } from '../../common/memo.ts';
import { basesOf, type Kustomization } from '../../kustomize/kustomization.ts';
import type { Model } from '../../load/model.ts';
import type { KustomizationUse } from '../../load/uses.ts';
import { baseName } from '../../tree/paths.ts';
import { type Diagnostic, errorIf } from '../diagnostic.ts';
import { definedPlugins } from './plugins.ts';
import { isBuiltByArgo, kustomizeVersionOf } from './uses.ts';

/** Whether every app that loads it has Argo CD edit the file first, so that the file by itself is never built. */
export function isRewrittenByApps({ kustomization, state, sources }: KustomizationUse): boolean {
  const rewritesIt = ({ contents, tooling }: Source): boolean =>
    contents.kustomization === kustomization && tooling.keys.some(({ tool }) => tool === 'kustomize');
  return state === 'loaded' && sources().every(rewritesIt);
}

/** The diagnostic for a fault, graded by the kustomize versions that may build it. Undefined if all of them accept it. */
export function gradeByVersion(fault: Fault, use: KustomizationUse, model: Model): Diagnostic | undefined {
  const { since, until, at, message, help } = fault;
  if (!since && !until) return { at, message, help };
  const rejects = (version: Version): boolean =>
    (!since || isAtLeast(version, since)) && !(until && isAtLeast(version, until));
  const rejected = holds(model.versions.map(bundledKustomize), rejects);
  if (rejected === 'never') return undefined;

  const mayUseOtherBinary = model.installs.some(replacesKustomize) || use.sources().some(kustomizeVersionOf);
  // With no app to tell who builds it, a newer kustomize may. That one still rejects what has no `until`.
  const isBuiltByBundled = use.state === 'loaded' ? isBuiltByArgo(use, model) : !until;
  return { at, message, help, severity: errorIf(rejected === 'always' && isBuiltByBundled && !mayUseOtherBinary) };
}

/** The name of a plugin that may render the kustomization, and whose commands mention one of these files. */
export function pluginWriting(paths: readonly string[], use: KustomizationUse, model: Model): string | undefined {
  if (isBuiltByArgo(use, model)) return undefined;
  const names = new Set(paths.map(baseName));
  const mentionsOne = (plugin: Plugin): boolean =>
    scriptOf(plugin)
      .split(/[\s/>"';=]+/)
      .some((word) => names.has(word));
  return pluginsThatMayRender(use, model).find(mentionsOne)?.name;
}

/** The plugins that take its apps, or all of them where that is not known. */
function pluginsThatMayRender(use: KustomizationUse, model: Model): Plugin[] {
  const pluginUses = use.sources().flatMap(model.pluginUses);
  const rendered = pluginUses.filter((one) => one.kind === 'rendered');
  if (rendered.length > 0 && rendered.length === pluginUses.length)
    return rendered.map(({ plugin }) => plugin).filter(isPresent);
  return definedPlugins(model);
}

const printedKustomizations = memoize(({ sources, kustomizations }: Model): ReadonlySet<Kustomization | undefined> => {
  const all = kustomizations.map(({ kustomization }) => kustomization);
  const bases = new Set(all.flatMap(basesOf).map(({ base }) => base));
  const loaded = new Set(sources.map(({ contents }) => contents.kustomization));
  const outermost = all.filter((one) => !bases.has(one) && !loaded.has(one) && !one.file?.isComponent);
  return new Set([...outermost, ...sources.map(({ contents }) => contents.appOverlay ?? contents.kustomization)]);
});

/** Whether `kustomize build` runs on it. An overlay may settle what would fail in the last steps of a base's build. */
const isPrinted = ({ kustomization }: KustomizationUse, model: Model): boolean =>
  printedKustomizations(model).has(kustomization);

/** The faults of these kinds that each kustomization's own build ran into. */
export function* buildFaults(model: Model, kinds: readonly FaultKind[]): Generator<Diagnostic> {
  for (const use of model.kustomizations) {
    const { kustomization } = use;
    const build = model.builds.get(kustomization);
    const all = (isPrinted(use, model) ? build?.accumulated : build?.asBase)?.faults ?? [];
    const faults = all.filter(({ kind }) => kinds.includes(kind));
    if (faults.length === 0) continue;
    // The builds with those apps' settings are the ones that count, and each is a use of its own.
    if (isRewrittenByApps(use) && use.sources().every(({ contents }) => contents.appOverlay)) continue;

    const resources = kustomization.entries.filter(({ role }) => role === 'resource').map(({ path }) => path);
    const writer = pluginWriting(resources, use, model);
    for (const fault of faults) {
      const graded = gradeByVersion(fault, use, model);
      if (!graded) continue;
      const { related, referencedFrom, message } = fault;
      const diagnostic = { ...graded, kustomization: use, related: [related], referencedFrom, fingerprint: message };
      if (writer && fault.kind === 'unmatched')
        yield { ...diagnostic, severity: 'warning', message: `${message}; the plugin "${writer}" may add it` };
      else yield diagnostic;
    }
  }
}
