import type { App } from '../../argocd/application.ts';
import { FEATURES, featureHolds, formatVersion } from '../../argocd/version.ts';
import { unique } from '../../common/collections.ts';
import { getTexts } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { versionsFor } from '../shared/projects.ts';

const { since: FIXED } = FEATURES.emptyAppList;

/** A resource that only observes an app never creates it. */
function isCreatedByProvider({ isCrossplane, kind, node }: App): boolean {
  const policies = getTexts(node, 'spec', 'managementPolicies').map(({ value }) => value);
  const mayCreate = policies.length === 0 || policies.includes('*') || policies.includes('Create');
  return isCrossplane && kind === 'Application' && mayCreate;
}

export const crossplaneArgocdVersion = defineRule({
  id: 'crossplane/argocd-version',
  severity: 'error',
  summary: `Crossplane's provider-argocd cannot create an app on an Argo CD older than ${FIXED}.`,
  details:
    'Those releases answer NotFound when the provider looks for an app that is not there yet, and the provider takes that for a failure. Apps that already exist are not affected.',
  dependsOnArgoVersion: true,
  *check(model) {
    for (const app of model.apps.filter(isCreatedByProvider)) {
      const versions = versionsFor(app, model);
      if (featureHolds(versions, 'emptyAppList') !== 'never') continue;
      const from = model.installsOf(app)[0]?.versionFrom;
      yield {
        at: app.at,
        apps: [app],
        message: `provider-argocd cannot create this app on Argo CD ${unique(versions.map(formatVersion)).join(' or ')}`,
        help: `Upgrade Argo CD to ${FIXED} or later; a newer provider does not help. The provider would report: cannot list Argocd application: rpc error: code = NotFound`,
        related: [typeof from === 'object' ? { at: from, message: "Argo CD's version" } : undefined],
      };
    }
  },
});
