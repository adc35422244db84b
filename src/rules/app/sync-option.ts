import { isAtLeast, SYNC_OPTIONS, type Version } from '../../argocd/version.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { getTexts } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import { defineRule } from '../rule.ts';

const SPELLINGS = [...SYNC_OPTIONS].flatMap(([name, { values }]) => values.map((value) => `${name}=${value}`));

/** Empty, or the default of an option that older releases do not read. */
const HARMLESS = /^(|Prune=true|Delete=true)$/;
const RESOURCE_OPTIONS = /^(Force|Prune|Delete|SkipDryRunOnMissingResource)$/;
const AS_ANNOTATION = "It works in a resource's argocd.argoproj.io/sync-options annotation. ";

function faultOf(option: string, versions: readonly Version[]): { message: string; advice: string } | undefined {
  if (HARMLESS.test(option) || hasPlaceholder(option)) return undefined;
  const [name = ''] = option.split('=');
  const since = SPELLINGS.includes(option) ? SYNC_OPTIONS.get(name)?.since : undefined;
  if (!since) {
    const guess = SPELLINGS.find((spelling) => spelling === `${option}=true`) ?? nearest(option, SPELLINGS);
    const advice = name === 'Force' ? AS_ANNOTATION : didYouMean(guess);
    return { message: `"${option}" is not a sync option of an Application`, advice };
  }
  if (versions.some((version) => isAtLeast(version, since))) return undefined;
  const advice = RESOURCE_OPTIONS.test(name) ? AS_ANNOTATION : '';
  return { message: `the sync option "${option}" needs Argo CD ${since}`, advice };
}

export const appSyncOption = defineRule({
  id: 'app/sync-option',
  severity: 'warning',
  summary: 'A sync option that Argo CD does not know does nothing.',
  details:
    'Options are compared as whole, case-sensitive strings, and nothing validates them. Some work only as an annotation on a resource.',
  dependsOnArgoVersion: true,
  *check({ apps, versions }) {
    for (const app of apps) {
      for (const at of getTexts(app.spec, 'syncPolicy', 'syncOptions')) {
        const fault = faultOf(at.value, versions);
        if (!fault) continue;
        const help = `${fault.advice}Argo CD ignores it without a word.`;
        yield { at, apps: [app], groupKey: at.value, message: fault.message, help };
      }
    }
  },
});
