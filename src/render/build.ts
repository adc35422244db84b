// A kustomization, built in process.

import { upstreamInstall } from '../argocd/install/stubs.ts';
import { unique } from '../common/collections.ts';
import type { Fault } from '../common/fault.ts';
import type { Gap } from '../common/gap.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import { type KubeObject, objectOf } from '../kube/object.ts';
import { withBases } from '../kustomize/accumulator.ts';
import type { Build, KustomizeBuilder, Stubs } from '../kustomize/build.ts';
import { nameOfEntry } from '../kustomize/charts.ts';
import type { InflatedChart } from '../kustomize/kustomization.ts';
import { getRaw } from '../yaml/edit.ts';
import { get } from '../yaml/node.ts';
import type { BuildInput } from './input.ts';
import { isKnownChart, knownChartObjects } from './known-charts.ts';
import type { RenderOutput } from './output.ts';
import { releaseOfInflated, valuesOf } from './releases.ts';

export function renderBuild({ kustomization, appOverlay }: BuildInput, builder: KustomizeBuilder): RenderOutput {
  return new BuildOutput(appOverlay ? builder.buildWith(kustomization, appOverlay) : builder.build(kustomization));
}

/** Each part is computed on first use, since a build takes its last steps only when asked for its result. */
class BuildOutput implements RenderOutput {
  private allGaps: readonly Gap[] | undefined;
  private allFaults: readonly Fault[] | undefined;

  constructor(private readonly build: Build) {}

  get objects(): readonly KubeObject[] {
    return this.build.resources;
  }

  get gaps(): readonly Gap[] {
    this.allGaps ??= unique(withBases(this.build.accumulated).flatMap(({ gaps }) => gaps));
    return this.allGaps;
  }

  get faults(): readonly Fault[] {
    this.allFaults ??= unique(withBases(this.build.accumulated).flatMap((one) => [...one.fileFaults, ...one.faults]));
    return this.allFaults;
  }
}

/** Stands until load/workloads.ts builds it again with the chart's objects. */
export const NOT_INFLATED: UnverifiedReason = { reason: 'transformer', message: 'its chart is not inflated' };

function gapOfChart({ node, isLocal, remote }: InflatedChart): Gap {
  const pulled = remote?.pulled;
  if (isLocal || pulled?.status === 'found') return { at: node, why: NOT_INFLATED };
  return pulled?.status === 'unverified' ? { at: get(node, 'repo'), why: pulled.why } : { at: node, why: 'fault' };
}

export const isKnownEntry = ({ node }: InflatedChart): boolean => isKnownChart(getRaw(node, 'repo'), nameOfEntry(node));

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
