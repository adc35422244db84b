// Makes one edit of one object, and decides whether its failure is a fault or only a gap.

import type { Span } from '../common/file.ts';
import { describeType } from '../yaml/edit.ts';
import { isText, type Node } from '../yaml/node.ts';
import { hasPlaceholder } from '../yaml/placeholder.ts';
import { isTemplateAt } from '../yaml/template.ts';
import { addValueGap, type Step, unmodelled } from './accumulator.ts';
import { describeObject, isCertain, type Resource, withBody, withContent, withUnknownContent } from './resource.ts';
import { settleLinks } from './scalars.ts';

interface RefusalReason {
  /** The message, given the words for the object. */
  readonly describe: (object: string) => string;
  readonly help: string;
  /** The value that the edit stumbled on. */
  readonly culprit?: Node;
  /** Overrides the line of the edit as a whole. */
  readonly at?: Span;
  readonly since?: string;
  /** Another tool may change what the edit says before kustomize reads it. */
  readonly isTemplated?: boolean;
}

/** Thrown where kustomize returns an error. */
export class Refusal extends Error {
  constructor(readonly reason: RefusalReason) {
    super(reason.help);
  }
}

export const wrongShape = (culprit: Node, field: string, wanted: string, quote = 'wrong node kind'): Refusal =>
  new Refusal({
    culprit,
    describe: (object) => `${field} of ${object} has ${describeShape(culprit)} where kustomize needs ${wanted}`,
    help: `Kustomize would report: ${quote}`,
  });

/** Names no value, since it may be another repository's. */
function describeShape(node: Node): string {
  if (node.kind !== 'scalar') return describeType(node);
  return node.value === null ? 'nothing' : `a ${typeof node.value}`;
}

export interface Edit {
  /** The line that asks for it. */
  readonly at: Span | (() => Span);
  readonly change: (body: Node) => Node;
  /** It reads or writes the object's kind, name or namespace. */
  readonly touchesId?: boolean;
  /** It may change any field, so all of them are unknown if it fails. */
  readonly touchesAll?: boolean;
  readonly since?: string;
}

export function rewrite(step: Step, resource: Resource, edit: Edit): Resource {
  const before = edit.touchesId ? resource.body() : resource.content();
  if (!before) return resource;
  try {
    const changed = edit.change(before);
    if (changed === before) return resource;
    if (resource.notes.hasLinks) step.into.budget.walk(changed);
    const after = resource.notes.hasLinks ? settleLinks(changed) : changed;
    return edit.touchesId ? withBody(resource, after) : withContent(resource, after);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return reportRefusal(step, resource, edit, error.reason);
  }
}

const DOES_NOT_APPLY = unmodelled('an edit does not apply to what is known of it');

export function reportRefusal(
  step: Step,
  resource: Resource,
  edit: Omit<Edit, 'change'>,
  reason: RefusalReason,
): Resource {
  const { culprit, describe, help, since = edit.since } = reason;
  const at = reason.at ?? (typeof edit.at === 'function' ? edit.at() : edit.at);
  const mayBeFilledIn = culprit && ((isText(culprit) && hasPlaceholder(culprit.value)) || isTemplateAt(culprit));
  const isKnown = isCertain(resource) && !resource.notes.isOpaque && !step.into.config.isPartial;
  if (!isKnown || reason.isTemplated || mayBeFilledIn) {
    addValueGap(step.into, at, DOES_NOT_APPLY);
    return edit.touchesAll ? withUnknownContent(resource, at, DOES_NOT_APPLY) : resource;
  }
  const related = culprit && { at: culprit, message: 'the value' };
  step.fail({ kind: 'invalid', at, message: describe(describeObject(resource)), help, since, related });
  // With `since`, an older kustomize skips the edit, so the object stays as it was.
  return edit.touchesAll && !since ? withUnknownContent(resource, at, DOES_NOT_APPLY) : resource;
}
