import { lacksCredentials, type MissingCredentials } from '../../argocd/install/credentials.ts';
import { defineRule } from '../rule.ts';
import { entriesOf } from '../shared/uses.ts';

const ADVICE: Readonly<Record<MissingCredentials['kind'], string>> = {
  'not-provided': 'Give the sidecar credentials of its own, or set provideGitCreds (2.14 and later).',
  'askpass-socket': 'Mount one volume in both containers, and set ARGOCD_ASK_PASS_SOCK in both to a path inside it.',
  'other-repository': "Spell the base's URL as the app's repoURL is spelt, with one credential that can read both.",
};

export const remoteNoCredentials = defineRule({
  id: 'remote/no-credentials',
  severity: 'warning',
  summary: 'A base that is not known to be public is fetched where Argo CD passes no usable credentials.',
  details:
    "Kustomize gets the credentials of the app's own repository and no other, and a plugin gets none. Registering the base's repository in Argo CD does not help. Offline, only SSH bases are checked.",
  belongsTo: 'kustomization',
  *check(model) {
    for (const { use, entry } of entriesOf(model)) {
      const url = entry.remote?.cloneUrl;
      if (!url || !model.privateBases.has(url)) continue;
      const sources = use.sources().filter((source) => lacksCredentials(url, source, model));
      const why = sources[0] && lacksCredentials(url, sources[0], model);
      if (!why) continue;
      yield {
        kustomization: use,
        at: entry.node,
        sources,
        groupKey: url,
        message: `${url} is not known to be public, but ${why.message}`,
        help: `${ADVICE[why.kind]} Argo CD would report: git fetch: exit status 128`,
      };
    }
  },
});
