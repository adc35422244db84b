import type { Source } from '../../argocd/application.ts';
import { type ImportFault, isImportFault } from '../../jsonnet/import-fault.ts';
import { dirName, joinPath, relativePath } from '../../tree/paths.ts';
import { getTexts } from '../../yaml/node.ts';
import { type Diagnostic, errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { jsonnetFaults } from './shared.ts';

function diagnosticOf({ at, tree, written, tried, message, help }: ImportFault): Diagnostic {
  const [path] = tried;
  const spell = (other: string): string => relativePath(dirName(at.file.path), other);
  return {
    at,
    message,
    help,
    fingerprint: written,
    missingPath: path === undefined ? undefined : { tree, path, wants: 'file', spell },
    wouldBeFixedBy: (file) => tried.includes(file),
  };
}

/** For an entry of `libs` that would supply the import if it started at the app's folder. */
function adviceOnLibs({ tree, written }: ImportFault, source: Source | undefined): string {
  if (source?.folder?.kind !== 'found') return '';
  const { path } = source.folder;
  const meant = getTexts(source.tooling.settings, 'directory', 'jsonnet', 'libs')
    .map(({ value }) => joinPath(path, value))
    .find((folder) => tree.lookup(joinPath(folder, written)).kind === 'file');
  return meant ? `The paths in libs start at the repository's root: write "${meant}". ` : '';
}

export const jsonnetImportMissing = defineRule({
  id: 'jsonnet/import-missing',
  severity: 'error',
  summary: 'A Jsonnet import must lead to a file.',
  details:
    "It is looked for beside the importing file, then in `libs` from last to first, then in the app's folder. The paths in `libs` start at the repository's root. Jsonnet is lazy, so it is an error only where the value is known to be needed. See [Jsonnet](jsonnet.md).",
  belongsTo: 'file',
  hidesAppsIn: ({ at }) => at.file.path,
  *check(model) {
    const { pluginImports, ignoredPaths } = model.jsonnet;
    for (const [fault, blame] of jsonnetFaults(model)) {
      if (!isImportFault(fault)) continue;
      const isIgnored = fault.tree === model.checkout && fault.tried.some((path) => ignoredPaths.has(path));
      yield {
        ...diagnosticOf(fault),
        ...blame,
        severity: errorIf(!fault.isUncertain && !isIgnored),
        message: isIgnored ? `the import "${fault.written}" is not found, and git ignores its path` : fault.message,
        help: `${adviceOnLibs(fault, blame.sources?.[0])}${fault.help} Argo CD would report: couldn't open import`,
      };
    }
    for (const [source, faults] of pluginImports)
      for (const fault of faults) yield { ...diagnosticOf(fault), sources: [source], severity: 'warning' };
  },
});
