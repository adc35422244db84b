// The charts that were not searched for apps: those of sources, and those that no app loads.

import { isTakenByPlugin } from '../argocd/install/plugin-use.ts';
import { LIMITS } from '../common/limits.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import { type Chart, nameOfChart } from '../helm/chart.ts';
import { digestOfFiles, renderKey } from '../helm/run.ts';
import { readChart } from '../helm/template.ts';
import { renderChart } from '../render/chart.ts';
import type { ChartInput } from '../render/input.ts';
import { releaseOfSource } from '../render/releases.ts';
import { givesGuessedValues } from './inputs.ts';
import type { Model } from './model.ts';
import { namespacesAskedOf } from './sync-inputs.ts';
import { ownersIn, type Workload } from './workload.ts';

const TOO_MANY: UnverifiedReason = {
  reason: 'limit',
  message: `more than ${LIMITS.helmRenders} charts would be rendered`,
};

export async function chartWorkloads(model: Model): Promise<Workload[]> {
  const waiting = model.sources.filter(
    (source) => source.contents.chart && !model.outputOf(source) && !isTakenByPlugin(source, model),
  );
  const ownerOf = ownersIn(model);
  const ofSources = waiting.map(async (source) => {
    const chart = source.contents.chart as Chart;
    const input: ChartInput = {
      kind: 'chart',
      chart,
      release: await releaseOfSource(source),
      areValuesGuessed: givesGuessedValues(source),
    };
    return { input, sources: [source], owner: `${ownerOf(source)} ${await namespacesAskedOf(chart, model)}` };
  });
  const unloaded = model.unloadedCharts.filter((chart) => !chart.mayYieldArgoObjects).flatMap(({ inputs }) => inputs);
  const all = [...(await Promise.all(ofSources)), ...unloaded.map((input) => ({ input, sources: [], owner: '' }))];

  let renders = 0;
  return Promise.all(
    all.map(async ({ input, sources, owner }): Promise<Workload> => {
      const key = await keyOfChartInput(input);
      return {
        key: key && `${owner} ${key}`,
        sources,
        async render({ helm }) {
          const isBeyondLimit = key !== undefined && ++renders > LIMITS.helmRenders;
          const output = await renderChart(isBeyondLimit ? { ...input, release: TOO_MANY } : input, helm);
          return { output, releases: [{ input, output, sources }] };
        },
      };
    }),
  );
}

/** Undefined if helm would not run. */
export async function keyOfChartInput({ chart, release, areValuesGuessed }: ChartInput): Promise<string | undefined> {
  const files = await readChart(chart);
  if (isUnverified(files)) return undefined;
  // Where the values are not known, the templates are still parsed.
  const given = isUnverified(release) ? `${digestOfFiles(files)} ${release.message}` : renderKey(files, release);
  return `${nameOfChart(chart)} ${areValuesGuessed} ${given}`;
}
