import { fieldOf } from '../../argocd/source/spec.ts';
import { unique } from '../../common/collections.ts';
import { byText } from '../../common/memo.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { listOf } from '../../common/words.ts';
import type { Model } from '../../load/model.ts';
import { getRaw } from '../../yaml/edit.ts';
import { isText } from '../../yaml/node.ts';
import { defineRule } from '../rule.ts';
import { globalProjectNames, projectsByName, projectsOf } from '../shared/projects.ts';
import { consequence } from '../shared/sources.ts';

function whyProjectsMayBeHidden(model: Model): UnverifiedReason | undefined {
  const [unnamed] = projectsByName(model).get('') ?? [];
  if (unnamed) {
    const reason = unnamed.name?.kind === 'unknown' ? unnamed.name.why.reason : 'placeholder';
    return { reason, message: 'the name of one project is not known' };
  }
  if (model.unverified.some(({ why }) => why.reason === 'unreadable'))
    return { reason: 'unreadable', message: 'a file that could not be read may define more' };
  const [unrendered] = model.unrenderedApps;
  return unrendered && { reason: unrendered.why.reason, message: 'a chart that was not rendered may define more' };
}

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
    const missing = model.apps.flatMap((app) => {
      const at = fieldOf(app.spec, 'project');
      return isText(at) && at.value !== 'default' && projectsOf(app, model).length === 0 ? { app, at } : [];
    });
    const hidden = whyProjectsMayBeHidden(model);
    if (hidden && missing[0]) {
      const { app, at } = missing[0];
      const message = `no project was found for ${listOf(unique(missing.map((one) => one.at.value)))}, but ${hidden.message}`;
      yield { at, apps: [app], message, help: '', unverified: { ...hidden, message } };
      return;
    }
    const guessFor = byText((name) => didYouMean(nearest(name, [...projects.keys(), 'default'])));
    for (const { app, at } of missing) {
      const [misplaced] = projects.get(at.value) ?? [];
      yield {
        at,
        apps: [app],
        groupKey: at.value,
        message: misplaced
          ? `the project "${at.value}" is in the namespace "${getRaw(misplaced.namespace)}", where this app's Argo CD does not look for projects`
          : `the repository defines projects, but none named "${at.value}"`,
        help:
          (misplaced ? "Move it to Argo CD's own namespace. " : guessFor(at.value)) +
          consequence(app, `Application referencing project ${at.value} which does not exist`),
        related: [misplaced && { at: misplaced.at, message: 'the project' }],
      };
    }
  },
});
