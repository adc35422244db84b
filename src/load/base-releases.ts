// Whether a release rendered on the base, which makes its failure certain even where its values are a guess.

import type { TreeFile } from '../common/file.ts';
import { isUnverified } from '../common/unverified.ts';
import { nameOfChart } from '../helm/chart.ts';
import { filesOfRelease, isFile } from '../helm/values.ts';
import type { ChartInput } from '../render/input.ts';
import { toData, walk } from '../yaml/edit.ts';
import { get, getFields } from '../yaml/node.ts';
import { lineText, positionOf } from '../yaml/position.ts';
import { firstNode } from '../yaml/read.ts';
import type { ChartRelease } from './model.ts';

/** Gives each release its `rendersOnBase`. `edited` are the YAML files that the change adds or edits. */
export function withBaseOutcomes(
  head: readonly ChartRelease[],
  base: readonly ChartRelease[],
  edited: readonly TreeFile[],
): ChartRelease[] {
  const working = base.filter(({ output }) => output.isPrinted && output.faults.length === 0);
  const rendered = new Set(working.map(({ input }) => identityOf(input)));
  return head.map((release) => ({
    ...release,
    rendersOnBase: rendered.has(identityOf(release.input)) && !mayBeSuppliedBy(edited, release),
  }));
}

const ownFilesOf = ({ release }: ChartInput): TreeFile[] => (isUnverified(release) ? [] : filesOfRelease(release));

/** Survives edits to the chart and its values files. Different inline values make it a different release. */
function identityOf({ chart, release }: ChartInput): string {
  if (isUnverified(release)) return '';
  const layers = release.layers.map((layer) => (isFile(layer) ? layer.path : toData(layer)));
  const parameters = release.parameters.map(({ name, value }) => [name, value.text]);
  return JSON.stringify([nameOfChart(chart), release.name, layers, parameters]);
}

/** A change that starts to require a value also sets it, perhaps in a file that the guess leaves out. */
function mayBeSuppliedBy(edited: readonly TreeFile[], { input, output }: ChartRelease): boolean {
  if (!input.areValuesGuessed || output.faults.length === 0) return false;
  const faultText = output.faults
    .map(({ at, message }) => `${lineText(at.file, positionOf(at).line)} ${message}`)
    .join();
  const named = [...faultText.matchAll(/\.Values\.([\w.]+)|missing propert\w+ '(\w+)|(\w+) is required/g)];
  const keys = named.flatMap((match) => match.slice(1).flatMap((path) => path?.split('.') ?? []));
  const own = [...input.chart.files, ...ownFilesOf(input)];
  const others = edited.filter((file) => !own.includes(file)).map(firstNode);
  return others.some(
    (values) => !get(values, 'kind') && [...walk(values)].some((node) => keys.some((key) => getFields(node).has(key))),
  );
}
