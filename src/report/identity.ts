// How a finding is recognised on the other side of a change: its identity, and the keys that add where it is.

import { type FileText, type Span, textOf } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { Model } from '../load/model.ts';
import type { Diagnostic } from '../rules/diagnostic.ts';
import type { Rule } from '../rules/rule.ts';
import { isNode, keyOf } from '../yaml/node.ts';
import { lineIndex } from '../yaml/position.ts';
import { parseYaml } from '../yaml/read.ts';
import { missingEntryAt } from './entries.ts';
import type { Finding } from './finding.ts';

/** The rule, the key and the value at fault, and the diagnostic's fingerprint. It holds no file and no line. */
export function identityOf(rule: Rule, { at, fingerprint = '' }: Diagnostic): string {
  return JSON.stringify([rule.id, keyTextOf(at), valueTextOf(at, fingerprint !== ''), fingerprint]);
}

const keyTextOf = (at: Span): string => (isNode(at) && at.keyStart >= 0 ? textOf(keyOf(at)) : '');

function valueTextOf(at: Span, hasFingerprint: boolean): string {
  // A list or a mapping may be edited anywhere and still have the same fault.
  if (isNode(at)) return at.kind === 'scalar' ? at.text : '';
  // A span that is no value, such as a key or a broken line, is known by its text unless the rule knows better.
  if (hasFingerprint) return '';
  return textOf(at).split('\n', 1)[0] ?? '';
}

/** What the keys need to know of the side that a finding is on. */
export interface SideContext {
  readonly model: Model;
  /** The name that a file of this side has in the head. */
  pathInHead(path: string): string;
  /** Whether a fault may have left this file with no rename to show for it. */
  mayHaveLeft(path: string): boolean;
  /** Whether a path that is missing on this side was there before, so that the change itself broke what names it. */
  isLost(path: string): boolean;
}

/** Findings of the two sides with the same key may be paired. Undefined where one cannot be recognised in that way. */
export type MatchKey = (finding: Finding, context: SideContext) => string | undefined;

export const inSameFile: MatchKey = ({ at, identity }, { pathInHead }) => `${pathInHead(at.file.path)}\n${identity}`;

export const inSameObject: MatchKey = (finding, context) => `${objectAround(finding)}\n${inSameFile(finding, context)}`;

/** An entry that is spelt differently, or stands in another kustomization, and leads to the same missing path. */
export const toSamePath: MatchKey = ({ at, rule }, { model }) => {
  const missing = missingEntryAt(at, model);
  return missing && `${rule.id}\n${missing.entry.field}\n${missing.path}`;
};

/** Only for pairing app by app, since without the app it says too little. */
export const inAnyFile: MatchKey = (finding, { model, isLost }) => {
  if (finding.rule.belongsTo === 'file' && !sitsOnReference(finding)) return undefined;
  const missing = missingEntryAt(finding.at, model);
  const isBrokenByChange = missing && isLost(missing.path);
  return isBrokenByChange ? undefined : finding.identity;
};

/** An object that was moved to another file, or an unnamed one whose file is gone. */
export const inMovedObject: MatchKey = (finding, { mayHaveLeft }) => {
  const { at, identity } = finding;
  if (!belongsToObject(finding)) return undefined;
  const object = objectAround(finding);
  if (object) return `${object}\n${identity}`;
  return mayHaveLeft(at.file.path) ? identity : undefined;
};

const belongsToObject = ({ rule }: Finding): boolean => (rule.belongsTo ?? 'object') === 'object';

/** Whether it is shown on a line that only leads to the file at fault. */
const sitsOnReference = ({ at, referencedFrom, sources, apps }: Finding): boolean =>
  at === referencedFrom ||
  sources.some(({ path, repoURL }) => at === path || at === repoURL) ||
  apps.some((app) => at === app.referencedFrom);

/** The kind and name of the object that a finding belongs to. Empty if there is none. */
function objectAround(finding: Finding): string {
  if (!belongsToObject(finding)) return '';
  const { starts, names } = documentsOf(finding.at.file);
  return names[lineIndex(starts, finding.at.start)] ?? '';
}

const documentsOf = memoize((file: FileText) => {
  const { documents } = parseYaml(file);
  return {
    starts: documents.map(({ at }) => at.start),
    names: documents.map(({ id: { kind, name } }) => (kind && name ? `${kind} ${name}` : '')),
  };
});
