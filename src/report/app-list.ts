// The apps one by one, for --list-apps, --render and --render-dir.

import type { App, Source } from '../argocd/application.ts';
import { compareText } from '../common/collections.ts';
import type { Span } from '../common/file.ts';
import { isUnverified } from '../common/unverified.ts';
import { nameOfChart } from '../helm/chart.ts';
import { filesOfRelease } from '../helm/values.ts';
import { knownOutputOf } from '../load/known-output.ts';
import type { Model } from '../load/model.ts';
import type { Producer, ProducerInput } from '../load/producer.ts';
import { baseName } from '../tree/paths.ts';
import { getRaw, toData, unknownIn } from '../yaml/edit.ts';
import { get, type Node } from '../yaml/node.ts';
import { positionOf } from '../yaml/position.ts';
import { type SourceValues, shownValue } from './coverage.ts';
import { placementsOf } from './placement.ts';
import { byPosition } from './present.ts';

export interface ListedApp {
  readonly name: string;
  /** Its name as a file's, with `_2`, `_3` and so on for more apps of one name. No app's own name holds a `_`. */
  readonly id: string;
  readonly file: string;
  readonly line: number;
  /** What makes it: a file, a kustomization, a chart or an ApplicationSet. */
  readonly madeBy: string;
  readonly destination: { readonly server: string; readonly name: string; readonly namespace: string };
  readonly sources: readonly SourceValues[];
  /** The objects of all its sources that are known in every part, as plain data. */
  objects(): unknown[];
}

const fileNameOf = (label: string): string => label.replace(/[^\w.-]|^\./g, '-').slice(0, 240);

/** Whether a name that the user typed may mean this app. */
export const isCalled = ({ label }: App, name: string): boolean =>
  [label, fileNameOf(label)].includes(name.replace(/_\d+$/, ''));

export function listApps(
  model: Model,
  describe: (source: Source) => SourceValues,
  isShown: (at: Span) => boolean,
): ListedApp[] {
  const concerned = new Set(model.apps);
  const listed = model.producers.flatMap((producer) =>
    producer.apps
      .filter((app) => concerned.has(app))
      .flatMap((app) => {
        const [placed] = placementsOf({ at: app.at, apps: [app] }, model);
        if (!placed || !isShown(placed.at)) return [];
        const { file, line } = positionOf(placed.at);
        const part = (key: string): string => shownValue(get(app.spec, 'destination', key), app, model);
        return {
          name: app.label,
          file,
          line,
          madeBy: describeMaker(app, producer),
          destination: { server: part('server'), name: part('name'), namespace: part('namespace') },
          sources: app.sources.map(describe),
          objects: () => app.sources.flatMap((source) => objectsOf(source, model)),
        };
      }),
  );
  const sorted = listed.toSorted(
    (a, b) => compareText(a.name, b.name) || byPosition(a, b) || compareText(a.madeBy, b.madeBy),
  );
  const counts = new Map<string, number>();
  return sorted.map((app) => {
    const base = fileNameOf(app.name);
    // Some file systems do not tell capitals from small letters.
    const count = (counts.get(base.toLowerCase()) ?? 0) + 1;
    counts.set(base.toLowerCase(), count);
    return { ...app, id: count === 1 ? base : `${base}_${count}` };
  });
}

function describeMaker({ set }: App, { input }: Producer): string {
  const maker = describeInput(input);
  return set ? `ApplicationSet ${getRaw(set.name)} of ${maker}` : maker;
}

function describeInput(input: ProducerInput): string {
  switch (input.kind) {
    case 'file':
      return `file ${input.file.path}`;
    case 'build':
      return `kustomization ${input.kustomization.directory || '.'}`;
    case 'jsonnet':
      return `Jsonnet ${input.files.map(({ path }) => path).join(', ')}`;
    case 'known-chart':
      return `chart ${getRaw(input.name)}`;
    case 'chart': {
      const files = isUnverified(input.release) ? [] : filesOfRelease(input.release).map(({ path }) => baseName(path));
      const values = files.length > 0 ? ` with ${files.join(', ')}` : '';
      return `chart ${nameOfChart(input.chart)}${values}${input.areValuesGuessed ? ' (guessed)' : ''}`;
    }
  }
}

function objectsOf(source: Source, model: Model): unknown[] {
  const output = source.revision.kind === 'registry' ? undefined : knownOutputOf(source, model);
  // A chart's apps are partial when its values are guessed, but are whole as helm printed them.
  const objects = output?.objects.filter(({ isPartial }) => output.isPrinted || !isPartial) ?? [];
  return objects
    .map(({ body }) => body())
    .filter((body) => body && !unknownIn(body))
    .map(toExactData);
}

/** As `toData`, but a 64-bit integer keeps all its digits. */
function toExactData(node: Node | undefined): unknown {
  if (node?.kind === 'map')
    return Object.fromEntries([...node.fields].map(([key, value]) => [key, toExactData(value)]));
  if (node?.kind === 'list') return node.items.map(toExactData);
  const isLong = node?.kind === 'scalar' && typeof node.value === 'number' && /^-?[1-9]\d{15,18}$/.test(node.text);
  return isLong ? BigInt(node.text) : toData(node);
}
