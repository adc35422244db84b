// A kustomization, built in process.

import { upstreamInstall } from '../argocd/install/stubs.ts';
import { unique } from '../common/collections.ts';
import type { Fault } from '../common/fault.ts';
import type { Gap } from '../common/gap.ts';
import { lazy } from '../common/memo.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { objectOf } from '../kube/object.ts';
import { withBases } from '../kustomize/accumulator.ts';
import type { Build, KustomizeBuilder, Stubs } from '../kustomize/build.ts';
import { nameOfEntry, repoOfEntry } from '../kustomize/charts.ts';
import type { InflatedChart } from '../kustomize/kustomization.ts';
import { getRaw } from '../yaml/edit.ts';
import { get } from '../yaml/node.ts';
import type { BuildInput } from './input.ts';
import { isKnownChart, knownChartObjects } from './known-charts.ts';
import type { RenderOutput } from './output.ts';
import { releaseOfInflated, valuesOf } from './releases.ts';

/** Each part is computed on first use, since a build takes its last steps only when asked for its result. */
export function renderBuild({ kustomization, appOverlay }: BuildInput, builder: KustomizeBuilder): RenderOutput {
  const build = appOverlay ? builder.buildWith(kustomization, appOverlay) : builder.build(kustomization);
  const gaps = lazy(() => unique(withBases(build.accumulated).flatMap((one) => one.gaps)));
  const faults = lazy(() => faultsOfBuild(build));
  return {
    get objects() {
      return build.resources;
    },
    get gaps() {
      return gaps();
    },
    get faults() {
      return faults();
    },
  };
}

function faultsOfBuild(build: Build): Fault[] {
  return unique(withBases(build.accumulated).flatMap(({ fileFaults, faults }) => [...fileFaults, ...faults]));
}

/** Stands until load/workloads.ts builds it again with the chart's objects. */
export const NOT_INFLATED: UnverifiedReason = { reason: 'transformer', message: 'its chart is not inflated' };

function gapOfChart({ node, isLocal, remote }: InflatedChart): Gap {
  const pulled = remote?.pulled;
  if (isLocal || pulled?.status === 'found') return { at: node, why: NOT_INFLATED };
  return pulled?.status === 'unverified' ? { at: repoOfEntry(node), why: pulled.why } : { at: node, why: 'fault' };
}

export const isKnownEntry = ({ node }: InflatedChart): boolean =>
  isKnownChart(getRaw(repoOfEntry(node)), nameOfEntry(node));

/** What a build can know without loading it: Argo CD's own install manifests, and the known charts. */
export const STUBS: Stubs = {
  forEntry: ({ node }) => upstreamInstall(node),
  forChart(chart, { kustomization }) {
    const { node } = chart;
    const name = nameOfEntry(node);
    const gaps = [gapOfChart(chart)];
    if (!isKnownEntry(chart)) return { objects: [], gaps };
    const objects = knownChartObjects({
      name,
      at: node,
      version: get(node, 'version'),
      values: valuesOf(undefined, releaseOfInflated(chart, kustomization), node),
      namespace: get(node, 'namespace'),
    });
    return { objects: objects.map((object) => ({ ...objectOf(object), isPartial: name === 'argo-cd' })), gaps };
  },
};
