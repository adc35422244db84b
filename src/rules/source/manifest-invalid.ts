import type { Source } from '../../argocd/application.ts';
import { type Install, mentions } from '../../argocd/install/install.ts';
import type { Model } from '../../load/model.ts';
import { get } from '../../yaml/node.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { consequence, plainDirectories } from '../shared/sources.ts';
import { untrackable } from './manifest-invalid/tracking.ts';

const DEFAULT_MOST_BYTES = 10_000_000;
const SIZE_PARAMETER = 'reposerver.max.combined.directory.manifests.size';

const hasDefaultSize = (install: Install): boolean =>
  install.settings !== undefined &&
  !get(install.parameters, SIZE_PARAMETER) &&
  !mentions(install, '--max-combined-directory-manifests-size') &&
  !mentions(install, 'MAX_COMBINED_DIRECTORY_MANIFESTS_SIZE');

function tooLarge(source: Source, model: Model): Diagnostic {
  const message = 'the selected files hold more than the 10 MB that Argo CD reads by default';
  const quote = 'exceeded max combined manifest file size';
  const isCertain = model.installsOf(source.app).every(hasDefaultSize);
  return {
    at: source.path ?? source.node,
    sources: [source],
    message,
    help: `Split the app, or raise ${SIZE_PARAMETER}. ${consequence(source.app, quote)}`,
    unverified: isCertain ? undefined : { reason: 'limit', message },
  };
}

export const sourceManifestInvalid = defineRule({
  id: 'source/manifest-invalid',
  severity: 'error',
  summary: 'Every file that a directory app selects must load.',
  details:
    'A JSON file must be one object with a `kind`. A YAML file that starts with something else is skipped, unless its text has all of `apiVersion:`, `kind:` and `metadata:`. The annotations or labels in which Argo CD tracks an object must all be strings. Together the files may hold 10 MB, unless the install allows more.',
  belongsTo: 'file',
  *check(model) {
    for (const [{ files }, sources] of plainDirectories(model)) {
      const bytes = files.reduce((sum, { file }) => sum + file.bytes.length, 0);
      if (bytes > DEFAULT_MOST_BYTES) yield* sources.map((source) => tooLarge(source, model));
      yield* untrackable(files, sources, model);
      // All of these sources have the same output.
      const faults = (sources[0] && model.outputOf(sources[0])?.faults) ?? [];
      for (const { kind, at, message, help } of faults)
        if (kind === 'invalid') yield { at, message, help, sources, fingerprint: message };
    }
  },
});
