// Each pass, and each side of a change, meets the same ApplicationSets. Most of them need to be expanded only once.

import { isDeepStrictEqual } from 'node:util';
import type { GeneratorContext } from '../argocd/appset/context.ts';
import { type Expansion, expand } from '../argocd/appset/expand.ts';
import type { Declaration } from '../argocd/declaration.ts';
import { cached } from '../common/memo.ts';
import type { Node } from '../yaml/node.ts';

/** Something that a set's generators asked of their context, and what they were told. */
interface Answer {
  readonly question: (context: GeneratorContext) => unknown;
  readonly answer: unknown;
}

interface Earlier {
  readonly expansion: Expansion;
  readonly answers: readonly Answer[];
}

/** By the set's node, which both sides share unless the change reaches the set. */
const earlierExpansions = new WeakMap<Node, Earlier>();

/** As `expand`, but takes an earlier result where this context answers all of its questions in the same way. */
export async function expandOrReuse(set: Declaration, context: GeneratorContext): Promise<Expansion> {
  const earlier = earlierExpansions.get(set.node);
  if (earlier && stillHolds(earlier, set, context)) {
    const { expansion } = earlier;
    return { ...expansion, set, apps: expansion.apps.map((app) => ({ ...app, set })) };
  }

  const answers = new Map<string, Answer>();
  const ask = <T>(key: string, question: (context: GeneratorContext) => T): T =>
    cached(answers, key, () => ({ question, answer: question(context) })).answer as T;
  let readsGit = false;
  const expansion = await expand(set, {
    may: (feature) => ask(`may ${feature}`, (one) => one.may(feature)),
    isSwitchedOn: (parameter) => ask(`on ${parameter}`, (one) => one.isSwitchedOn(parameter)),
    showsSettings: () => ask('settings', (one) => one.showsSettings()),
    clusters: () => ask('clusters', (one) => one.clusters()),
    locate(repoURL, revision) {
      readsGit = true;
      return context.locate(repoURL, revision);
    },
  });
  // A git generator reads files that the change may have edited.
  if (!readsGit) earlierExpansions.set(set.node, { expansion, answers: [...answers.values()] });
  return expansion;
}

function stillHolds({ expansion, answers }: Earlier, set: Declaration, context: GeneratorContext): boolean {
  const isSameSet = expansion.set.isPartial === set.isPartial && expansion.set.referencedFrom === set.referencedFrom;
  return isSameSet && answers.every(({ question, answer }) => isDeepStrictEqual(question(context), answer));
}
