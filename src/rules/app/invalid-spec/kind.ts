// Objects that are meant to be Argo CD's, but that Kubernetes would not know as such.
import type { Declaration } from '../../../argocd/declaration.ts';
import type { TreeFile } from '../../../common/file.ts';
import { didYouMean, nearest } from '../../../common/suggest.ts';
import type { Model } from '../../../load/model.ts';
import { get, getText } from '../../../yaml/node.ts';
import { hasPlaceholder } from '../../../yaml/placeholder.ts';
import { readYaml } from '../../../yaml/read.ts';
import type { Diagnostic } from '../../diagnostic.ts';

const API_VERSION = 'argoproj.io/v1alpha1';
const KINDS = ['Application', 'ApplicationSet', 'AppProject'];
const REFUSAL = 'Kubernetes would refuse it with: no matches for kind';

export function* inApiVersion({ node, isCrossplane, isPartial }: Declaration): Generator<Diagnostic> {
  const at = getText(node, 'apiVersion');
  if (!at || at.value === API_VERSION || isCrossplane || isPartial || hasPlaceholder(at.value)) return;
  yield { at, message: `Argo CD has no apiVersion "${at.value}"`, help: `Write "${API_VERSION}". ${REFUSAL}` };
}

function manifestFiles({ looseFiles, kustomizations, checkout }: Model): Set<TreeFile> {
  const files = new Set(looseFiles);
  for (const { kustomization } of kustomizations) {
    for (const { field, target } of kustomization.tree === checkout ? kustomization.entries : []) {
      if (field === 'resources' && target.kind === 'file') files.add(target.file);
    }
  }
  return files;
}

/** Such an object is not in the model at all, so without this nothing would be said of it. */
export function* misspeltKinds(model: Model): Generator<Diagnostic> {
  for (const file of manifestFiles(model)) {
    for (const document of readYaml(file).documents) {
      const { apiVersion, kind } = document.id;
      if (apiVersion !== API_VERSION || KINDS.includes(kind) || kind.endsWith('List')) continue;
      const meant = nearest(kind, KINDS);
      const at = meant && get(document.node(), 'kind');
      if (at) yield { at, message: `Argo CD has no kind "${kind}"`, help: didYouMean(meant) + REFUSAL };
    }
  }
}
