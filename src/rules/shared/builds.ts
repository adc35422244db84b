import type { BuildFault } from '../../kustomize/accumulator.ts';
import type { Model } from '../../load/model.ts';
import type { KustomizationUse } from '../../load/uses.ts';
import type { Draft } from '../rule.ts';
import { within } from './uses.ts';

/** Whether every app that loads it has Argo CD edit the file first, so that the file by itself is never built. */
export const isRewrittenByApps = ({ kustomization, state, sources }: KustomizationUse): boolean =>
  state === 'loaded' &&
  sources().every(
    ({ contents, tooling }) =>
      contents.kustomization === kustomization && tooling.keys.some(({ tool }) => tool === 'kustomize'),
  );

export function* buildFaults({ kustomizations, builds }: Model, kind: BuildFault['kind']): Generator<Draft> {
  for (const use of kustomizations) {
    const faults = builds.get(use.kustomization)?.faults.filter((fault) => fault.kind === kind) ?? [];
    if (faults.length === 0 || (isRewrittenByApps(use) && use.sources().every(({ contents }) => contents.settings)))
      continue;
    for (const { at, message, help, related } of faults) {
      // The step may be a remote component's, which works on this kustomization's objects.
      const via = use.via ?? use.kustomization.entries.find(({ role, remote }) => role === 'component' && remote)?.node;
      yield within(use, { at, message, help, related: [related], via, detail: message });
    }
  }
}
