// Every file, outermost kustomization and unloaded chart is first tried by itself. Once an app turns out to load it,
// with that app's patches or values, the attempt by itself is superseded, and so are the apps that only it yields.

import { unique } from '../common/collections.ts';
import { isUnverified } from '../common/unverified.ts';
import { filesOfRelease } from '../helm/values.ts';
import { dataFilesOf } from '../jsonnet/closure.ts';
import { basesOf } from '../kustomize/kustomization.ts';
import { type AppGraph, childrenOfAll, type Producer, type ProducerInput } from './producer.ts';
import { type InputSubject, subjectOfInput } from './render-cache.ts';

/** The producers that count, in their order. `standalone` are those that were tried by themselves. */
export function withoutSuperseded(graph: AppGraph, standalone: ReadonlySet<Producer>): Producer[] {
  const subjectsLoadedAs = (producer: Producer): InputSubject[] =>
    standalone.has(producer) ? [] : subjectsIn(producer.input);
  const kept = new Set<Producer>();
  const loadedByKept = new Set<InputSubject>();
  const keepWithDescendants = (starts: Iterable<Producer>): void => {
    const reached = new Set(starts);
    for (const producer of reached) {
      if (kept.has(producer)) continue;
      kept.add(producer);
      for (const subject of subjectsLoadedAs(producer)) loadedByKept.add(subject);
      for (const child of childrenOfAll([producer], graph)) reached.add(child);
    }
  };

  const loadedByAny = new Set(graph.producers.flatMap(subjectsLoadedAs));
  const loadedForSure = new Set(graph.producers.filter((one) => !isGuessedChart(one.parent)).flatMap(subjectsLoadedAs));
  // An app from a guessed chart picks at most one of another chart's values files, so it does not supersede the rest.
  const isLoaded = ({ input }: Producer): boolean =>
    (hasValueFile(input) ? loadedForSure : loadedByAny).has(subjectOfInput(input));
  keepWithDescendants([...standalone].filter((producer) => !isLoaded(producer)));

  const selfLoadedForms = (producer: Producer): Producer[] =>
    [...childrenOfAll([producer], graph)].filter(
      ({ input }) => subjectOfInput(input) === subjectOfInput(producer.input),
    );
  const loaded = [...standalone].filter(isLoaded);
  const selfManaging = loaded.filter((producer) => selfLoadedForms(producer).length > 0);
  const parents = loaded.filter((producer) => childrenOfAll([producer], graph).size > 0);
  // Keep self-managing roots, and roots whose only parent was superseded. A parent goes first, to supersede its children.
  for (const producer of unique([...selfManaging, ...parents, ...loaded])) {
    if (loadedByKept.has(subjectOfInput(producer.input))) continue;
    // A root that loads itself is kept in the form that its own app gives it, in place of the standalone one.
    const ownForms = selfLoadedForms(producer);
    keepWithDescendants(ownForms.length > 0 ? ownForms : [producer]);
  }
  return graph.producers.filter((producer) => kept.has(producer));
}

const isGuessedChart = (producer: Producer | undefined): boolean =>
  producer?.input.kind === 'chart' && producer.input.areValuesGuessed;

const hasValueFile = (input: ProducerInput): boolean =>
  input.kind === 'chart' && !isUnverified(input.release) && filesOfRelease(input.release).length > 0;

/** What an input is made from, with the components that an app's own settings add to a build. */
function subjectsIn(input: ProducerInput): InputSubject[] {
  if (input.kind === 'jsonnet' && !isUnverified(input.program)) return dataFilesOf(input.program.modules);
  const components =
    input.kind === 'build' && input.appOverlay ? basesOf(input.appOverlay).map(({ base }) => base) : [];
  return [subjectOfInput(input), ...components];
}
