// A chart in git, rendered by the real helm as far as that is possible.

import { startOfPath, type TreeFile } from '../common/file.ts';
import type { Gap } from '../common/gap.ts';
import { isUnverified, type Unverified, type UnverifiedReason } from '../common/unverified.ts';
import { attemptRender } from '../helm/attempt.ts';
import { faultsOfAttempt } from '../helm/faults.ts';
import type { Helm } from '../helm/run.ts';
import { filesWithOutsideSchemas } from '../helm/schema.ts';
import { readChart } from '../helm/template.ts';
import { objectsIn } from '../kube/object.ts';
import type { Node } from '../yaml/node.ts';
import { readYaml } from '../yaml/read.ts';
import { declaringTemplates, templatedDeclarations } from './declaring-templates.ts';
import { GUESSED, readPrinted } from './helm-output.ts';
import type { ChartInput } from './input.ts';
import { renderKnownDependencies } from './known-chart-output.ts';
import { appGap, joinOutputs, type RenderOutput } from './output.ts';
import { withSecondRun } from './random-values.ts';
import { isUnusable, valuesOf } from './releases.ts';

const FAILS: UnverifiedReason = { reason: 'helm-values', message: 'the chart does not render' };

const DEPENDS_ON_CLUSTER: UnverifiedReason = {
  reason: 'cluster',
  message:
    'what the chart prints depends on what the cluster offers, which helm.apiVersions and helm.kubeVersion can state',
};

export async function renderChart(input: ChartInput, helm: Helm): Promise<RenderOutput> {
  const { chart, release } = input;
  const values = chart.metadata && valuesOf(chart.values, release, chart.metadata);
  const known = joinOutputs(renderKnownDependencies(input, values));
  const own = await renderTemplates(input, values, helm);
  const objects = [...known.objects, ...own.objects];
  // Once helm has run, it has printed the known charts too, and nothing of them is missing.
  if (own.printed) return { ...own, objects };
  return { ...own, objects, gaps: [...known.gaps, ...own.gaps] };
}

async function renderTemplates(input: ChartInput, values: Node | undefined, helm: Helm): Promise<RenderOutput> {
  const { chart, release: stated } = input;
  if (isUnverified(stated)) return withoutHelm(input, stated);
  const files = await readChart(chart);
  if (isUnverified(files)) return withoutHelm(input, files);
  if (chart.files.some(isUnusable)) return withoutHelm(input, FAILS, 'fault');

  const run = { helm, chart, files, stated };
  const attempt = await attemptRender(run);
  if ('why' in attempt) return withoutHelm(input, attempt.why);
  const faults = await faultsOfAttempt(run, attempt);
  const unchecked = stated.skipsSchema ? [] : filesWithOutsideSchemas(files).map(outsideSchema);
  if (!attempt.templates) return { ...(await withoutHelm(input, FAILS, 'fault')), faults, unchecked };

  const templates = await withSecondRun(helm, files, attempt.release, attempt.templates);
  const { objects, ofKnownCharts, gaps, printingFiles } = readPrinted(files, templates, values, input.areValuesGuessed);
  // With its defaults alone, a template that prints no app may be waiting for values.
  const hasOnlyDefaults = input.areValuesGuessed && stated.layers.length === 0;
  const idle = hasOnlyDefaults ? (await declaringTemplates(chart)).filter(({ file }) => !printingFiles.has(file)) : [];
  const ofCluster = attempt.dependsOnCluster ? [{ why: DEPENDS_ON_CLUSTER }] : [];
  return {
    objects,
    printed: [...ofKnownCharts, ...objects],
    gaps: [...gaps, ...ofCluster, ...idle.map(({ at }) => appGap(at, GUESSED))],
    faults,
    unchecked,
  };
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
