import { defineRule } from '../rule.ts';
import { isRawOverTool, isRenderedByPlugin, sourcesBy } from '../shared/sources.ts';

export const sourceManifestInvalid = defineRule({
  id: 'source/manifest-invalid',
  severity: 'error',
  summary: 'Every file that a directory app selects must load.',
  details:
    'A JSON file must be one object with a `kind`. A YAML file that starts with something else is skipped, unless its text has all of `apiVersion:`, `kind:` and `metadata:`.',
  *check(model) {
    for (const [{ files }, all] of sourcesBy(model, ({ contents }) => contents.directory)) {
      const sources = all.filter((source) => !isRenderedByPlugin(source, model) && !isRawOverTool(source));
      for (const { invalid } of sources.length > 0 ? files : []) {
        if (!invalid) continue;
        const help =
          "Move the file, or leave it out with directory.exclude. Argo CD would report: Failed to unmarshal: Object 'Kind' is missing";
        yield {
          at: invalid.at,
          sources,
          detail: invalid.message,
          message: `a directory app reads this file as a manifest, but it holds ${invalid.message}`,
          help,
        };
      }
    }
  },
});
