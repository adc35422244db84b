import { currentVersionOf, removedIn } from '../../kube/removed.ts';
import { getText } from '../../yaml/node.ts';
import { errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { validatedObjects } from '../shared/validated.ts';
import { placed } from './validation/place.ts';

export const resourceApiRemoved = defineRule({
  id: 'resource/api-removed',
  severity: 'error',
  summary: "An object's API version must be one that the destination cluster still serves.",
  details: "One object of a version that is gone stops the whole sync. `kube-version` states the cluster's version.",
  checksObjects: true,
  *check(model) {
    for (const validated of validatedObjects(model)) {
      const { object, release, applied } = validated;
      const removal = validated.schema ? undefined : removedIn(object.id);
      const at = removal && getText(object.body(), 'apiVersion');
      if (!removal || !at || (release !== undefined && release < removal)) continue;

      const { apiVersion, kind } = object.id;
      const successor = currentVersionOf(kind);
      const advice = successor ? `Use ${successor}, whose fields may differ.` : 'It has no successor, so remove it.';
      const outcome =
        release === undefined
          ? 'The sync fails on that release or a later one; --kube-version says which one you run.'
          : `On 1.${release} the sync would fail with: the server could not find the requested resource`;
      const diagnostic = {
        at,
        severity: errorIf(release !== undefined && applied !== undefined),
        fingerprint: kind,
        groupKey: `${kind} ${apiVersion}`,
        message: `${kind} in ${apiVersion} was removed in Kubernetes 1.${removal}`,
        help: `${advice} ${outcome}`,
      };
      yield* placed(diagnostic, validated);
    }
  },
});
