// A pulled chart under `helmCharts` may hold apps or Argo CD itself, so it must be inflated before apps are looked for.

import { isUnverified } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import type { Helm } from '../helm/run.ts';
import type { KubeObject } from '../kube/object.ts';
import type { Stubs } from '../kustomize/build.ts';
import type { InflatedChart, Kustomization } from '../kustomize/kustomization.ts';
import { isKnownEntry, STUBS } from '../render/build.ts';
import { renderChart } from '../render/chart.ts';
import { mayYieldArgoObjects } from '../render/declaring-templates.ts';
import { withoutDefaultNamespace } from '../render/helm-output.ts';
import { releaseOfInflated } from '../render/releases.ts';
import { getString } from '../yaml/node.ts';
import { valuesOfEntry } from './app-signs.ts';
import type { ChartLocator } from './chart-locator.ts';

/** The chart behind an entry, if it is in the tree or was pulled. */
export function chartOfEntry(
  { isLocal, path, remote }: InflatedChart,
  { tree }: Kustomization,
  charts: ChartLocator,
): Promise<Chart> | undefined {
  if (isLocal) return charts.chartAt(tree, path);
  return remote?.pulled.status === 'found' ? charts.chartAt(remote.pulled.tree, '') : undefined;
}

export class EarlyInflation {
  private readonly printed = new Map<InflatedChart, readonly KubeObject[]>();

  constructor(
    private readonly charts: ChartLocator,
    private readonly helm: Helm,
    /** The flag's or the config file's top-level one. No app is known yet, so no cluster's own can be used. */
    private readonly kubeVersion: string | undefined,
  ) {}

  /** The build stays incomplete, since only inflating-workloads.ts knows which namespace an overlay gives the chart. */
  readonly stubs: Stubs = {
    ...STUBS,
    forChart: (entry, step) => {
      const { objects, gaps } = STUBS.forChart(entry, step);
      return { objects: this.printed.get(entry) ?? objects, gaps };
    },
  };

  readonly prepare = async (owner: Kustomization): Promise<void> => {
    // Any other chart in the tree is searched for apps by itself. See unloaded-charts.ts.
    const entries = owner.charts.filter((entry) => !entry.isLocal || isKnownEntry(entry));
    await Promise.all(entries.map((entry) => this.inflate(entry, owner)));
  };

  private async inflate(entry: InflatedChart, owner: Kustomization): Promise<void> {
    const chart = await chartOfEntry(entry, owner, this.charts);
    if (!chart) return;
    const namespace = getString(owner.file?.node, 'namespace');
    const release = releaseOfInflated(entry, owner, {
      namespace,
      kubeVersion: this.kubeVersion,
      defaults: chart.values,
    });
    if (isUnverified(release)) return;
    const { files } = valuesOfEntry(entry, owner);
    if (!isKnownEntry(entry) && !(await mayYieldArgoObjects(chart, files))) return;
    const output = await renderChart({ kind: 'chart', chart, release, areValuesGuessed: false }, this.helm);
    if (output.isPrinted)
      this.printed.set(entry, release.namespace ? output.objects : output.objects.map(withoutDefaultNamespace));
  }
}
