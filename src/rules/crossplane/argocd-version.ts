import { featureHolds, formatVersion, type Version } from '../../argocd/version.ts';
import { defineRule } from '../rule.ts';

export const crossplaneArgocdVersion = defineRule({
  id: 'crossplane/argocd-version',
  severity: 'error',
  summary: "Crossplane's provider-argocd cannot create an app on Argo CD 2.6 or older.",
  details:
    'Those releases answer NotFound when the provider looks for an app that is not there yet, and the provider takes that for a failure. Apps that already exist are not affected.',
  *check({ apps, versions }) {
    if (featureHolds(versions, 'emptyAppList') !== 'never') return;
    for (const app of apps.filter(({ isCrossplane, kind }) => isCrossplane && kind === 'Application')) {
      yield {
        at: app.at,
        apps: [app],
        message: `provider-argocd cannot create this app on Argo CD ${formatVersion(versions[0] as Version)}`,
        help: 'Upgrade Argo CD to 2.7 or later; a newer provider does not help. The provider would report: cannot list Argocd application: NotFound',
      };
    }
  },
});
