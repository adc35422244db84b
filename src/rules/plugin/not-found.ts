import { pluginNames } from '../../argocd/install/plugin-use.ts';
import { fieldOf } from '../../argocd/source/spec.ts';
import { featureHolds } from '../../argocd/version.ts';
import { unique } from '../../memo.ts';
import { didYouMean, nearest } from '../../suggest.ts';
import { isText } from '../../yaml/node.ts';
import { defineRule, errorIf, listOf, onValue } from '../rule.ts';
import { failsEverywhere, notFoundQuote } from '../shared/plugins.ts';
import { consequence } from '../shared/sources.ts';

export const pluginNotFound = defineRule({
  id: 'plugin/not-found',
  severity: 'error',
  summary: 'Some plugin must answer to the name that an app gives.',
  details:
    'A sidecar with a version answers only to `name-version`. It is an error when the set of plugins is known. Where a sidecar may hold its own config, the name is unverified, and a near miss of a known one is a warning.',
  *check(model) {
    const defined = model.installs.flatMap(({ definitions, legacyPlugins }) => [...definitions, ...legacyPlugins]);
    const names = unique(model.installs.flatMap(pluginNames));
    for (const source of model.sources) {
      const at = fieldOf(source.tooling.settings, 'plugin', 'name');
      const uses = isText(at) ? model.pluginUses(source) : [];
      if (!isText(at) || uses.some(({ kind }) => kind !== 'not-found' && kind !== 'unverified')) continue;
      const { value } = at;
      const versioned = defined.filter(({ name, bareName }) => bareName === value && name !== value);
      const guess = versioned[0]?.name ?? nearest(value, names) ?? names.find((name) => value.startsWith(`${name}-v`));
      const isAbsent = uses.some(({ kind }) => kind === 'not-found');
      if (!isAbsent && (!guess || defined.some(({ name }) => name === value))) continue;
      const isTooOld = names.includes(value) && featureHolds(model.versions, 'namedSidecars') === 'never';
      const why = isTooOld
        ? 'Before Argo CD 2.6 a sidecar cannot be named: remove the name, and let its discovery rule match. '
        : versioned[0]
          ? 'Its version is a part of its name. '
          : '';
      const choices =
        guess || isTooOld
          ? ''
          : names.length > 0
            ? `The plugins are ${listOf(names)}. `
            : 'The install has no plugins. ';
      const isCertain = failsEverywhere(source, model);
      yield {
        ...onValue(source, at),
        severity: errorIf(isCertain),
        cause: value,
        message: `no plugin ${isCertain ? '' : 'that the repository shows '}is named "${value}"`,
        help: (isTooOld ? '' : didYouMean(guess)) + why + choices + consequence(source.app, notFoundQuote(value)),
        related: defined
          .filter(({ name }) => name === guess)
          .slice(0, 1)
          .map((plugin) => ({ at: plugin.at, message: `"${plugin.name}" is defined here` })),
        fix:
          isCertain && unique(versioned.map(({ name }) => name)).length === 1
            ? guess
            : isCertain && guess?.toLowerCase() === value.toLowerCase()
              ? guess
              : undefined,
      };
    }
  },
});
