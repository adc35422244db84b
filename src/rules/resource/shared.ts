import type { App, Source } from '../../argocd/application.ts';
import { onlyAssumesRow } from '../../argocd/appset/assumption.ts';
import { findSyncOption } from '../../argocd/sync/options.ts';
import { compareText, groupBy } from '../../common/collections.ts';
import { haveSameStart } from '../../common/file.ts';
import { getRaw } from '../../yaml/edit.ts';
import { isText } from '../../yaml/node.ts';
import { type Diagnostic, errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import type { AppliedObject } from '../shared/applied.ts';
import { fleetsOf } from '../shared/fleets.ts';
import { kindLineOf, nameOfObject, placesOf, sourceLinesOf } from '../shared/places.ts';
import { type Claim, rivalClaims } from './shared/claims.ts';

interface Owner {
  readonly object: AppliedObject;
  readonly source: Source;
}

const isKnown = ({ name, assumption, isPartial }: App): boolean =>
  isText(name) && !isPartial && (!assumption || onlyAssumesRow(assumption));

const refusesToShare = (app: App): boolean => findSyncOption(app, 'FailOnSharedResource=true') !== undefined;

/** One for each app, by name. Two Applications of one name are the same app to Argo CD. */
function ownersOf(claims: readonly Claim[]): Owner[] {
  const owners = claims.flatMap(({ object, sources }) => sources.map((source) => ({ object, source })));
  const byName = new Map(owners.map((owner) => [getRaw(owner.source.app.name), owner]));
  return [...byName].sort(([a], [b]) => compareText(a, b)).map(([, owner]) => owner);
}

function* checkClaims(claims: readonly Claim[]): Generator<Diagnostic> {
  const [first, ...later] = ownersOf(claims);
  if (!first) return;
  const { app } = first.source;
  const firstLine = kindLineOf(first.object);
  for (const [object, owners] of groupBy(later, (owner) => owner.object)) {
    const line = kindLineOf(object);
    const sources = owners.map(({ source }) => source);
    for (const place of haveSameStart(line, firstLine) ? sourceLinesOf(sources) : placesOf(line, sources)) {
      const apps = [app, ...place.sources.map((source) => source.app)];
      const fails = apps.some(refusesToShare);
      const outcome = fails
        ? 'With FailOnSharedResource=true the sync would fail with: Shared resource found'
        : 'The apps would overwrite each other, and Argo CD would report: SharedResourceWarning';
      yield {
        ...place,
        severity: errorIf(fails && apps.every(({ assumption }) => !assumption)),
        fingerprint: `${object.id.kind} ${object.id.name}`,
        groupKey: app.label,
        message: `${nameOfObject(object)} is also deployed to this cluster by the app "${app.label}"`,
        help: `Keep it in one app, or give each its own name or namespace. ${outcome}`,
        related: [{ at: firstLine, message: `in the app "${app.label}"` }],
      };
    }
  }
}

export const resourceShared = defineRule({
  id: 'resource/shared',
  severity: 'error',
  summary: 'Two apps must not deploy one object to one cluster.',
  details:
    'Only apps that are applied together are compared: those below one root, or the loose files of one folder. CRDs and hooks are never shared, since Argo CD does not compare their owner.',
  checksObjects: true,
  *check(model) {
    for (const { apps } of fleetsOf(model)) {
      if (apps.length < 2) continue;
      for (const claims of rivalClaims(apps.filter(isKnown), model)) yield* checkClaims(claims);
    }
  },
});
