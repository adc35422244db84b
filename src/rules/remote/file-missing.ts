import { getRaw } from '../../yaml/edit.ts';
import { defineRule } from '../rule.ts';
import { entriesOf } from '../shared/uses.ts';

const ADVICE = 'No credentials are sent for a file, so it must be public.';

export const remoteFileMissing = defineRule({
  id: 'remote/file-missing',
  severity: 'error',
  summary: 'A file that is named by URL must be there.',
  details:
    'This holds for the entries of a kustomization and for `valueFiles`, whatever `ignoreMissingValueFiles` says. Only a 404 is an error, and only GitHub and the allowed hosts are asked.',
  belongsTo: 'kustomization',
  *check(model) {
    for (const { use, entry } of entriesOf(model)) {
      if (entry.target.kind !== 'url-missing') continue;
      const help = `${ADVICE} Kustomize then tries to clone it, and would report: URL is a git repository`;
      yield { kustomization: use, at: entry.node, message: `${entry.path} does not exist`, help };
    }
    for (const source of model.sources) {
      for (const { node: at, outcome } of source.valueFiles) {
        if (outcome.kind !== 'url' || outcome.downloaded?.status !== 'missing') continue;
        const help = `${ADVICE} Argo CD would report: failed to fetch URL : 404 Not Found`;
        yield { affectedSources: [source], at, message: `${getRaw(at)} does not exist`, help };
      }
    }
  },
});
