import { buildOptionsOf } from '../../argocd/install/install.ts';
import { absentPathOf } from '../../kustomize/charts.ts';
import type { Absence, Entry, InflatedChart } from '../../kustomize/kustomization.ts';
import { KSOPS_FILES, readsValuesFile } from '../../kustomize/references.ts';
import type { Model } from '../../load/model.ts';
import type { KustomizationUse } from '../../load/uses.ts';
import { dirName, joinPath, relativePath } from '../../tree/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import { get, getText } from '../../yaml/node.ts';
import { hasPlaceholder } from '../../yaml/placeholder.ts';
import { type Diagnostic, errorIf, type MissingPath } from '../diagnostic.ts';
import { defineRule } from '../rule.ts';
import { pluginWriting } from '../shared/builds.ts';
import { entriesOf, NO_KUSTOMIZATION, NO_SUCH_FILE } from '../shared/uses.ts';

type MissingTarget = Extract<Entry['target'], { kind: 'missing' }>;

const WORDS: Partial<Record<Absence, { problem: string; quote: string }>> = {
  absent: { problem: 'does not exist', quote: NO_SUCH_FILE },
  outside: { problem: 'leaves the repository', quote: NO_SUCH_FILE },
  absolute: { problem: 'is absolute, so it is not looked up in the repository', quote: NO_SUCH_FILE },
  loop: { problem: 'is a loop of symlinks', quote: 'too many links' },
  'is-file': { problem: 'is a file, but a component must be a folder', quote: 'must build at directory' },
  'is-directory': { problem: 'is a folder, but this field needs a file', quote: 'must resolve to a file' },
  'no-kustomization': { problem: 'is a folder with no kustomization', quote: NO_KUSTOMIZATION },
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

const isIgnored = (tree: Tree, path: string, { checkout, ignoredPaths }: Model): boolean =>
  tree === checkout && ignoredPaths.has(path);

/** Why something other than the repository may put the file there. */
function whyFileMayExist({ tree, path, why }: MissingTarget, use: KustomizationUse, model: Model): string | undefined {
  if (why === 'absolute') {
    const loadsOutsideRoot = model.installs.some((install) => buildOptionsOf(install)?.loadsOutsideRoot);
    return loadsOutsideRoot ? 'the repo-server may have it' : undefined;
  }
  if (why !== 'absent' && why !== 'no-kustomization') return undefined;
  if (isIgnored(tree, path, model)) return 'git ignores it, so something else may write it';
  const writer = pluginWriting([path], use, model);
  return writer && `the plugin "${writer}" may write it`;
}

function kindWantedBy({ role }: Entry): MissingPath['wants'] {
  if (role === 'component') return 'directory';
  return role === 'patch' || role === 'data' ? 'file' : 'either';
}

/** The entry's value with another path in it. It keeps a generator's `key=`, a leading `./` and a trailing slash. */
function respell({ node, path }: Entry, directory: string, other: string): string {
  const beforePath = node.value.slice(0, -path.length);
  const relative = relativePath(directory, other);
  const leadingDot = path.startsWith('./') && !relative.startsWith('..') ? './' : '';
  const trailingSlash = path.endsWith('/') ? '/' : '';
  return beforePath + leadingDot + relative + trailingSlash;
}

function inEntry(entry: Entry, use: KustomizationUse, model: Model): Diagnostic | undefined {
  const { target, node: at } = entry;
  if (target.kind !== 'missing' || entry.remote) return undefined;
  const { tree, path, why } = target;
  const words = WORDS[why];
  if (!words) return undefined;
  // A patch that is written out as a bare item is no file name. Where it is rejected, kustomize/invalid says so.
  if (entry.field === 'patches' && at.keyStart < 0 && entry.path.includes('\n')) return undefined;

  const caveat = whyFileMayExist(target, use, model);
  const namesInFolder = why === 'no-kustomization' ? tree.children(path) : [];
  const advice = entry.field === KSOPS_FILES ? encryptedFilesBeside(tree, path) : adviceFor(entry, namesInFolder);
  const mayBeTypo = why === 'absent' && !caveat && tree === use.kustomization.tree;
  const spell = (other: string): string => respell(entry, use.kustomization.directory, other);
  return {
    at,
    severity: errorIf(!caveat),
    message: `"${entry.path}" ${words.problem}${caveat ? `; ${caveat}` : ''}`,
    help: `${advice}Kustomize would report: ${words.quote}`,
    missingPath: mayBeTypo ? { tree, path, wants: kindWantedBy(entry), spell } : undefined,
  };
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
      const diagnostic = inEntry(entry, use, model);
      if (diagnostic) yield { kustomization: use, ...diagnostic };
    }
    for (const use of model.kustomizations) {
      for (const chart of use.kustomization.charts) {
        const diagnostic = inChart(chart, use);
        if (!diagnostic) continue;
        const { tree } = use.kustomization;
        const path = absentPathOf(chart, tree);
        const caveat = path && whyFileMayExist({ kind: 'missing', why: 'absent', tree, path }, use, model);
        const message = caveat ? `${diagnostic.message}; ${caveat}` : diagnostic.message;
        yield { kustomization: use, ...diagnostic, message, severity: errorIf(!caveat) };
      }
    }
  },
});
