import { getItems } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { inPaths } from './ignore-differences/paths.ts';
import { inSelector } from './ignore-differences/selector.ts';

export const appIgnoreDifferences = defineRule({
  id: 'app/ignore-differences',
  severity: 'warning',
  summary: 'An entry of `ignoreDifferences` should be able to match.',
  details:
    'Argo CD says nothing of one that does not, and the app stays out of sync. Only what can match no object at all is reported, since an entry often names a field that only the live object has.',
  *check({ apps }) {
    for (const app of apps) {
      for (const entry of getItems(app.spec, 'ignoreDifferences')) {
        for (const diagnostic of [...inSelector(entry), ...inPaths(entry)])
          yield { ...diagnostic, apps: [app], groupKey: diagnostic.message };
      }
    }
  },
});
