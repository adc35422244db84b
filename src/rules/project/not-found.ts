import { fieldOf } from '../../argocd/source/spec.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { getRaw } from '../../yaml/edit.ts';
import { isText } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { globalProjectNames, projectsByName, projectsOf } from '../shared/projects.ts';
import { consequence } from '../shared/sources.ts';

export const projectNotFound = defineRule({
  id: 'project/not-found',
  severity: 'warning',
  summary: "Where a repository defines projects, an app's project should be one of them.",
  details:
    'It is a warning because the project may be defined elsewhere. `default` always exists. Argo CD reads projects only from its own namespace.',
  *check(model) {
    const projects = projectsByName(model);
    const global = globalProjectNames(model);
    if ([...projects.keys()].every((name) => global.includes(name))) return;
    // A project with a name that is not known, or a chart that was not rendered, may be the one.
    if (projects.has('') || model.unrenderedApps.length > 0) return;
    for (const app of model.apps) {
      const at = fieldOf(app.spec, 'project');
      if (!isText(at) || at.value === 'default' || projectsOf(app, model).length > 0) continue;
      const [misplaced] = projects.get(at.value) ?? [];
      yield {
        at,
        apps: [app],
        groupKey: at.value,
        message: misplaced
          ? `the project "${at.value}" is in the namespace "${getRaw(misplaced.namespace)}", where this app's Argo CD does not look for projects`
          : `the repository defines projects, but none named "${at.value}"`,
        help:
          (misplaced
            ? "Move it to Argo CD's own namespace. "
            : didYouMean(nearest(at.value, [...projects.keys(), 'default']))) +
          consequence(app, `Application referencing project ${at.value} which does not exist`),
        related: [misplaced && { at: misplaced.at, message: 'the project' }],
      };
    }
  },
});
