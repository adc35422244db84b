// Each pass, and each side of a change, meets the same ApplicationSets. Most of them need to be expanded only once.

import type { GeneratorContext } from '../argocd/appset/context.ts';
import { type Expansion, expand } from '../argocd/appset/expand.ts';
import type { Declaration } from '../argocd/declaration.ts';
import type { Node } from '../yaml/node.ts';
import { Questions } from './questions.ts';

interface Earlier {
  readonly expansion: Expansion;
  readonly questions: Questions<GeneratorContext>;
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

  const questions = new Questions<GeneratorContext>();
  let readsGit = false;
  const expansion = await expand(set, {
    may: (feature) => questions.ask(context, `may ${feature}`, (one) => one.may(feature)),
    isSwitchedOn: (parameter) => questions.ask(context, `on ${parameter}`, (one) => one.isSwitchedOn(parameter)),
    showsSettings: () => questions.ask(context, 'settings', (one) => one.showsSettings()),
    clusters: () => questions.ask(context, 'clusters', (one) => one.clusters()),
    locate(repoURL, revision) {
      readsGit = true;
      return context.locate(repoURL, revision);
    },
  });
  // A git generator reads files that the change may have edited.
  if (!readsGit) earlierExpansions.set(set.node, { expansion, questions });
  return expansion;
}

function stillHolds({ expansion, questions }: Earlier, set: Declaration, context: GeneratorContext): boolean {
  const isSameSet = expansion.set.isPartial === set.isPartial && expansion.set.referencedFrom === set.referencedFrom;
  return isSameSet && questions.haveSameAnswersIn(context);
}
