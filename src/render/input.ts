// What can be rendered. An input holds all that decides its output, so equal inputs are rendered once.

import type { DirectoryContents } from '../argocd/source/directory.ts';
import type { TreeFile } from '../common/file.ts';
import type { UnverifiedReason } from '../common/unverified.ts';
import type { Chart } from '../helm/chart.ts';
import type { Release } from '../helm/values.ts';
import type { Kustomization } from '../kustomize/kustomization.ts';
import type { Node } from '../yaml/node.ts';
import type { JsonnetInput } from './jsonnet-input.ts';

/** A file by itself, as `kubectl apply -f` reads it. */
export interface FileInput {
  readonly kind: 'file';
  readonly file: TreeFile;
}

/** The files that a directory app selects. */
export interface DirectoryInput {
  readonly kind: 'directory';
  readonly contents: DirectoryContents;
  /** Undefined if it selects none, or if that is left for later. */
  readonly jsonnet: JsonnetInput | undefined;
}

export interface BuildInput {
  readonly kind: 'build';
  readonly kustomization: Kustomization;
  /** An Application's own `kustomize` settings. */
  readonly appOverlay: Kustomization | undefined;
}

/** A chart that is kept in git, or was downloaded. */
export interface ChartInput {
  readonly kind: 'chart';
  readonly chart: Chart;
  /** Its name and values, or why they are not known. */
  readonly release: Release | UnverifiedReason;
  /** No app is sure to give it these values, so only what is written out literally can be blamed. */
  readonly areValuesGuessed: boolean;
  /** For a known chart: what stands in if helm cannot render it. */
  readonly fallback?: KnownChartInput | undefined;
}

/** A chart from a registry that is understood from its values alone. See known-charts.ts. */
export interface KnownChartInput {
  readonly kind: 'known-chart';
  /** Where it is named. */
  readonly name: Node;
  readonly version: Node | undefined;
  readonly release: Release | UnverifiedReason;
  readonly areValuesGuessed: boolean;
}

export type RenderInput = FileInput | DirectoryInput | BuildInput | ChartInput | KnownChartInput | JsonnetInput;
