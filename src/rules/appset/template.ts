import type { App } from '../../argocd/application.ts';
import { leftoversIn } from '../../argocd/appset/template-faults.ts';
import { type Span, textOf } from '../../common/file.ts';
import { cached } from '../../common/memo.ts';
import { unquote } from '../../common/words.ts';
import { withText } from '../../yaml/edit.ts';
import { isNode, isText } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { setFaults } from '../shared/sets.ts';

const placeOf = ({ file, start }: Span): string => `${file.path} ${file.origin.commit} ${start}`;

/** The generated apps that are left with a placeholder, by where it is written. */
function appsByLeftover(apps: readonly App[]): Map<string, App[]> {
  const index = new Map<string, App[]>();
  for (const app of apps) {
    if (!app.set || app.assumption) continue;
    for (const leftover of leftoversIn(app.node)) cached(index, placeOf(leftover), () => []).push(app);
  }
  return index;
}

/** What one row rendered must not identify a fault that several rows share. */
function asWritten(at: Span): Span {
  return isNode(at) && isText(at) ? withText(at, unquote(textOf(at))) : at;
}

export const appsetTemplate = defineRule({
  id: 'appset/template',
  severity: 'error',
  summary: "An ApplicationSet's template must render, and leave no placeholder in a field that Argo CD reads.",
  details:
    'Without `goTemplate` an unknown key stays in the text; with it, it becomes `<no value>` or fails. A real function that is not evaluated here makes the value unverified.',
  dependsOnArgoVersion: true,
  // A placeholder that a set is known to leave in its apps is an error, not another tool's.
  replacesUnverified: 'placeholder',
  check(model) {
    const faults = [...setFaults(model, 'template')];
    const apps = appsByLeftover(faults.length > 0 ? model.apps : []);
    return faults.map((fault) => ({ ...fault, at: asWritten(fault.at), apps: apps.get(placeOf(fault.at)) }));
  },
});
