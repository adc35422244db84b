import type { Source } from '../../argocd/application.ts';
import { argoKindOf } from '../../argocd/declaration.ts';
import { excludesKind } from '../../argocd/install/exclusions.ts';
import { destinationNamespaceOf } from '../../argocd/sync/destination.ts';
import { roleOf } from '../../argocd/sync/hooks.ts';
import { compareText, groupBy } from '../../common/collections.ts';
import { haveSameStart } from '../../common/file.ts';
import type { KubeObject } from '../../kube/object.ts';
import { resourceKeyOf } from '../../load/destinations.ts';
import { defineRule } from '../rule.ts';
import { appliedOutputs, hasLookalikes, unverifiedIf } from '../shared/applied.ts';
import { kindLineOf, nameOfObject, placesOf, sourceLinesOf } from '../shared/places.ts';

function byLine(first: KubeObject, second: KubeObject): number {
  const [a, b] = [kindLineOf(first), kindLineOf(second)];
  return compareText(a.file.path, b.file.path) || a.start - b.start;
}

/** Those are app/duplicate's to report. */
const areDuplicateApps = (copies: readonly KubeObject[]): boolean =>
  copies.every(({ id }) => argoKindOf(id) === 'Application' && id.namespace === copies[0]?.id.namespace);

export const resourceRepeated = defineRule({
  id: 'resource/repeated',
  severity: 'warning',
  summary: 'A source should render each object once.',
  details:
    "Objects are the same if their group, kind, namespace and name are, once the destination's namespace is filled in. Argo CD applies only the last. An object that a later entry of `sources` overrides is not reported.",
  checksObjects: true,
  *check(model) {
    for (const { output, sources, installs, whyUnverified } of appliedOutputs(model)) {
      if (!hasLookalikes(output)) continue;
      // Sources with lookalikes are grouped by their namespace, so any of them speaks for all.
      const namespace = destinationNamespaceOf((sources[0] as Source).app) ?? '';
      const objects = output.objects.filter(
        ({ id, body, isPartial }) =>
          !isPartial && roleOf(body()) !== 'skipped' && !installs.some((install) => excludesKind(install, id)),
      );
      for (const [key, copies] of groupBy(objects, (object) => resourceKeyOf(object, namespace, model))) {
        if (key === undefined || copies.length < 2 || areDuplicateApps(copies)) continue;
        // Kustomize sorts what it prints, so the one that is applied need not be the one that is written last.
        const [earlier, last] = copies.toSorted(byLine).slice(-2) as [KubeObject, KubeObject];
        const [earlierLine, lastLine] = [kindLineOf(earlier), kindLineOf(last)];
        const places = haveSameStart(earlierLine, lastLine) ? sourceLinesOf(sources) : placesOf(lastLine, sources);
        for (const place of places) {
          yield unverifiedIf(whyUnverified, {
            ...place,
            fingerprint: `${last.id.kind} ${last.id.name}`,
            groupKey: `${earlierLine.file.path} ${lastLine.file.path}`,
            message: `${nameOfObject(last)} is rendered ${copies.length} times, and only one is applied`,
            help: `Remove or rename one. Argo CD would report: RepeatedResourceWarning: appeared ${copies.length} times among application resources`,
            related: [
              { at: earlierLine, message: earlier === copies.at(-1) ? 'the one that is applied' : 'a dropped one' },
            ],
          });
        }
      }
    }
  },
});
