// A chart in git, rendered by the real helm as far as that is possible.

import type { Fault } from '../common/fault.ts';
import { startOfPath } from '../common/file.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import type { Helm } from '../helm/run.ts';
import { helmTemplate } from '../helm/template.ts';
import { objectsIn } from '../kube/object.ts';
import { joinPath } from '../tree/paths.ts';
import type { Node } from '../yaml/node.ts';
import { readYaml } from '../yaml/read.ts';
import { declaringTemplates, templatedDeclarations } from './declaring-templates.ts';
import { GUESSED, readPrinted } from './helm-output.ts';
import type { ChartInput } from './input.ts';
import { renderKnownDependencies } from './known-chart-output.ts';
import { appGap, joinOutputs, type RenderOutput } from './output.ts';
import { valuesOf } from './releases.ts';

/** Any cluster that runs Argo CD has its CRDs. */
const ARGO_API_VERSIONS = ['', '/Application', '/ApplicationSet', '/AppProject'].map(
  (kind) => `--api-versions=argoproj.io/v1alpha1${kind}`,
);

const NOT_RUN: UnverifiedReason = { reason: 'helm-missing', message: 'helm was not run' };
const FAILS: UnverifiedReason = { reason: 'helm-values', message: 'the chart does not render' };

export async function renderChart(input: ChartInput, helm: Helm): Promise<RenderOutput> {
  const { chart, release } = input;
  const values = chart.metadata && valuesOf(chart.values, release, chart.metadata);
  return joinOutputs([...renderKnownDependencies(input, values), await renderTemplates(input, values, helm)]);
}

async function renderTemplates(input: ChartInput, values: Node | undefined, helm: Helm): Promise<RenderOutput> {
  const { chart, release, areValuesGuessed, runsHelm } = input;
  if (isUnverified(release)) return withoutHelm(input, release);
  if (!runsHelm) return withoutHelm(input, NOT_RUN);

  const capabilities = [...ARGO_API_VERSIONS, ...(release.capabilities ?? [])];
  const result = await helmTemplate(helm, chart, { ...release, capabilities });
  if ('why' in result) return withoutHelm(input, result.why);
  if ('failure' in result) return afterFailure(input, result.failure);

  const { objects, gaps, printingFiles } = readPrinted(result, values, areValuesGuessed);
  // With its defaults alone, a template that prints no app may be waiting for values.
  const hasOnlyDefaults = areValuesGuessed && release.files.length === 0 && !release.inline;
  const idle = hasOnlyDefaults ? (await declaringTemplates(chart)).filter(({ file }) => !printingFiles.has(file)) : [];
  return { objects, gaps: [...gaps, ...idle.map(({ at }) => appGap(at, GUESSED))], faults: [] };
}

async function afterFailure(input: ChartInput, failure: string): Promise<RenderOutput> {
  const { chart, areValuesGuessed } = input;
  // Other values may well work, so this is no fault.
  if (areValuesGuessed)
    return withoutHelm(input, { ...GUESSED, message: `the chart does not render with its own values: ${failure}` });
  const fault: Fault = {
    kind: 'template',
    at: chart.metadata ?? startOfPath(joinPath(chart.path, 'Chart.yaml'), chart.tree.origin),
    message: failure,
    help: "Run `helm template` with the app's values to see more. Argo CD would report: failed to execute helm template command",
  };
  return { ...(await withoutHelm(input, FAILS)), faults: [fault] };
}

/** The Argo CD objects that Helm would pass on as they are written. All else is missing. */
async function withoutHelm({ chart, release }: ChartInput, why: UnverifiedReason): Promise<RenderOutput> {
  const plain = (await declaringTemplates(chart)).filter(({ isPlain }) => isPlain);
  const templated = await templatedDeclarations(chart, release);
  return {
    objects: plain.flatMap(({ file }) => readYaml(file).documents.flatMap(objectsIn)),
    gaps: [{ why }, ...templated.map((at) => appGap(at, why))],
    faults: [],
  };
}
