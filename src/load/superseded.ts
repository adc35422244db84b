// Every file, outermost kustomization and unloaded chart is first tried by itself. Once an app turns out to load it,
// with that app's patches or values, the attempt by itself is superseded, and so are the apps that only it yields.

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
  const isLoaded = ({ input }: Producer): boolean => loadedByAny.has(subjectOfInput(input));
  keepWithDescendants([...standalone].filter((producer) => !isLoaded(producer)));

  // Keep self-managing roots, and roots whose only parent was superseded.
  for (const producer of [...standalone].filter(isLoaded)) {
    const subject = subjectOfInput(producer.input);
    if (loadedByKept.has(subject)) continue;
    // A root that loads itself is kept in the form that its own app gives it, in place of the standalone one.
    const asItLoadsItself = [...childrenOfAll([producer], graph)].filter(
      ({ input }) => subjectOfInput(input) === subject,
    );
    keepWithDescendants(asItLoadsItself.length > 0 ? asItLoadsItself : [producer]);
  }
  return graph.producers.filter((producer) => kept.has(producer));
}

/** What an input is made from, with the components that an app's own settings add to a build. */
function subjectsIn(input: ProducerInput): InputSubject[] {
  const components =
    input.kind === 'build' && input.appOverlay ? basesOf(input.appOverlay).map(({ base }) => base) : [];
  return [subjectOfInput(input), ...components];
}
