// The keys under which a finding is recognised on the other side of a change.

import type { FileText } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { Model } from '../load/model.ts';
import { lineIndex } from '../yaml/position.ts';
import { parseYaml } from '../yaml/read.ts';
import { missingEntryAt } from './entries.ts';
import type { Finding } from './run-rules.ts';

/** Their object is the file itself: the same words about another file are another fault. */
const ABOUT_A_FILE: ReadonlySet<string> = new Set([
  'yaml/syntax',
  'source/manifest-invalid',
  'source/symlink-escape',
  'kustomize/invalid',
  'kustomize/resource-invalid',
]);

const isKnownByFile = (rule: string): boolean => ABOUT_A_FILE.has(rule) || /^(kustomize|remote)\//.test(rule);

/** A fault of another tree is told on the line that leads to it, which is not the file at fault. */
const isRelayed = ({ at, referencedFrom, sources, apps }: Finding): boolean =>
  at === referencedFrom ||
  sources.some(({ path, repoURL }) => at === path || at === repoURL) ||
  apps.some((app) => at === app.referencedFrom);

const objectsIn = memoize((file: FileText) => {
  const { documents } = parseYaml(file);
  return {
    starts: documents.map(({ at }) => at.start),
    names: documents.map(({ id: { kind, name } }) => (kind && name ? `${kind} ${name}` : '')),
  };
});

/** The kind and name of the object that a finding is written in. Empty if there is none, as in a kustomization. */
function ownerOf({ at, rule }: Finding): string {
  if (isKnownByFile(rule)) return '';
  const { starts, names } = objectsIn(at.file);
  return names[lineIndex(starts, at.start)] ?? '';
}

export interface Context {
  readonly model: Model;
  /** The name that a file of this side has in the head. */
  pathInHead(path: string): string;
  /** Whether a fault may have left this file with no rename to show for it. */
  mayHaveLeft(path: string): boolean;
  /** Whether a path that is missing on this side was there before, so that the change itself broke what names it. */
  isLost(path: string): boolean;
}

/** Undefined where a finding cannot be recognised in that way. */
export type KeyOf = (finding: Finding, context: Context) => string | undefined;

export const inSameFile: KeyOf = ({ at, identity }, { pathInHead }) => `${pathInHead(at.file.path)}\n${identity}`;

export const inSameObject: KeyOf = (finding, context) => `${ownerOf(finding)}\n${inSameFile(finding, context)}`;

/** An entry that is spelt differently, or in another kustomization, and leads to the same place. */
export const toSamePath: KeyOf = ({ at, rule }, { model }) => {
  const missing = missingEntryAt(at, model);
  return missing && `${rule}\n${missing.entry.field}\n${missing.path}`;
};

/** Only for a finding that its apps identify. */
export const inAnyFile: KeyOf = (finding, { model, isLost }) => {
  const { at, rule, identity } = finding;
  const missing = missingEntryAt(at, model);
  const isBound = ABOUT_A_FILE.has(rule) && !isRelayed(finding);
  return isBound || (missing && isLost(missing.path)) ? undefined : identity;
};

export const inMovedObject: KeyOf = (finding, { mayHaveLeft }) => {
  const { at, rule, identity } = finding;
  const owner = ownerOf(finding);
  if (owner) return `${owner}\n${identity}`;
  return !isKnownByFile(rule) && mayHaveLeft(at.file.path) ? identity : undefined;
};
