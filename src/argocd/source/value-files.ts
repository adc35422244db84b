// Where each of a Helm source's value files and file parameters is looked up.
import { urlScheme } from '../../golang/git-url.ts';
import { compileGlob } from '../../golang/glob.ts';
import { hasPlaceholder, placeholderDoubt } from '../../placeholder.ts';
import { isWithin, joinPath } from '../../tree/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import type { Doubt } from '../../unverified.ts';
import { writtenAt } from '../../yaml/edit.ts';
import { get, isText, isTrue, itemsAt, type Node, stringAt } from '../../yaml/node.ts';
import type { Source } from '../application.ts';
import type { Feature } from '../version.ts';

export type Located = Omit<Source, 'valueFiles' | 'contents'>;

export type ValueFileOutcome =
  | { readonly kind: 'found'; readonly tree: Tree; readonly paths: readonly string[] }
  | {
      readonly kind: 'absent' | 'outside' | 'directory' | 'no-match';
      readonly tree: Tree;
      readonly path: string;
      readonly from: string;
    }
  | { readonly kind: 'url'; readonly scheme: string }
  | { readonly kind: 'unknown-ref'; readonly name: string }
  /** Inside a chart that is not downloaded. */
  | { readonly kind: 'in-registry'; readonly path: string }
  /** Its repository or folder was not found, which is said there. */
  | { readonly kind: 'blocked' }
  | { readonly kind: 'unverified'; readonly doubt: Doubt };

export interface ValueFile {
  readonly node: Node;
  /** The name of a file parameter. Undefined for a value file. */
  readonly parameter?: string;
  /** The source that `$name/` refers to. */
  readonly ref?: Located;
  readonly outcome: ValueFileOutcome;
}

/** Replaces Argo CD's build variables. Undefined if one that is used is not known. */
export function substitute(text: string, source: Located): string | undefined {
  if (!text.includes('$')) return text;
  const { app } = source;
  const variables: Record<string, Node | undefined> = {
    NAME: app.name,
    NAMESPACE: get(app.spec, 'destination', 'namespace'),
    PROJECT_NAME: get(app.spec, 'project'),
    SOURCE_PATH: source.path,
    SOURCE_REPO_URL: source.repoURL,
    SOURCE_TARGET_REVISION: source.targetRevision,
  };
  let isKnown = true;
  const result = text.replace(/\$(?:\{(\w+)\}|(\w+)|\$)/g, (whole, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? '';
    const node = name.startsWith('ARGOCD_APP_') ? variables[name.slice('ARGOCD_APP_'.length)] : undefined;
    // Any other capital name may be another tool's placeholder. To Argo CD it is empty.
    if (node ? !isText(node) || node.doubt : /^[A-Z]/.test(name) || braced) isKnown = false;
    return whole === '$$' ? '$' : writtenAt(node);
  });
  return isKnown ? result : undefined;
}

export function valueFilesOf(
  source: Located,
  siblings: readonly Located[],
  may: (feature: Feature) => boolean,
): ValueFile[] {
  const helm = get(source.tooling.settings, 'helm');
  const list = get(helm, 'valueFiles');
  const entries = [
    ...(list?.kind === 'unknown' ? [list] : itemsAt(list)).map((node) => ({ node, parameter: undefined })),
    ...itemsAt(helm, 'fileParameters').map((item) => ({ node: get(item, 'path'), parameter: stringAt(item, 'name') })),
  ];
  return entries.flatMap(({ node, parameter }): ValueFile[] => {
    if (node?.kind === 'unknown') return [{ node, parameter, outcome: { kind: 'unverified', doubt: node.doubt } }];
    if (!isText(node) || node.value === '') return [];
    const name = source.isInList ? /^\$([^/{(][^/]*)/.exec(node.value)?.[1] : undefined;
    const ref = siblings.find((sibling) => name !== undefined && writtenAt(sibling.ref) === name);
    if (name !== undefined && !ref) {
      const doubt = siblings.map((sibling) => sibling.ref).find((named) => named?.kind === 'unknown')?.doubt;
      return [{ node, parameter, outcome: doubt ? { kind: 'unverified', doubt } : { kind: 'unknown-ref', name } }];
    }
    const text = substitute(ref ? node.value.slice(`$${name}`.length) || '/' : node.value, source);
    const isValues = parameter === undefined;
    const outcome: ValueFileOutcome =
      text === undefined || hasPlaceholder(text)
        ? { kind: 'unverified', doubt: placeholderDoubt(node.value) }
        : locate(text, ref ?? source, ref !== undefined, isValues && /[*?[]/.test(text) && may('valueFileGlobs'));
    const isForgiven = isValues && isTrue(helm, 'ignoreMissingValueFiles') && may('ignoreMissingValueFiles');
    const isMissing = outcome.kind === 'absent' || outcome.kind === 'no-match';
    return [
      {
        node,
        parameter,
        ref,
        outcome: isMissing && isForgiven ? { kind: 'found', tree: outcome.tree, paths: [] } : outcome,
      },
    ];
  });
}

function locate(text: string, { revision, folder }: Located, isRef: boolean, isGlob: boolean): ValueFileOutcome {
  const scheme = urlScheme(text);
  if (scheme) return { kind: 'url', scheme };
  if (revision.kind === 'registry' && !isRef) return { kind: 'in-registry', path: text };
  if (revision.kind !== 'found') return { kind: 'blocked' };
  const start = isRef || text.startsWith('/') ? { tree: revision.tree, path: '' } : folder?.kind === 'found' && folder;
  if (!start) return { kind: 'blocked' };
  const { tree, path: from } = start;
  const path = joinPath(from, text.replace(/^\/+/, ''));
  const found = tree.lookup(path);
  if (found.kind === 'submodule' || (found.kind === 'outside' && tree !== revision.tree)) {
    return {
      kind: 'unverified',
      doubt: { reason: 'submodule', message: `"${text}" lies across the edge of a submodule` },
    };
  }
  if (found.kind === 'outside') return { kind: 'outside', tree, path, from };
  if (found.kind === 'file') return { kind: 'found', tree, paths: [found.path] };
  if (!isGlob) return { kind: found.kind === 'directory' ? 'directory' : 'absent', tree, path, from };
  const matches = compileGlob(path, 'doublestar');
  const fixed = path.slice(0, Math.max(0, path.lastIndexOf('/', path.search(/[*?[{]/))));
  const paths = tree.files.filter((file) => isWithin(file, fixed) && matches(file)).map((file) => tree.lookup(file));
  const files = paths.flatMap((match) => (match.kind === 'file' ? [match.path] : []));
  return files.length > 0 ? { kind: 'found', tree, paths: files } : { kind: 'no-match', tree, path, from };
}
