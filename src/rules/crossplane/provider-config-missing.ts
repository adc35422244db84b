import { isProviderConfig } from '../../argocd/declaration.ts';
import { fieldOf } from '../../argocd/source/spec.ts';
import { unique } from '../../common/collections.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { listOf } from '../../common/words.ts';
import { getRaw } from '../../yaml/edit.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import { defineRule } from '../rule.ts';
import { writtenSpecs } from '../shared/declarations.ts';

export const crossplaneProviderConfigMissing = defineRule({
  id: 'crossplane/provider-config-missing',
  severity: 'warning',
  summary: 'Where a repository defines ProviderConfigs, a managed resource should name one of them.',
  details:
    'Without `providerConfigRef` the name is `default`. It is a warning because the ProviderConfig may be defined elsewhere.',
  *check(model) {
    const ids = model.producers.flatMap(({ argoObjects }) => argoObjects.map(({ id }) => id));
    const names = unique(ids.filter(isProviderConfig).map(({ name }) => name));
    if (names.length === 0 || names.some((name) => !name || hasPlaceholder(name))) return;
    for (const { declaration, blame } of writtenSpecs(model)) {
      const reference = fieldOf(declaration.node, 'spec', 'providerConfigRef', 'name');
      const name = getRaw(reference) || 'default';
      if (!declaration.isCrossplane || reference?.kind === 'unknown' || names.includes(name)) continue;
      const advice = didYouMean(nearest(name, names)) || `It defines ${listOf(names)}. `;
      yield {
        ...blame,
        at: reference ?? declaration.at,
        groupKey: name,
        message: `the repository defines no ProviderConfig named "${name}"`,
        help: `${advice}The provider would report: cannot get referenced Provider`,
      };
    }
  },
});
