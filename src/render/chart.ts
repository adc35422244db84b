// A chart, rendered by the real helm as far as that is possible.

import type { Fault } from '../common/fault.ts';
import { mayQuote, startOfPath, type TreeFile } from '../common/file.ts';
import type { Gap } from '../common/gap.ts';
import { isUnverified, type Unverified, type UnverifiedReason } from '../common/unverified.ts';
import { type Attempt, attemptRender } from '../helm/attempt.ts';
import { onPlainCluster } from '../helm/capabilities.ts';
import { faultsOfAttempt, faultWithAnyValues } from '../helm/faults.ts';
import type { ChartFiles, Helm } from '../helm/run.ts';
import { filesWithOutsideSchemas } from '../helm/schema.ts';
import { helmTemplate, readChart } from '../helm/template.ts';
import { objectsIn } from '../kube/object.ts';
import type { Node } from '../yaml/node.ts';
import { readYaml } from '../yaml/read.ts';
import { declaringTemplates, templatedDeclarations } from './declaring-templates.ts';
import { GUESSED, readPrinted, withoutDefaultNamespace } from './helm-output.ts';
import type { ChartInput } from './input.ts';
import { renderKnownChart, renderKnownDependencies } from './known-chart-output.ts';
import { appGap, isAppGap, joinOutputs, type RenderOutput } from './output.ts';
import { withSecondRun } from './random-values.ts';
import { isUnusable, releaseWith, valuesOf } from './releases.ts';

const FAILS: UnverifiedReason = { reason: 'helm-values', message: 'the chart does not render' };

function whyClusterMatters({ failureElsewhere }: Attempt, files: ChartFiles): UnverifiedReason {
  const isQuotable = [...files.values()].every(({ origin }) => mayQuote(origin));
  const outcome = failureElsewhere
    ? `the chart fails on a cluster with the APIs that it asks about${isQuotable ? ` (${failureElsewhere})` : ''}`
    : 'what the chart prints depends on what the cluster offers';
  return { reason: 'cluster', message: `${outcome}, which helm.apiVersions and helm.kubeVersion can state` };
}

export async function renderChart(input: ChartInput, helm: Helm): Promise<RenderOutput> {
  const { chart, release } = input;
  const values = chart.metadata && valuesOf(chart.values, release, chart.metadata);
  const own = await renderTemplates(input, values, helm);
  if (own.isPrinted) return own;
  // The gap that says why helm printed nothing covers the known charts too.
  if (input.fallback) {
    const { objects, gaps } = renderKnownChart(input.fallback);
    return { ...own, objects, gaps: [...own.gaps.filter((gap) => !isAppGap(gap)), ...gaps.filter(isAppGap)] };
  }
  const known = joinOutputs(renderKnownDependencies(input, values));
  return { ...own, objects: [...known.objects, ...own.objects] };
}

async function renderTemplates(input: ChartInput, values: Node | undefined, helm: Helm): Promise<RenderOutput> {
  const { chart, release: stated } = input;
  const files = await readChart(chart);
  if (isUnverified(stated)) return { ...(await withoutHelm(input, stated)), faults: await parseFaults(input, helm) };
  if (isUnverified(files)) return withoutHelm(input, files);
  if (chart.files.some(isUnusable)) return withoutHelm(input, FAILS, 'fault');

  const run = { helm, chart, files, stated };
  const attempt = await attemptRender(run);
  if ('why' in attempt) return withoutHelm(input, attempt.why);
  const faults = await faultsOfAttempt(run, attempt);
  const unchecked = stated.skipsSchema ? [] : filesWithOutsideSchemas(files).map(outsideSchema);
  if (!attempt.templates) return { ...(await withoutHelm(input, FAILS, 'fault')), faults, unchecked };

  const templates = await withSecondRun(helm, files, attempt.release, attempt.templates);
  const printed = readPrinted(files, templates, values, input);
  const { gaps, printingFiles } = printed;
  const isNamespaceGuessed = stated.isNamespaceUnknown || (input.areValuesGuessed && stated.namespace === '');
  const objects = isNamespaceGuessed ? printed.objects.map(withoutDefaultNamespace) : printed.objects;
  // With its defaults alone, a template that prints no app may be waiting for values.
  const hasOnlyDefaults = input.areValuesGuessed && stated.layers.length === 0;
  const idle = hasOnlyDefaults ? (await declaringTemplates(chart)).filter(({ file }) => !printingFiles.has(file)) : [];
  const ofCluster = attempt.dependsOnCluster ? [{ why: whyClusterMatters(attempt, files) }] : [];
  return {
    objects,
    isPrinted: true,
    gaps: [...gaps, ...ofCluster, ...idle.map(({ at }) => appGap(at, GUESSED))],
    faults: [...faults, ...printed.faults],
    unchecked,
  };
}

/** A template that does not parse fails with any values, so the chart's own will do to find it. */
async function parseFaults({ chart, release }: ChartInput, helm: Helm): Promise<Fault[]> {
  const [files, stated] = [await readChart(chart), releaseWith(chart, [])];
  const isPutOff = isUnverified(release) && (release.reason === 'limit' || release.skipped);
  if (isPutOff || isUnverified(files) || isUnverified(stated) || chart.files.some(isUnusable)) return [];
  const printed = await helmTemplate(helm, files, { ...onPlainCluster(chart, stated), skipsSchema: true });
  const fault = 'failure' in printed ? faultWithAnyValues(printed.failure, chart, files) : undefined;
  return fault ? [fault] : [];
}

const outsideSchema = (file: TreeFile): Unverified => ({
  at: startOfPath(file.path, file.origin),
  why: {
    reason: 'remote-file',
    message: 'the values were not checked in full, since a schema refers to another file or a URL',
  },
});

/** The Argo CD objects that Helm would pass on as they are written. All else is missing. */
async function withoutHelm(
  { chart, release }: ChartInput,
  whyNoApps: UnverifiedReason,
  why: Gap['why'] = whyNoApps,
): Promise<RenderOutput> {
  const plain = (await declaringTemplates(chart)).filter(({ isPlain }) => isPlain);
  const templated = await templatedDeclarations(chart, release);
  return {
    objects: plain.flatMap(({ file }) => readYaml(file).documents.flatMap(objectsIn)),
    gaps: [{ why }, ...templated.map((at) => appGap(at, whyNoApps))],
    faults: [],
  };
}
