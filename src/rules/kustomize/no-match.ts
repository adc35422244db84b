import { groupBy, unique } from '../../common/collections.ts';
import type { SelectorUse } from '../../kustomize/accumulator.ts';
import { basesOf } from '../../kustomize/kustomization.ts';
import type { KustomizationUse } from '../../load/uses.ts';
import { getRaw } from '../../yaml/edit.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';

const WORDS = {
  target: {
    message: "the patch's target selects nothing",
    help: 'Patches run before the namespace, prefix and suffix of their own kustomization, so select by the names before those.',
  },
  image: {
    message: 'the override matches no image of the build',
    help: "Use the name that the manifests or the kustomization's own images entry match by, as in OLD=NEW:TAG.",
  },
};

function diagnosticFor({ kind, at }: SelectorUse, kustomization: KustomizationUse): Diagnostic {
  const fingerprint = [getRaw(at), getRaw(at, 'kind'), getRaw(at, 'name')].join(' ');
  return { kustomization, at, ...WORDS[kind], fingerprint };
}

export const kustomizeNoMatch = defineRule({
  id: 'kustomize/no-match',
  severity: 'warning',
  summary: "A patch's target, or an app's image override, should select something.",
  details:
    'Kustomize skips it without a word. It is reported only if it selects nothing in any build that holds it, and all of those could be read. A component that several kustomizations list is left alone, as is another repository.',
  belongsTo: 'kustomization',
  *check({ kustomizations, builds }) {
    const listers = groupBy(
      unique(kustomizations.map(({ kustomization }) => kustomization)).flatMap(basesOf),
      ({ base }) => base,
    );
    const held = kustomizations.flatMap((use) => {
      // A component by itself lacks the objects that it is for.
      if (use.kustomization.file?.isComponent) return [];
      return (builds.get(use.kustomization)?.asBase.selections ?? []).map((selection) => ({ use, selection }));
    });
    const here = held.filter(({ selection }) => selection.at.file.origin.kind === 'checkout');
    for (const group of groupBy(here, ({ selection: { at } }) => `${at.file.path} ${at.start}`).values()) {
      const [first] = group;
      if (!first || group.some(({ selection }) => selection.isMatched)) continue;
      const { owner } = first.selection;
      if (owner.file?.isComponent && (listers.get(owner)?.length ?? 0) > 1) continue;
      yield diagnosticFor(first.selection, first.use);
    }
  },
});
