// Roles and their bindings (pkg/apis/rbac/validation).

import { all, depending, each, fields, forbidden, missing, oneOf, required } from './checks.ts';
import type { Check } from './field.ts';
import { dnsSubdomain, pathSegment } from './formats.ts';
import type { Family, KindRules } from './kind.ts';
import { labelSelector } from './meta.ts';

const GROUP = 'rbac.authorization.k8s.io';

const apiGroups: Check = (field) => {
  if (field.isEmpty) missing(field, { advice: 'The core group is written "".' });
};

const ofResources = fields({ apiGroups, resources: required });
const besideUrls = forbidden('beside nonResourceURLs');
const ofUrls = fields({ apiGroups: besideUrls, resources: besideUrls, resourceNames: besideUrls });

function rules(withUrls: Check): Check {
  const target: Check = (rule) => {
    const urls = rule.at('nonResourceURLs');
    if (urls.isEmpty) ofResources(rule);
    else if (urls.node?.kind === 'list') withUrls(rule);
  };
  return each(fields({ verbs: required }, target));
}

const ofPeople = fields({ apiGroup: oneOf(GROUP) });

function binding(roleKinds: readonly string[], accountNamespace: readonly Check[]): KindRules {
  const subject = fields(
    { kind: [required, oneOf('ServiceAccount', 'User', 'Group')], name: required },
    depending('kind', {
      ServiceAccount: fields({
        name: dnsSubdomain,
        apiGroup: forbidden('for a ServiceAccount'),
        namespace: accountNamespace,
      }),
      User: ofPeople,
      Group: ofPeople,
    }),
  );
  const roleRef = fields({
    apiGroup: oneOf(GROUP),
    kind: [required, oneOf(...roleKinds)],
    name: [required, pathSegment],
  });
  return {
    name: pathSegment,
    check: fields({ roleRef: all([required, roleRef]), subjects: each(subject) }),
    isWhole: (object) => !object.at('roleRef').isEmpty && !object.at('subjects').isEmpty,
  };
}

export const RBAC: Family = {
  [`${GROUP}/v1 Role`]: {
    name: pathSegment,
    check: fields({ rules: rules(fields({ nonResourceURLs: forbidden('in a Role, only in a ClusterRole') })) }),
  },
  [`${GROUP}/v1 ClusterRole`]: {
    name: pathSegment,
    check: fields({
      rules: rules(ofUrls),
      aggregationRule: fields({ clusterRoleSelectors: [required, each(labelSelector)] }),
    }),
  },
  [`${GROUP}/v1 RoleBinding`]: binding(['Role', 'ClusterRole'], []),
  [`${GROUP}/v1 ClusterRoleBinding`]: binding(['ClusterRole'], [required]),
};
