import { defineRule } from '../rule.ts';
import { releaseFaults } from '../shared/releases.ts';
import { inArguments } from './render-failed/arguments.ts';

export const helmRenderFailed = defineRule({
  id: 'helm/render-failed',
  severity: 'error',
  summary: "A chart must render with its app's values.",
  details:
    "The `helm` on PATH is run with Argo CD's arguments. With guessed values it is unverified, unless a template does not parse or the chart rendered on the base.",
  belongsTo: 'file',
  *check(model) {
    for (const source of model.sources) yield* inArguments(source, model);
    yield* releaseFaults(model, ['syntax', 'template'], (chart) => `the chart "${chart}" does not render: `);
  },
});
