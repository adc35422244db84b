// The loader's loop: render, find the apps in the output, render their sources, and so on until nothing is new.

import type { Source } from '../argocd/application.ts';
import { mapAll } from '../common/async.ts';
import { groupBy, isPresent } from '../common/collections.ts';
import { haveSameStart, isSameOrigin } from '../common/file.ts';
import { cached, memoize } from '../common/memo.ts';
import type { StatedChart } from '../config/config.ts';
import type { ChartInput, RenderInput } from '../render/input.ts';
import type { RenderOutput } from '../render/output.ts';
import { type RenderTools, render } from '../render/render.ts';
import type { Tree } from '../tree/tree.ts';
import { textOfFile } from '../yaml/read.ts';
import { concernsArgo } from './argo-objects.ts';
import { type AppTools, findApps } from './find-apps.ts';
import { inputOfSource, isFolderIn, standaloneInputs } from './inputs.ts';
import type { Inventory } from './inventory.ts';
import { type Ancestry, type AppGraph, type Producer, type ProducerInput, sourcesOfProducer } from './producer.ts';
import { RenderCache, releaseKey } from './render-cache.ts';
import { withoutSuperseded } from './superseded.ts';
import { type UnloadedChart, unloadedCharts } from './unloaded-charts.ts';

export interface FollowTools extends AppTools, RenderTools {
  readonly checkout: Tree;
  readonly statedCharts: readonly StatedChart[];
}

/** An output that is waiting to be searched for apps. */
interface Rendered {
  readonly input: ProducerInput;
  readonly output: RenderOutput;
  readonly ancestry: Ancestry;
}

export interface FollowedApps {
  readonly graph: AppGraph;
  /** Those of the side's own tree, the first of the inventories. */
  readonly unloadedCharts: readonly UnloadedChart[];
}

export async function followApps(inventories: readonly Inventory[], tools: FollowTools): Promise<FollowedApps> {
  const search = new AppSearch(tools);
  const filesAndBuilds = await search.startFrom(
    inventories.map((inventory) => [inventory.tree, standaloneInputs(inventory)]),
  );

  // Only now is it known which charts no app loads.
  const searched = new Set(
    search.graph().producers.flatMap(({ input }) => (input.kind === 'chart' ? input.chart : [])),
  );
  const unloaded = await Promise.all(
    inventories.map((inventory) =>
      unloadedCharts({ inventory, stated: tools.statedCharts, locator: tools.locator.charts }, searched),
    ),
  );
  const declaring = (charts: readonly UnloadedChart[] = []): ChartInput[] =>
    charts.filter((chart) => chart.mayYieldArgoObjects).flatMap(({ inputs }) => inputs);
  const charts = await search.startFrom(inventories.map(({ tree }, index) => [tree, declaring(unloaded[index])]));

  const graph = search.graph();
  const producers = withoutSuperseded(graph, new Set([...filesAndBuilds, ...charts]));
  // The apps of those charts load charts in their turn.
  const loaded = new Set(producers.flatMap(sourcesOfProducer).map(({ contents }) => contents.chart));
  const tried = new Set(producers.map(({ input }) => input));
  const isUnloaded = ({ chart, inputs }: UnloadedChart): boolean =>
    !loaded.has(chart) || inputs.some((input) => tried.has(input));
  return { graph: { ...graph, producers }, unloadedCharts: unloaded[0]?.filter(isUnloaded) ?? [] };
}

/** A tree, and the inputs in it that stand by themselves. */
type Start = readonly [home: Tree, inputs: readonly ProducerInput[]];

class AppSearch {
  private readonly cache: RenderCache;
  /** By their output, which is one object for all equal inputs. */
  private readonly producers = new Map<RenderOutput, Producer>();
  private readonly outputs = new Map<Source, RenderOutput>();
  private readonly parts = new Map<RenderOutput, Promise<readonly Rendered[]>>();
  private readonly children = new Map<Source, readonly Rendered[]>();

  constructor(private readonly tools: FollowTools) {
    this.cache = new RenderCache(tools);
  }

  graph(): AppGraph {
    const producersOf = memoize((parts: readonly Rendered[]) => this.producersOf(parts));
    return {
      producers: [...this.producers.values()],
      childrenOf: (source) => producersOf(this.children.get(source) ?? []),
      outputOf: (source) => this.outputs.get(source),
    };
  }

  /** Follows the apps one generation at a time, so that the result does not depend on which render ends first. */
  async startFrom(starts: readonly Start[]): Promise<Producer[]> {
    const standalone = starts.flatMap(([home, inputs]) => inputs.map((input) => ({ input, home })));
    const first = await mapAll(standalone, ({ input, home }) => this.renderStandalone(input, home));
    let generation = first;
    while (generation.length > 0) {
      const parents = await this.findNewApps(generation);
      generation = await this.renderSources(parents);
    }
    return this.producersOf(first);
  }

  private async renderStandalone(input: ProducerInput, home: Tree): Promise<Rendered> {
    // A file by itself may be a fragment, so it must not share its producer with the same file in a directory app.
    const output = await (input.kind === 'file' ? render(input, this.tools) : this.cache.outputOf(input, 0));
    return { input, output, ancestry: { home, parent: undefined, depth: 0, referencedFrom: undefined } };
  }

  /** Of several ways to one output, the first is kept. That also ends a cycle of apps. */
  private async findNewApps(generation: readonly Rendered[]): Promise<Producer[]> {
    const unsearched = new Map<RenderOutput, Rendered>();
    for (const rendered of generation) {
      if (!this.producers.has(rendered.output)) cached(unsearched, rendered.output, () => rendered);
    }
    const found = await mapAll(unsearched.values(), ({ input, output, ancestry }) =>
      findApps(input, output, ancestry, this.tools),
    );
    for (const producer of found) this.producers.set(producer.output, producer);
    return found;
  }

  /** Renders every source of these producers' apps, and returns the outputs to search next. */
  private async renderSources(parents: readonly Producer[]): Promise<Rendered[]> {
    const sources = parents.flatMap((parent) =>
      sourcesOfProducer(parent).map((source) => ({
        source,
        ancestry: ancestryOf(source, parent, this.tools.checkout),
      })),
    );
    // A fault in another tree is shown on the first source that leads to it, and an app's main source is the better line.
    const positionInApp = (source: Source): number => source.app.sources.indexOf(source);
    sources.sort((a, b) => positionInApp(a.source) - positionInApp(b.source));

    const inputs = await Promise.all(sources.map(({ source, ancestry }) => inputOfSource(source, ancestry.home)));
    const children = sources.map(({ source, ancestry }, index) => {
      const input = inputs[index];
      return input ? this.renderSource(source, unlessRepeated(input, ancestry), ancestry) : [];
    });
    return (await Promise.all(children)).flat();
  }

  private async renderSource(source: Source, input: RenderInput, ancestry: Ancestry): Promise<readonly Rendered[]> {
    const output = await this.cache.outputOf(input, ancestry.depth);
    this.outputs.set(source, output);
    // Child apps are followed only within the same tree. inputOfSource has already decided that for a chart.
    const isFollowed = input.kind === 'chart' || input.kind === 'known-chart' || isFolderIn(ancestry.home, source);
    if (!isFollowed) return [];

    // Thousands of apps may load one folder, so only the first of them looks through it.
    const isFirst = !this.parts.has(output);
    const parts = await cached(this.parts, output, () => this.partsOf(input, output, ancestry));
    this.children.set(source, parts);
    return isFirst ? parts : [];
  }

  /** What becomes a producer: the output itself, or each file of a directory that holds something of Argo CD's. */
  private async partsOf(input: RenderInput, output: RenderOutput, ancestry: Ancestry): Promise<Rendered[]> {
    if (input.kind !== 'directory') return [{ input, output, ancestry }];
    const byFile = groupBy(output.objects, ({ at }) => at.file);
    const files = input.contents.files.filter(({ file }) => byFile.get(textOfFile(file))?.some(concernsArgo));
    const inputs = files.map(({ file }): ProducerInput => ({ kind: 'file', file }));
    if (input.jsonnet) inputs.push(input.jsonnet);
    return Promise.all(
      inputs.map(async (one) => ({ input: one, output: await this.cache.outputOf(one, ancestry.depth), ancestry })),
    );
  }

  private producersOf(rendered: readonly Rendered[]): Producer[] {
    return rendered.map(({ output }) => this.producers.get(output)).filter(isPresent);
  }
}

function ancestryOf(source: Source, parent: Producer, checkout: Tree): Ancestry {
  const writtenInHome = [source.path, source.repoURL].find(
    (node) => node && isSameOrigin(node.file.origin, parent.home.origin),
  );
  return {
    // An app on the default branch may load the apps of the environment branch that is under review.
    home: isFolderIn(checkout, source) ? checkout : parent.home,
    parent,
    depth: parent.depth + 1,
    referencedFrom: writtenInHome ?? parent.referencedFrom,
  };
}

/**
 * Each source of a known chart is an input of its own, as each may be another install. A root app whose values declare
 * that same app would then never end, so an input that repeats one of its ancestors becomes that ancestor's.
 */
function unlessRepeated(input: RenderInput, { parent }: Ancestry): RenderInput {
  if (input.kind !== 'known-chart') return input;
  for (let ancestor = parent; ancestor; ancestor = ancestor.parent) {
    const earlier = ancestor.input;
    if (earlier.kind !== 'known-chart' || !haveSameStart(earlier.name, input.name)) continue;
    if (releaseKey(earlier.release) === releaseKey(input.release)) return earlier;
  }
  return input;
}
