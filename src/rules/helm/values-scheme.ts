import { settingOf } from '../../argocd/install/install.ts';
import { featureHolds } from '../../argocd/version.ts';
import { defineRule, errorIf, onValue } from '../rule.ts';
import { consequence } from '../shared/sources.ts';

export const helmValuesScheme = defineRule({
  id: 'helm/values-scheme',
  severity: 'error',
  summary: "A value file's URL scheme must be one that the install allows.",
  details:
    '`helm.valuesFileSchemes` in `argocd-cm` lists them, and defaults to https and http. It is an error when the install is known.',
  *check({ sources, installsOf }) {
    for (const source of sources) {
      for (const { node, outcome } of source.valueFiles) {
        if (outcome.kind !== 'url') continue;
        const { scheme } = outcome;
        const allowed = installsOf(source.app).map((install) => {
          const setting = settingOf(install, 'helm.valuesFileSchemes');
          const isListed = (setting || 'https, http').split(',').some((name) => name.trim().toLowerCase() === scheme);
          return (
            isListed ||
            featureHolds(install.versions, 'valuesFileSchemes') !== 'always' ||
            (setting === undefined ? undefined : false)
          );
        });
        if (allowed.includes(true)) continue;
        const isKnown = !allowed.includes(undefined);
        yield {
          ...onValue(source, node),
          severity: errorIf(isKnown),
          cause: scheme,
          message: `the scheme "${scheme}" ${isKnown ? 'is not in' : 'works only if it is in'} the install's helm.valuesFileSchemes`,
          help: `List it in argocd-cm, along with https and http if you use them. ${consequence(source.app, `the URL scheme '${scheme}' is not allowed`)}`,
        };
      }
    }
  },
});
