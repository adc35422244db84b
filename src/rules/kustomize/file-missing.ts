import { buildOptionsOf } from '../../argocd/install/install.ts';
import type { Absence, Entry, InflatedChart } from '../../kustomize/kustomization.ts';
import { KSOPS_FILES, readsValuesFile } from '../../kustomize/references.ts';
import type { Model } from '../../load/model.ts';
import type { KustomizationUse } from '../../load/uses.ts';
import { dirName, joinPath, relativePath } from '../../tree/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import { get, getText } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import { type Diagnostic, errorIf } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { pluginWriting } from '../shared/builds.ts';
import { entriesOf } from '../shared/uses.ts';

const NO_SUCH_FILE = 'no such file or directory';

const WORDS: Partial<Record<Absence, readonly [problem: string, quote: string]>> = {
  absent: ['does not exist', NO_SUCH_FILE],
  outside: ['leaves the repository', NO_SUCH_FILE],
  absolute: ['is absolute, so it is not looked up in the repository', NO_SUCH_FILE],
  loop: ['is a loop of symlinks', 'too many links'],
  'is-file': ['is a file, but a component must be a folder', 'must build at directory'],
  'is-directory': ['is a folder, but this field needs a file', 'must resolve to a file'],
  'no-kustomization': [
    'is a folder with no kustomization',
    "unable to find one of 'kustomization.yaml', 'kustomization.yml' or 'Kustomization'",
  ],
};

function adviceFor({ path }: Entry, names: readonly string[]): string {
  const misnamed = names.find((name) => /^[ck]ustomi[sz]\w*\.ya?ml$/i.test(name));
  if (misnamed) return `Rename its ${misnamed} to kustomization.yaml. `;
  if (/\S - \S/.test(path)) return 'The next entry is indented too far, and has become a part of this one. ';
  return /[*?]/.test(path) ? 'Kustomize has no globs: list each file. ' : '';
}

/** The encrypted files beside a missing one, of which one is likely the same under a new name. */
function encryptedFilesBeside(tree: Tree, path: string): string {
  const names = tree.children(dirName(path)).filter((name) => /\.(enc|sops)\b/.test(name));
  return names.length > 0 && tree.origin.kind !== 'foreign' ? `The folder has ${names.slice(0, 5).join(', ')}. ` : '';
}

/** Why something other than the repository may put the file there. */
function excuseFor(path: string, use: KustomizationUse, model: Model): string | undefined {
  if (use.kustomization.tree === model.checkout && model.ignoredPaths.has(path))
    return 'git ignores it, so something else may write it';
  const writer = pluginWriting([path], use, model);
  return writer && `the plugin "${writer}" may write it`;
}

function inChart(
  { node, path, isLocal, remote }: InflatedChart,
  { kustomization: { tree } }: KustomizationUse,
): Diagnostic | undefined {
  const at = getText(node, 'name');
  if (!at || hasPlaceholder(path) || tree.lookup(path).kind === 'submodule') return undefined;
  if (!isLocal && !get(node, 'repo')) {
    return {
      at,
      message: `the chart "${at.value}" has no repo, and "${path}" does not exist`,
      help: 'Kustomize would report: no repo specified for pull, no chart found',
    };
  }
  const pulled = remote?.pulled.status === 'found' ? remote.pulled.tree : undefined;
  const needsDefaults = (isLocal || pulled) && !getText(node, 'valuesFile') && readsValuesFile(node);
  const defaults = pulled ? pulled.lookup('values.yaml') : tree.lookup(joinPath(path, 'values.yaml'));
  if (!needsDefaults || defaults.kind === 'file') return undefined;
  return {
    at,
    message: `the chart "${at.value}" has no values.yaml, which kustomize reads unless valuesFile is set`,
    help: `${pulled ? 'Set valuesFile' : 'Add an empty one'}. Kustomize would report: ${NO_SUCH_FILE}`,
  };
}

export const kustomizeFileMissing = defineRule({
  id: 'kustomize/file-missing',
  severity: 'error',
  summary: 'Every entry of a kustomization must name a file, or a folder that has a kustomization.',
  details:
    "This covers every field that names one, the paths inside builtin plugin configs and ksops generators, and an Application's own components and patches. It is a warning if git ignores the file, or a plugin's commands mention it.",
  belongsTo: 'kustomization',
  *check(model) {
    for (const { use, entry } of entriesOf(model)) {
      const { target, node: at, role } = entry;
      const words = target.kind === 'missing' && !entry.remote ? WORDS[target.why] : undefined;
      if (target.kind !== 'missing' || !words) continue;
      // A patch that is written out as a bare item is no file name. Where it is rejected, kustomize/invalid says so.
      if (entry.field === 'patches' && at.keyStart < 0 && entry.path.includes('\n')) continue;
      const { tree, path, why } = target;
      const mayBeOnServer =
        why === 'absolute' && model.installs.some((install) => buildOptionsOf(install)?.loadsOutsideRoot);
      const mayBeWritten = why === 'absent' || why === 'no-kustomization';
      const excuse = mayBeWritten ? excuseFor(path, use, model) : mayBeOnServer && 'the repo-server may have it';
      const wants = role === 'component' ? 'directory' : role === 'patch' || role === 'data' ? 'file' : 'either';
      const spell = (other: string): string => {
        const relative = (entry.path.startsWith('./') ? './' : '') + relativePath(use.kustomization.directory, other);
        return (
          at.value.slice(0, -entry.path.length) +
          relative.replace(/^\.\/\.\./, '..') +
          (entry.path.endsWith('/') ? '/' : '')
        );
      };
      const advice =
        entry.field === KSOPS_FILES
          ? encryptedFilesBeside(tree, path)
          : adviceFor(entry, why === 'no-kustomization' ? tree.children(path) : []);
      yield {
        kustomization: use,
        at,
        severity: excuse ? 'warning' : 'error',
        message: `"${entry.path}" ${words[0]}${excuse ? `; ${excuse}` : ''}`,
        help: `${advice}Kustomize would report: ${words[1]}`,
        missingPath:
          why === 'absent' && !excuse && tree === use.kustomization.tree ? { tree, path, wants, spell } : undefined,
      };
    }
    for (const use of model.kustomizations) {
      for (const chart of use.kustomization.charts) {
        const diagnostic = inChart(chart, use);
        if (!diagnostic) continue;
        const isIgnored = model.ignoredPaths.has(chart.path);
        yield { kustomization: use, ...diagnostic, severity: errorIf(!isIgnored) };
      }
    }
  },
});
