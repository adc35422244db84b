import { defineRule } from '../rule.ts';
import { objectsWithoutNamespace } from './invalid/no-namespace.ts';
import { tooLargeObjects } from './invalid/too-large.ts';

export const resourceInvalid = defineRule({
  id: 'resource/invalid',
  severity: 'error',
  summary: 'Every object that an app deploys must be one that can be applied.',
  details:
    'A namespaced object needs a namespace, its own or that of the destination. Client-side apply has room for 256 KiB.',
  judgesObjects: true,
  *check(model) {
    yield* objectsWithoutNamespace(model);
    yield* tooLargeObjects(model);
  },
});
