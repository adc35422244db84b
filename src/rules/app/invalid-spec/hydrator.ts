// What the source hydrator demands beyond the CRD (validateSourceHydrator and validateApplications).
import type { App } from '../../../argocd/application.ts';
import { fieldOf } from '../../../argocd/source/spec.ts';
import { featureHolds, holds, isAtLeast, type Version } from '../../../argocd/version.ts';
import { groupBy } from '../../../common/collections.ts';
import { cleanPath } from '../../../golang/strings.ts';
import type { Model } from '../../../load/model.ts';
import { getRaw } from '../../../yaml/edit.ts';
import { get, isText, type Node } from '../../../yaml/node.ts';
import { type Diagnostic, errorIf } from '../../diagnostic.ts';
import { siblingApps } from '../../shared/siblings.ts';
import { consequence } from '../../shared/sources.ts';

function hydratorOf({ spec, isPartial }: App, versions: readonly Version[]): Node | undefined {
  const hydrator = isPartial ? undefined : get(spec, 'sourceHydrator');
  return hydrator && featureHolds(versions, 'sourceHydrator') !== 'never' ? hydrator : undefined;
}

export function* inHydrator(app: App, { versions }: Model): Generator<Diagnostic> {
  const hydrator = hydratorOf(app, versions);
  if (!hydrator) return;
  for (const key of ['syncSource', 'hydrateTo']) {
    const at = get(hydrator, key, 'targetBranch');
    if (!isText(at) || at.value !== '') continue;
    const help = consequence(app, `spec.sourceHydrator.${key}.targetBranch is required`);
    yield { at, message: 'targetBranch is empty', help };
  }
  const path = get(hydrator, 'syncSource', 'path');
  const isRoot = isText(path) && ['.', '/'].includes(cleanPath(path.value));
  const isRefused = holds(versions, (version) => isAtLeast(version, '3.2'));
  if (!isRoot || isRefused === 'never') return;
  const outcome = /^[./]?$/.test(path.value)
    ? 'Kubernetes would refuse it with: in body should match'
    : 'the hydrator would report: app is configured to hydrate to the repository root';
  yield {
    at: path,
    severity: errorIf(isRefused),
    message: 'the sync path is the root of the repository',
    help: `Name a folder. From Argo CD 3.2, ${outcome}`,
  };
}

/** What the hydrator compares, all of it as written. Undefined where a part is not known. */
function targetOf(app: App, versions: readonly Version[]): string | undefined {
  const hydrator = app.assumption ? undefined : hydratorOf(app, versions);
  if (!hydrator) return undefined;
  const syncURL = fieldOf(hydrator, 'syncSource', 'repoURL');
  const parts = [
    fieldOf(hydrator, 'drySource', 'repoURL'),
    fieldOf(hydrator, 'drySource', 'targetRevision'),
    fieldOf(hydrator, 'hydrateTo', 'targetBranch') ?? fieldOf(hydrator, 'syncSource', 'targetBranch'),
    fieldOf(hydrator, 'syncSource', 'path'),
    ...(syncURL ? [syncURL] : []),
  ];
  return parts.every(isText) ? JSON.stringify(parts.map(({ value }) => value)) : undefined;
}

/** Apps of different parents may belong to different installs, so only siblings are compared. */
export function* sharedHydrationTargets(model: Model): Generator<Diagnostic> {
  if (!model.apps.some(({ spec }) => get(spec, 'sourceHydrator'))) return;
  const pathOf = ({ spec }: App): Node | undefined => get(spec, 'sourceHydrator', 'syncSource', 'path');
  for (const siblings of siblingApps(model)) {
    for (const [target, [first, ...others]] of groupBy(siblings, (app) => targetOf(app, model.versions))) {
      const firstPath = first && pathOf(first);
      if (target === undefined || !firstPath) continue;
      for (const app of others.filter(({ label }) => label !== first.label)) {
        yield {
          at: pathOf(app) ?? app.at,
          apps: [app],
          message: `"${first.label}" is hydrated to "${getRaw(firstPath)}" of the same branch`,
          help: `Give each app a path of its own. ${consequence(app, 'hydrator uses the same destination')}`,
          related: [{ at: firstPath, message: 'the first of them' }],
        };
      }
    }
  }
}
