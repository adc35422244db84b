import { defineRule } from '../rule.ts';
import { forcedServerSideObjects } from './invalid/forced-server-side.ts';
import { objectsWithoutNamespace } from './invalid/no-namespace.ts';
import { tooLargeObjects } from './invalid/too-large.ts';
import { unapplicableObjects } from './invalid/unapplicable.ts';
import { violationDiagnostics } from './validation/diagnostics.ts';

export const resourceInvalid = defineRule({
  id: 'resource/invalid',
  severity: 'error',
  summary: 'Every object that an app deploys must be one that can be applied.',
  details:
    'Built-in kinds are checked as the API server checks them, and custom resources against the CRD that an app renders for the same cluster; see [the sync](sync.md). A namespaced object needs a namespace, its own or that of the destination. Client-side apply has room for 256 KiB, and server-side apply does not go with `Force=true`.',
  checksObjects: true,
  *check(model) {
    yield* violationDiagnostics(model).invalid;
    yield* unapplicableObjects(model);
    yield* objectsWithoutNamespace(model);
    yield* tooLargeObjects(model);
    yield* forcedServerSideObjects(model);
  },
});
