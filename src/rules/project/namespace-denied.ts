import type { Declaration } from '../../argocd/declaration.ts';
import { listsNamespace } from '../../argocd/project.ts';
import { getRaw } from '../../yaml/edit.ts';
import { getTexts, isText } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { fullyKnownProjects } from '../shared/projects.ts';
import { consequence } from '../shared/sources.ts';

/** An entry of `installNamespaces` is empty where the install's namespace is not known. */
function admits({ namespace, spec }: Declaration, wanted: string, installNamespaces: readonly string[]): boolean {
  const own = namespace ? [getRaw(namespace), ...installNamespaces.filter(Boolean)] : installNamespaces;
  const patterns = getTexts(spec, 'sourceNamespaces').map(({ value }) => value);
  return own.includes('') || own.includes(wanted) || listsNamespace(patterns, wanted);
}

export const projectNamespaceDenied = defineRule({
  id: 'project/namespace-denied',
  severity: 'warning',
  summary: "An app outside Argo CD's namespace must be in its project's `sourceNamespaces`.",
  details: "Argo CD's namespace is taken from the project, or else from the install.",
  *check(model) {
    const installNamespaces = model.installs.map(({ namespace }) => namespace ?? '');
    for (const app of model.apps) {
      const { namespace: at } = app;
      const projects = fullyKnownProjects(app, model);
      const [project] = projects;
      if (!isText(at) || !project) continue;
      if (projects.some((one) => admits(one, at.value, installNamespaces))) continue;
      const name = getRaw(project.name);
      const quote = `application '${app.label}' in namespace '${at.value}' is not permitted to use project '${name}'`;
      yield {
        at,
        apps: [app],
        groupKey: `${name} ${at.value}`,
        message: `the project "${name}" does not list "${at.value}" under sourceNamespaces`,
        help: `Add it there, or move the app to Argo CD's own namespace. ${consequence(app, quote)}`,
        related: [{ at: project.at, message: 'the project' }],
      };
    }
  },
});
