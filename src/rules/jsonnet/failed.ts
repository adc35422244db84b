import { defineRule } from '../rule.ts';
import { jsonnetFaults } from './shared.ts';

export const jsonnetFailed = defineRule({
  id: 'jsonnet/failed',
  severity: 'error',
  summary: "Each Jsonnet file of a directory app must evaluate, with the app's variables, to Kubernetes objects.",
  details:
    "The result must be one object with a `kind`, or a flat array of them, and `libs` must stay in the repository. Evaluation needs `jsonnet` on PATH. A failure that Argo CD's go-jsonnet may not share, such as a function that `std` lacks, is unverified. See [Jsonnet](jsonnet.md).",
  belongsTo: 'file',
  hidesAppsIn: ({ at }) => at.file.path,
  *check(model) {
    for (const [{ kind, at, message, help, quote, related }, blame] of jsonnetFaults(model)) {
      if (kind !== 'template') continue;
      const fullHelp = `${help} Argo CD would report: ${quote}`;
      yield { ...blame, at, message, help: fullHelp, related: [related], fingerprint: message };
    }
  },
});
