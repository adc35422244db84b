// Objects that are meant to be Argo CD's, but that Kubernetes would not know as such.

import { argoKindOf, type Declaration } from '../../../argocd/declaration.ts';
import { isPresent } from '../../../common/collections.ts';
import { type Span, type TreeFile, textOf } from '../../../common/file.ts';
import { didYouMean, nearest } from '../../../common/suggest.ts';
import { unquote } from '../../../common/words.ts';
import type { Model } from '../../../load/model.ts';
import type { YamlDocument } from '../../../yaml/document.ts';
import { get, getText, isNode, keyOf, type Text } from '../../../yaml/node.ts';
import { hasPlaceholder } from '../../../yaml/placeholder.ts';
import { readYaml } from '../../../yaml/read.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import { plainDirectories } from '../../shared/sources.ts';

const API_VERSION = 'argoproj.io/v1alpha1';
const KINDS = ['Application', 'ApplicationSet', 'AppProject'];
const REFUSAL = 'Kubernetes would refuse it with: no matches for kind';

function wrongApiVersion(at: Text | undefined): Diagnostic | undefined {
  if (!at || at.value === API_VERSION || hasPlaceholder(at.value)) return undefined;
  return { at, message: `Argo CD has no apiVersion "${at.value}"`, help: `Write "${API_VERSION}". ${REFUSAL}` };
}

export function* inApiVersion({ node, isCrossplane, isPartial }: Declaration): Generator<Diagnostic> {
  const diagnostic = isCrossplane || isPartial ? undefined : wrongApiVersion(getText(node, 'apiVersion'));
  if (diagnostic) yield diagnostic;
}

function manifestFiles(model: Model): Set<TreeFile> {
  const { looseFiles, kustomizations, checkout } = model;
  const files = new Set(looseFiles);
  for (const { kustomization } of kustomizations) {
    for (const { field, target } of kustomization.tree === checkout ? kustomization.entries : []) {
      if (field === 'resources' && target.kind === 'file') files.add(target.file);
    }
  }
  for (const [directory] of plainDirectories(model)) {
    for (const { file } of directory.files) if (file.origin.kind === 'checkout') files.add(file);
  }
  return files;
}

/** Other groups have an Application too, so only a near miss of Argo CD's counts. */
function isSlipOfGroup(apiVersion: string): boolean {
  const [group = ''] = apiVersion.normalize('NFKC').trim().split('/');
  return ['argoproj.io', 'argoproj', 'v1alpha1'].includes(group) || nearest(group, ['argoproj.io']) !== undefined;
}

function misspeltIn(document: YamlDocument): Diagnostic | undefined {
  const { id } = document;
  const { apiVersion, kind } = id;
  if (KINDS.includes(kind)) {
    // The wrong version of the right group is a declaration, and is checked as one.
    if (argoKindOf(id) || !isSlipOfGroup(apiVersion)) return undefined;
    return wrongApiVersion(getText(document.node(), 'apiVersion'));
  }
  if (apiVersion !== API_VERSION || kind.endsWith('List')) return undefined;
  // An input method may have left full-width letters, or a space.
  const plain = kind.normalize('NFKC').trim();
  const meant = KINDS.includes(plain) ? plain : nearest(plain, KINDS);
  const at = meant && get(document.node(), 'kind');
  return at ? { at, message: `Argo CD has no kind "${kind}"`, help: didYouMean(meant) + REFUSAL } : undefined;
}

/** Such an object is not in the model at all, so without this nothing would be said of it. */
export function* misspeltKinds(model: Model): Generator<Diagnostic> {
  for (const file of manifestFiles(model)) yield* readYaml(file).documents.map(misspeltIn).filter(isPresent);
}

/** Whether a fault is in the kind or the apiVersion, without which an object is not seen as an app. */
export const namesKind = (at: Span): boolean =>
  isNode(at) && at.keyStart >= 0 && ['kind', 'apiVersion'].includes(unquote(textOf(keyOf(at))));
