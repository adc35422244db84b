// Renders each distinct input once.

import type { DirectoryContents } from '../argocd/source/directory.ts';
import type { TreeFile } from '../common/file.ts';
import { LIMITS } from '../common/limits.ts';
import { cached } from '../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import { isFile, type Release } from '../helm/values.ts';
import type { Kustomization } from '../kustomize/kustomization.ts';
import type { KnownChartInput, RenderInput } from '../render/input.ts';
import { jsonnetKey, withinAppDepth } from '../render/jsonnet-input.ts';
import type { RenderOutput } from '../render/output.ts';
import { type RenderTools, render } from '../render/render.ts';
import { toData } from '../yaml/edit.ts';

const BEYOND_LIMIT: UnverifiedReason = {
  reason: 'limit',
  message: `charts are nested more than ${LIMITS.appDepth} deep, or rendered more than ${LIMITS.helmRenders} times`,
};

/** What an input is made from. One file, kustomization or chart may be rendered in several ways. */
export type InputSubject = TreeFile | DirectoryContents | Kustomization | Chart | KnownChartInput;

export function subjectOfInput(input: RenderInput): InputSubject {
  switch (input.kind) {
    case 'file':
      return input.file;
    case 'directory':
      return input.contents;
    case 'jsonnet':
      return input.files[0];
    case 'build':
      return input.kustomization;
    case 'chart':
      return input.chart;
    case 'known-chart':
      return input;
  }
}

/** What tells apart the inputs of one subject. */
function variantOf(input: RenderInput): Kustomization | string | undefined {
  if (input.kind === 'build') return input.appOverlay;
  if (input.kind === 'jsonnet') return jsonnetKey(input);
  if (input.kind === 'directory') return input.jsonnet && jsonnetKey(input.jsonnet);
  return input.kind === 'chart' ? `${input.areValuesGuessed} ${releaseKey(input.release)}` : undefined;
}

/** Files count by where they are, not by their content, so that a fault lands in the right one. */
export function releaseKey(release: Release | UnverifiedReason): string {
  if (isUnverified(release)) return release.message;
  const layers = release.layers.map((layer) => (isFile(layer) ? [layer.path, layer.origin.commit] : toData(layer)));
  const parameters = release.parameters.map(({ name, value, flag }) => [name, value.text, flag]);
  return JSON.stringify({ ...release, layers, parameters });
}

export class RenderCache {
  private readonly outputs = new Map<InputSubject, Map<Kustomization | string | undefined, Promise<RenderOutput>>>();
  private chartCount = 0;

  constructor(private readonly tools: RenderTools) {}

  /** Equal inputs get the very same output. `depth` is the number of apps that led to the input. */
  outputOf(input: RenderInput, depth: number): Promise<RenderOutput> {
    const variants = cached(this.outputs, subjectOfInput(input), () => new Map());
    return cached(variants, variantOf(input), () => render(this.withinLimits(input, depth), this.tools));
  }

  /** A chart can declare an app that loads it again with other values, without end. */
  private withinLimits(input: RenderInput, depth: number): RenderInput {
    if (input.kind === 'jsonnet') return withinAppDepth(input, depth);
    if (input.kind === 'directory' && input.jsonnet) return { ...input, jsonnet: withinAppDepth(input.jsonnet, depth) };
    if (input.kind !== 'chart') return input;
    if (depth <= LIMITS.appDepth && ++this.chartCount <= LIMITS.helmRenders) return input;
    return { ...input, release: BEYOND_LIMIT };
  }
}
