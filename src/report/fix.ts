// Whether a finding's value can be rewritten without changing anything else.

import type { App, Source } from '../argocd/application.ts';
import { type FileText, type Span, textOf } from '../common/file.ts';
import { maskCredentials } from '../common/mask.ts';
import { cached, memoize } from '../common/memo.ts';
import type { Model } from '../load/model.ts';
import { standsWithoutApps } from '../load/uses.ts';
import { isWithin } from '../tree/paths.ts';
import { walk } from '../yaml/edit.ts';
import { get, isNode, isText, keyOf, type Node, type Text } from '../yaml/node.ts';
import { isTimestamp, plainScalar } from '../yaml/plain.ts';
import { positionOf } from '../yaml/position.ts';
import { missingEntryAt } from './entries.ts';
import type { Finding } from './finding.ts';
import type { Fix } from './report.ts';

function* valuesIn(node: Node | undefined): Generator<Node> {
  for (const inner of walk(node)) if (inner.kind === 'scalar' || inner.kind === 'unknown') yield inner;
}

/** How many fields of all apps each written value fills, by file and offset. */
const fieldsFilled = memoize(({ apps }: Model) => {
  const index = new Map<FileText, Map<number, number>>();
  for (const { node } of apps) {
    for (const { file, start } of valuesIn(node)) {
      const counts = cached(index, file, () => new Map());
      counts.set(start, (counts.get(start) ?? 0) + 1);
    }
  }
  return index;
});

/** An alias has the position of its anchor's value. */
const isAnchored = ({ file, start }: Span): boolean =>
  /(^|[\s[{,])&[\w-]+\s+(!\S*\s+)?$/.test(file.text.slice(Math.max(0, start - 200), start));

/** Whether a template also builds another of the app's fields from this value, as in `name: "{{dir}}-prod"`. */
function feedsTemplate(at: Text, { node }: App): boolean {
  const key = at.keyStart < 0 ? undefined : textOf(keyOf(at));
  const fields = [...valuesIn(get(node, 'metadata')), ...valuesIn(get(node, 'spec'))];
  return fields.some((field) => {
    const written = textOf(field);
    const actions = written.match(/\{\{.*?\}\}/g) ?? [];
    if (actions.length === 0) return false;
    const namesKey = key !== undefined && actions.some((action) => action.split(/[^\w-]+/).includes(key));
    const gotValueFromAction = isText(field) && field.value.includes(at.value) && !written.includes(at.value);
    return namesKey || gotValueFromAction;
  });
}

/** Whether a path means the same to all these sources. */
function resolvesAlike(at: Text, sources: readonly Source[]): boolean {
  const trees = new Set(sources.map(({ revision }) => revision.kind === 'found' && revision.tree));
  const folders = new Set(sources.map(({ folder }) => folder?.kind === 'found' && folder.path));
  const startsAtRoot = /^[$/]/.test(at.value);
  return trees.size === 1 && (folders.size === 1 || startsAtRoot);
}

/** Whether something beyond the finding depends on the value. */
function isShared(at: Text, { sources, apps, missingPath, kustomization }: Finding, model: Model): boolean {
  if (isAnchored(at)) return true;
  // An entry of a kustomization file is no field of an app.
  if (kustomization && standsWithoutApps(kustomization)) return false;
  const filled = fieldsFilled(model).get(at.file)?.get(at.start);
  if (filled === undefined) return false;
  const servesHealthySources = filled > sources.length;
  if (servesHealthySources || (missingPath && !resolvesAlike(at, sources))) return true;
  return apps.some((app) => feedsTemplate(at, app));
}

function isListedBeside(at: Span, path: string, model: Model): boolean {
  const entries = missingEntryAt(at, model)?.kustomization.entries ?? [];
  return entries.some(
    ({ target }) =>
      (target.kind === 'file' && target.file.path === path) ||
      (target.kind === 'directory' && target.kustomization.directory === path),
  );
}

/** Kustomize refuses a file that is not at or below the folder of the kustomization that names it. */
function breaksLoadRestriction(at: Span, path: string, model: Model): boolean {
  const folder = missingEntryAt(at, model)?.kustomization.directory;
  return folder !== undefined && !isWithin(path, folder) && model.checkout.lookup(path).kind === 'file';
}

/** Characters that need no escape in quotes, and that start no comment, key, tag, alias or collection outside them. */
const SAFE_TEXT = /^[\w./$][\w./$@:?&=%+~-]*(?<!:)$/;
/** What follows a value inside `[...]` or `{...}`, after any space and comments. */
const FLOW_CONTINUES = /(?:\s|#.*$)*[,\]}]/my;

function isInFlow({ file, end }: Span): boolean {
  FLOW_CONTINUES.lastIndex = end;
  return FLOW_CONTINUES.test(file.text);
}

/**
 * Whether YAML reads the replacement as that same string. `on` and `1.10` are refused even inside quotes,
 * since a chart may print the value without them.
 */
function readsAsWritten(replacement: string, at: Text): boolean {
  if (!SAFE_TEXT.test(replacement) || plainScalar(replacement) !== replacement || isTimestamp(replacement))
    return false;
  // In a flow collection, Go's parser ends an unquoted value at a question mark.
  const isQuoted = /^["']/.test(textOf(at));
  return isQuoted || !replacement.includes('?') || !isInFlow(at);
}

/** Only a value that stands in the file as it is, and that needs no quoting, is rewritten. */
function rewrite(at: Text, replacement: string): Fix | null {
  const written = textOf(at);
  const offset = written.indexOf(at.value);
  const standsAsItIs = offset >= 0 && /^(["']?|[>|][-+]?\s+)$/.test(written.slice(0, offset));
  // A fix is printed in full, so it must hold no credentials.
  const holdsCredentials = [at.value, replacement].some((text) => maskCredentials(text) !== text);
  if (!standsAsItIs || holdsCredentials || !readsAsWritten(replacement, at)) return null;
  const start = at.start + offset;
  return { ...positionOf({ file: at.file, start, end: start + at.value.length }), original: at.value, replacement };
}

/** `path` is what the finding's missing path is known to stand for. */
export function fixOf(finding: Finding, path: string | undefined, model: Model): Fix | null {
  const { at } = finding;
  if (!isNode(at) || !isText(at) || at.file.origin.kind !== 'checkout') return null;
  // Correcting an entry to a path that its kustomization already lists would list it twice.
  const isUsable = path !== undefined && !isListedBeside(at, path, model) && !breaksLoadRestriction(at, path, model);
  const respelt = isUsable ? finding.missingPath?.spell(path) : undefined;
  const replacement = finding.fix ?? respelt;
  return replacement === undefined || isShared(at, finding, model) ? null : rewrite(at, replacement);
}
