import { lockFault } from '../../helm/lock.ts';
import { defineRule } from '../rule.ts';
import { nativeCharts } from '../shared/sources.ts';

export const helmLockStale = defineRule({
  id: 'helm/lock-stale',
  severity: 'error',
  summary: "A chart's lock file must fit its dependencies, unless all of them are vendored.",
  details:
    'Argo CD runs `helm dependency build`, which compares a digest of every field of the dependencies. So even a new `condition` needs a new lock file.',
  belongsTo: 'file',
  *check(model) {
    for (const [chart, sources] of nativeCharts(model)) {
      const fault = lockFault(chart);
      if (fault) yield { at: fault.at, sources, message: fault.message, help: fault.help, related: [fault.related] };
    }
  },
});
