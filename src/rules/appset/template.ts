import type { App } from '../../argocd/application.ts';
import { leftoversIn } from '../../argocd/appset/leftovers.ts';
import { groupBy } from '../../common/collections.ts';
import { type Span, textOf } from '../../common/file.ts';
import { cached } from '../../common/memo.ts';
import { unquote } from '../../common/words.ts';
import type { Model } from '../../load/model.ts';
import { withText } from '../../yaml/edit.ts';
import { get, isNode, isText } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { faultsWithDiagnostics } from '../shared/sets.ts';
import { needsNamespace } from './template/needs-namespace.ts';

const placeOf = ({ file, start }: Span): string => `${file.path} ${file.origin.commit} ${start}`;

/** The generated apps that are left with a placeholder, by where it is written. */
function appsByLeftover(apps: readonly App[]): Map<string, App[]> {
  const index = new Map<string, App[]>();
  for (const app of apps) {
    if (!app.set || app.assumption) continue;
    for (const { at } of leftoversIn(app.node)) cached(index, placeOf(at), () => []).push(app);
  }
  return index;
}

const namespacePlaceOf = ({ spec }: App): string | undefined => {
  const namespace = get(spec, 'destination', 'namespace');
  return namespace && placeOf(namespace);
};

/** Whether the span is the destination namespace of one of the apps, and that app has an object for it. */
const isNeededNamespace = (at: Span, apps: readonly App[], model: Model): boolean =>
  apps.some((app) => namespacePlaceOf(app) === placeOf(at) && needsNamespace(app, model));

/** The template's own text in place of one row's result, so that a fault of several rows is one finding. */
function asWritten(at: Span): Span {
  return isNode(at) && isText(at) ? withText(at, unquote(textOf(at))) : at;
}

export const appsetTemplate = defineRule({
  id: 'appset/template',
  severity: 'error',
  summary: "An ApplicationSet's template must render, and leave no placeholder in a field that Argo CD reads.",
  details:
    'Without `goTemplate` an unknown key stays in the text; with it, it becomes `<no value>` or fails. That also breaks inline values where it starts an unquoted value. Nothing reads the namespace of an app with only cluster-scoped objects. `templatePatch` must render to a patch whose values have the types of an Application. A real function that is not evaluated here makes the value unverified.',
  dependsOnArgoVersion: true,
  // A placeholder that a set is known to leave in its apps is an error, not another tool's.
  replacesUnverified: 'placeholder',
  *check(model) {
    const faults = [...faultsWithDiagnostics(model, 'template')];
    if (faults.length === 0) return;
    const withLeftover = appsByLeftover(model.apps);
    const bySet = groupBy(model.apps, ({ set }) => set);
    for (const [{ at, isUncertain, unverified }, diagnostic] of faults) {
      const apps = withLeftover.get(placeOf(at));
      // A fault that is certain, and has no app that is sure to exist, holds for all apps of its set.
      const failing = apps ?? bySet.get(diagnostic.set) ?? [];
      const isNeeded = isUncertain && !unverified && isNeededNamespace(at, failing, model);
      yield { ...diagnostic, at: asWritten(diagnostic.at), apps, severity: isNeeded ? 'error' : diagnostic.severity };
    }
  },
});
