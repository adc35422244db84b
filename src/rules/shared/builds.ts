import { replacesKustomize } from '../../argocd/install/install.ts';
import { scriptOf } from '../../argocd/install/plugin.ts';
import { bundledKustomize, holds, isAtLeast } from '../../argocd/version.ts';
import type { Fault, FaultKind } from '../../common/fault.ts';
import type { Model } from '../../load/model.ts';
import type { KustomizationUse } from '../../load/uses.ts';
import { baseName } from '../../tree/paths.ts';
import { type Diagnostic, errorIf } from '../rule.ts';
import { isBuiltByArgo, kustomizeVersionOf, within } from './uses.ts';

/** Whether every app that loads it has Argo CD edit the file first, so that the file by itself is never built. */
export const isRewrittenByApps = ({ kustomization, state, sources }: KustomizationUse): boolean =>
  state === 'loaded' &&
  sources().every(
    ({ contents, tooling }) =>
      contents.kustomization === kustomization && tooling.keys.some(({ tool }) => tool === 'kustomize'),
  );

/** Grades a rejection by the kustomize that would read the file. */
export function graded(
  { since, until, at, message, help }: Fault,
  use: KustomizationUse,
  model: Model,
): Diagnostic | undefined {
  if (!since && !until) return { at, message, help };
  const rejected = holds(
    model.versions.map(bundledKustomize),
    (version) => (!since || isAtLeast(version, since)) && !(until && isAtLeast(version, until)),
  );
  const isOwnBinary = model.installs.some(replacesKustomize) || use.sources().some(kustomizeVersionOf);
  // What only an old kustomize rejects is certain only if Argo CD's own builds it.
  const isBundled = !isOwnBinary && (use.state === 'loaded' ? isBuiltByArgo(use, model) : !until);
  return rejected === 'never'
    ? undefined
    : { at, message, help, severity: errorIf(rejected === 'always' && isBundled) };
}

/** The name of a plugin that may render the kustomization, and whose commands mention one of these files. */
export function pluginWriting(paths: readonly string[], use: KustomizationUse, model: Model): string | undefined {
  if (isBuiltByArgo(use, model)) return undefined;
  const own = use.sources().flatMap((source) => model.pluginUses(source));
  const isUnsure = own.length === 0 || own.some((taker) => taker.kind !== 'rendered');
  const all = model.installs.flatMap(({ definitions, legacyPlugins }) => [...definitions, ...legacyPlugins]);
  const plugins = isUnsure ? all : own.flatMap((taker) => (taker.kind === 'rendered' && taker.plugin) || []);
  const names = new Set(paths.map(baseName));
  const wordsOf = (script: string): string[] => script.split(/[\s/>"';=]+/);
  return plugins.find((plugin) => wordsOf(scriptOf(plugin)).some((word) => names.has(word)))?.name;
}

export function* buildFaults(model: Model, kinds: readonly FaultKind[]): Generator<Diagnostic> {
  for (const use of model.kustomizations) {
    const { kustomization } = use;
    const faults = model.builds.get(kustomization)?.accumulated.faults.filter(({ kind }) => kinds.includes(kind)) ?? [];
    if (faults.length === 0 || (isRewrittenByApps(use) && use.sources().every(({ contents }) => contents.settings)))
      continue;
    const resources = kustomization.entries.filter(({ role }) => role === 'resource').map(({ path }) => path);
    const writer = pluginWriting(resources, use, model);
    for (const fault of faults) {
      const diagnostic = graded(fault, use, model);
      if (!diagnostic) continue;
      const excuse: Partial<Diagnostic> =
        writer && fault.kind === 'unmatched'
          ? { severity: 'warning', message: `${diagnostic.message}; the plugin "${writer}" may add it` }
          : {};
      yield within(use, {
        ...diagnostic,
        ...excuse,
        related: [fault.related],
        referencedFrom: use.referencedFrom ?? fault.referencedFrom,
        detail: fault.message,
      });
    }
  }
}
