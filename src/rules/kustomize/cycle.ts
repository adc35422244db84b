import { isPresent } from '../../common/collections.ts';
import { basesOf, type Entry, type Kustomization } from '../../kustomize/kustomization.ts';
import type { Model } from '../../load/model.ts';
import { foldersAbove } from '../../tree/paths.ts';
import { defineRule } from '../rule.ts';
import { entriesOf } from '../shared/uses.ts';

/** The entries that lead back onto their own chain, walking from the apps first. */
function backEdges({ sources, kustomizations }: Model): Set<Entry> {
  const all = kustomizations.map(({ kustomization }) => kustomization);
  const bases = new Set(all.flatMap(basesOf).map(({ base }) => base));
  const starts = [
    ...sources.map(({ contents }) => contents.kustomization).filter(isPresent),
    ...all.filter((one) => !bases.has(one)),
    ...all,
  ];
  const closing = new Set<Entry>();
  const states = new Map<Kustomization, 'open' | 'done'>();
  for (const start of starts) {
    const stack = states.has(start) ? [] : [{ owner: start, left: basesOf(start).reverse() }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = top.left.pop();
      states.set(top.owner, next ? 'open' : 'done');
      if (!next) stack.pop();
      else if (states.get(next.base) === 'open') closing.add(next.entry);
      else if (!states.has(next.base)) stack.push({ owner: next.base, left: basesOf(next.base).reverse() });
    }
  }
  return closing;
}

/** The entries whose folder contains a kustomization that is already on the chain. */
function containingEdges({ kustomizations }: Model, closing: ReadonlySet<Entry>): Entry[] {
  const all = kustomizations.map(({ kustomization }) => kustomization);
  const baseFolders = new Set(all.flatMap(basesOf).map(({ base }) => base.directory));
  return all.flatMap((root) => {
    const above = new Set(foldersAbove(root.directory));
    if (![...above].some((folder) => baseFolders.has(folder))) return [];
    const reached = new Set([root]);
    const found: Entry[] = [];
    for (const kustomization of reached) {
      for (const { entry, base } of basesOf(kustomization)) {
        if (entry.remote || base.tree !== root.tree || closing.has(entry)) continue;
        if (above.has(base.directory)) found.push(entry);
        else reached.add(base);
      }
    }
    return found;
  });
}

export const kustomizeCycle = defineRule({
  id: 'kustomize/cycle',
  severity: 'error',
  summary: 'A base must not be, or contain, a kustomization on its own chain.',
  details:
    'Containing one is enough, so `..` always fails, and no flag changes that. The finding is on the entry that closes the cycle.',
  belongsTo: 'kustomization',
  *check(model) {
    const closing = backEdges(model);
    const containing = new Set(containingEdges(model, closing));
    for (const { use, entry } of entriesOf(model)) {
      const contains =
        containing.has(entry) || (entry.target.kind === 'missing' && entry.target.why === 'contains-root');
      if (!contains && !closing.has(entry)) continue;
      const message = `"${entry.path}" ${contains ? 'is or contains the folder of' : 'leads back to'} a kustomization that is already being built`;
      yield {
        kustomization: use,
        at: entry.node,
        message,
        help: 'Move what they share into a folder beside them. Kustomize would report: cycle detected',
      };
    }
  },
});
