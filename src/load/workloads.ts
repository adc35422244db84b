// What needs helm or jsonnet and declares no apps is rendered last, when both sides of a change are known: only where they differ.

import type { Source } from '../argocd/application.ts';
import type { Programs } from '../render/render.ts';
import { readFilesAt } from '../tree/read.ts';
import { withBaseOutcomes } from './base-releases.ts';
import { withBumps } from './bumps.ts';
import { chartWorkloads } from './chart-workloads.ts';
import { groupSignsIn } from './group-signs.ts';
import { inflatingWorkloads } from './inflating-workloads.ts';
import { jsonnetWorkloads } from './jsonnet-workloads.ts';
import type { Model } from './model.ts';
import { holdingNeededCrds, type RenderedSide } from './needed-crds.ts';
import type { RenderedWorkload, Workload } from './workload.ts';

export interface WorkloadOptions {
  readonly programs: Programs;
  /** Limits the work to some sources, which are then rendered even if unchanged. */
  readonly only?: ((source: Source) => boolean) | undefined;
  /** These count as unchanged. See skipped-downloads.ts. */
  readonly lackingDownloads?: ReadonlySet<Source> | undefined;
  /** What the change adds or edits. */
  readonly editedPaths?: readonly string[] | undefined;
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

/** The two sides, each with its workloads rendered. */
export async function withWorkloads(
  head: Model,
  base: Model | undefined,
  { programs, only, lackingDownloads = new Set(), editedPaths = [], onProgress }: WorkloadOptions,
): Promise<{ head: Model; base: Model | undefined }> {
  const [ofHead, ofBase] = await Promise.all([workloadsOf(head), base && !only ? workloadsOf(base) : []]);
  const differing = (own: readonly Workload[], other: readonly Workload[]): Workload[] => {
    const keys = new Set(other.map(({ key }) => key));
    return own.filter(({ key }) => key === undefined || !keys.has(key));
  };
  const dueInHead = only ? ofHead.filter(({ sources }) => sources.some(only)) : differing(ofHead, ofBase);
  const dueInBase = differing(ofBase, ofHead);

  let total = 0;
  let done = 0;
  const renderAll = async (due: readonly Workload[]): Promise<Map<Workload, RenderedWorkload>> => {
    total += due.filter(({ key }) => key !== undefined).length;
    const results = due.map(async (workload) => {
      const rendered = await workload.render(programs);
      if (workload.key !== undefined) onProgress?.(++done, total);
      return [workload, rendered] as const;
    });
    return new Map(await Promise.all(results));
  };
  const [inHead, inBase] = await Promise.all([renderAll(dueInHead), renderAll(dueInBase)]);
  const unchanged = base && !only ? ofHead.filter((workload) => !inHead.has(workload)) : [];
  const groupSigns = await groupSignsIn(unchanged, head);
  if (base && !only) {
    const holders = holdingNeededCrds(unchanged, groupSigns, soFar(head, inHead), soFar(base, inBase));
    // The base gets them too, or their old faults would seem new.
    const keys = new Set(holders.map(({ key }) => key));
    const holdersInBase = ofBase.filter(({ key }) => keys.has(key));
    const [moreInHead, moreInBase] = await Promise.all([renderAll(holders), renderAll(holdersInBase)]);
    for (const [workload, rendered] of moreInHead) inHead.set(workload, rendered);
    for (const [workload, rendered] of moreInBase) inBase.set(workload, rendered);
  }
  const finishedBase = base && finished(base, ofBase, inBase, lackingDownloads);
  const finishedHead = finished(head, ofHead, inHead, lackingDownloads);
  const onBase = finishedBase?.releases ?? [];
  const edited = await readFilesAt(
    head.checkout,
    editedPaths.filter((path) => /\.ya?ml$/.test(path)),
  );
  const compared = withBaseOutcomes(finishedHead.releases, onBase, edited);
  const releases = await withBumps(compared, onBase, programs.helm);
  return { head: Object.freeze({ ...finishedHead, releases, groupSigns }), base: finishedBase };
}

function soFar(model: Model, results: ReadonlyMap<Workload, RenderedWorkload>): RenderedSide {
  const outputs = new Map(
    [...results].flatMap(([{ sources }, { output }]) => sources.map((source) => [source, output])),
  );
  return { model, outputOf: (source) => outputs.get(source) ?? model.outputOf(source) };
}

function finished(
  model: Model,
  all: readonly Workload[],
  results: ReadonlyMap<Workload, RenderedWorkload>,
  lackingDownloads: ReadonlySet<Source>,
): Model {
  const bySource = new Map(all.flatMap((workload) => workload.sources.map((source) => [source, workload] as const)));
  const rendered = [...results.values()];
  const releases = [...model.releases, ...rendered.flatMap((one) => one.releases)];
  return Object.freeze({
    ...model,
    releases,
    builds: new Map([...model.builds, ...rendered.flatMap(({ builds }) => [...(builds ?? [])])]),
    outputOf(source: Source) {
      const workload = bySource.get(source);
      return workload ? results.get(workload)?.output : model.outputOf(source);
    },
    isUnchanged(source: Source) {
      const workload = bySource.get(source);
      return lackingDownloads.has(source) || (workload !== undefined && !results.has(workload));
    },
  });
}

async function workloadsOf(model: Model): Promise<Workload[]> {
  return (await Promise.all([chartWorkloads(model), inflatingWorkloads(model), jsonnetWorkloads(model)])).flat();
}
