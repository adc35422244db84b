import { isAtLeast, SYNC_OPTIONS } from '../../argocd/version.ts';
import { hasPlaceholder } from '../../placeholder.ts';
import { didYouMean, nearest } from '../../suggest.ts';
import { textsAt } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';

const SPELLINGS = [...SYNC_OPTIONS].flatMap(([name, { values }]) => values.map((value) => `${name}=${value}`));

export const appSyncOption = defineRule({
  id: 'app/sync-option',
  severity: 'warning',
  summary: 'A sync option that Argo CD does not know does nothing.',
  details:
    'Options are compared as whole, case-sensitive strings, and nothing validates them. Some work only as an annotation on a resource.',
  *check({ apps, versions }) {
    for (const app of apps) {
      for (const at of textsAt(app.spec, 'syncPolicy', 'syncOptions')) {
        const { value } = at;
        const [name = ''] = value.split('=');
        const since = SPELLINGS.includes(value) ? SYNC_OPTIONS.get(name)?.since : undefined;
        if (
          (since && versions.some((version) => isAtLeast(version, since))) ||
          hasPlaceholder(value) ||
          /^(|Prune=true|Delete=true)$/.test(value)
        )
          continue;
        const isAnnotation =
          /^(Force|Prune|Delete|SkipDryRunOnMissingResource)$/.test(name) && (since || name === 'Force');
        const advice = isAnnotation
          ? "It works in a resource's argocd.argoproj.io/sync-options annotation. "
          : since
            ? ''
            : didYouMean(nearest(value, SPELLINGS));
        const message = since
          ? `the sync option "${value}" needs Argo CD ${since}`
          : `"${value}" is not a sync option of an Application`;
        yield { at, apps: [app], cause: value, message, help: `${advice}Argo CD ignores it without a word.` };
      }
    }
  },
});
