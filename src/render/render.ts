// The one way from files, a kustomization or a chart to Kubernetes objects.

import type { Helm } from '../helm/run.ts';
import type { Jsonnet } from '../jsonnet/run.ts';
import type { KustomizeBuilder } from '../kustomize/build.ts';
import { renderBuild } from './build.ts';
import { renderChart } from './chart.ts';
import { renderDirectory, renderFile } from './files.ts';
import type { RenderInput } from './input.ts';
import { renderJsonnet } from './jsonnet.ts';
import { renderKnownChart } from './known-chart-output.ts';
import type { RenderOutput } from './output.ts';

/** They last for the whole run, so that a chart is run once for both sides of a change. */
export interface Programs {
  readonly helm: Helm;
  readonly jsonnet: Jsonnet;
}

export interface RenderTools extends Programs {
  /** It outlives one input, so that a shared base is built once. */
  readonly builder: KustomizeBuilder;
}

export async function render(input: RenderInput, { builder, helm, jsonnet }: RenderTools): Promise<RenderOutput> {
  switch (input.kind) {
    case 'file':
      return renderFile(input);
    case 'directory':
      return renderDirectory(input, jsonnet);
    case 'jsonnet':
      return renderJsonnet(input, jsonnet);
    case 'build':
      return renderBuild(input, builder);
    case 'chart':
      return renderChart(input, helm);
    case 'known-chart':
      return renderKnownChart(input);
  }
}
