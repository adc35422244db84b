import { type Install, settingOf } from '../../argocd/install/install.ts';
import { featureHolds } from '../../argocd/version.ts';
import { memoize } from '../../common/memo.ts';
import type { Model } from '../../load/model.ts';
import { get } from '../../yaml/node.ts';
import { errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { consequence } from '../shared/sources.ts';

const SETTING = 'helm.valuesFileSchemes';

/** Undefined where the install's settings are not known. */
function allows(install: Install, scheme: string): boolean | undefined {
  if (featureHolds(install.versions, 'valuesFileSchemes') !== 'always') return true;
  const setting = settingOf(install, SETTING);
  if ((setting || 'https, http').split(',').some((name) => name.trim().toLowerCase() === scheme)) return true;
  return setting === undefined ? undefined : false;
}

/** Those that apps use and that no install is seen to allow. */
const unlistedSchemesIn = memoize(({ sources, installsOf }: Model): ReadonlySet<string> => {
  const schemes = sources.flatMap(({ app, valueFiles }) =>
    valueFiles.flatMap(({ outcome }) =>
      outcome.kind === 'url' && !installsOf(app).some((install) => allows(install, outcome.scheme))
        ? [outcome.scheme]
        : [],
    ),
  );
  return new Set(schemes);
});

export const helmValuesScheme = defineRule({
  id: 'helm/values-scheme',
  severity: 'error',
  summary: "A value file's URL scheme must be one that the install allows.",
  details:
    '`helm.valuesFileSchemes` in `argocd-cm` lists them, and defaults to https and http. Where the install is not known and the base of a change already uses the scheme, it evidently works, and this is a notice.',
  dependsOnArgoVersion: true,
  *check({ sources, installsOf, base }) {
    for (const source of sources) {
      for (const { node, outcome } of source.valueFiles) {
        if (outcome.kind !== 'url') continue;
        const { scheme } = outcome;
        const installs = installsOf(source.app);
        const allowed = installs.map((install) => allows(install, scheme));
        if (allowed.includes(true)) continue;
        const isKnown = !allowed.includes(undefined);
        const list = installs.map(({ settings }) => get(settings, SETTING)).find(Boolean);
        const isInUse = base !== undefined && unlistedSchemesIn(base).has(scheme);
        yield {
          at: node,
          affectedSources: [source],
          severity: isInUse && !isKnown ? 'notice' : errorIf(isKnown),
          groupKey: scheme,
          message: `the scheme "${scheme}" ${isKnown ? 'is not in' : 'works only if it is in'} the install's helm.valuesFileSchemes`,
          help: `List it in argocd-cm, along with https and http if you use them. ${consequence(source.app, `the URL scheme '${scheme}' is not allowed`)}`,
          related: [list && { at: list, message: 'the schemes that it allows' }],
        };
      }
    }
  },
});
