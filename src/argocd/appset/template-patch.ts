// Mirrors applyTemplatePatch: the rendered text is decoded as an Application, then merged as a strategic merge patch.

import type { UnverifiedReason } from '../../common/unverified.ts';
import { hasContent } from '../../yaml/document.ts';
import { compose, newMapping, setIn } from '../../yaml/edit.ts';
import { isJson } from '../../yaml/json.ts';
import { get, getFields, type Node, type Text } from '../../yaml/node.ts';
import { parseEmbedded, parseYaml } from '../../yaml/read.ts';
import { traceRendered } from '../../yaml/trace.ts';
import { sourceKeysOf } from '../source/spec.ts';
import type { SetContext } from './context.ts';
import { decodePatch } from './decode-patch.ts';
import { FAILED, type RenderError, type Renderer } from './render.ts';
import type { Row } from './row.ts';
import { brokenYamlIn } from './sketch.ts';
import { patchApplication } from './strategic-merge.ts';
import { hideMentioned } from './unrendered-patch.ts';

export interface Patched {
  readonly node: Node;
  /** The patch could not be applied, and may supply what the template lacks. */
  readonly isPartial: boolean;
}

const STOPS_SET = 'Argo CD then generates no app from this ApplicationSet.';

/** Adds to the renderer's errors what makes the patch fail. */
export function applyTemplatePatch(app: Node, patch: Text, renderer: Renderer, row: Row, context: SetContext): Patched {
  const unapplied = (why: UnverifiedReason): Patched => ({ node: hideMentioned(app, patch, why), isPartial: true });
  const failed = (errors: readonly RenderError[]): Patched => {
    renderer.errors.push(...errors);
    return unapplied(FAILED);
  };
  const result = renderer.text(patch.value, patch);
  if ('why' in result) {
    const isUnfinished = result.why === FAILED || result.why.reason === 'limit';
    const broken = isUnfinished ? undefined : brokenYamlIn(patch, renderer);
    return broken?.isCertain ? failed([noMapping(patch, broken.message, context)]) : unapplied(result.why);
  }

  const isLiteral = result.text === patch.value;
  const { documents } = isLiteral ? parseEmbedded(patch) : parseYaml({ ...patch.file, text: result.text });
  const document = documents.find(hasContent);
  if (document?.problem?.kind === 'limit') return unapplied({ reason: 'limit', message: document.problem.message });
  if (document && document.shape !== 'map') return failed([noMapping(patch, document.problem?.message, context)]);
  if (result.text.trimStart().startsWith('{') && !isJson(result.text)) return failed([noJson(patch)]);
  const parsed = document?.node();
  if (!parsed) return { node: app, isPartial: false };

  const rendering = { template: patch, data: row.writtenIn, assumption: () => row.assumption };
  const { node, errors, outranked } = decodePatch(isLiteral ? parsed : traceRendered(parsed, rendering));
  const merged = patchApplication(app, node, { errors, outranked });
  if (errors.length > 0) return failed(errors);
  const loss = lossOf(app, merged);
  // Only a value carries its row's assumption, so a field that is gone would be taken for certain.
  if (loss && row.assumption && !isLiteral) return failed([deletion(patch, loss)]);
  return { node: withRequiredFields(merged, app, patch), isPartial: false };
}

function noMapping(patch: Text, problem: string | undefined, { usesGoTemplate }: SetContext): RenderError {
  const isGoSyntax = !usesGoTemplate && /\{\{-?\s*([.$]|(if|range|with|end)\b)/.test(patch.value);
  const advice = isGoSyntax ? 'This is Go template syntax, which needs "goTemplate: true".' : 'Check its indentation.';
  const message = `templatePatch does not render to a YAML mapping${problem ? `: ${problem}` : ''}`;
  return { at: patch, message, phase: 'patch', help: `${advice} ${STOPS_SET}` };
}

function noJson(patch: Text): RenderError {
  const message = 'templatePatch starts with "{", so it is read as JSON, which it is not';
  const help = 'Write it as JSON, or as YAML without the outer braces. Argo CD would report: invalid templatePatch';
  return { at: patch, message, phase: 'patch', help };
}

function deletion(patch: Text, field: string): RenderError {
  const help = 'A key with no value deletes that field. Put the key inside the condition that gives it a value.';
  return { at: patch, message: `templatePatch deletes the Application's ${field}`, phase: 'patch', help };
}

/** The required field that a patch has deleted, if any. */
function lossOf(app: Node, merged: Node): 'source' | 'destination' | undefined {
  const [before, after] = [get(app, 'spec'), get(merged, 'spec')];
  if (sourceKeysOf(before).length > 0 && sourceKeysOf(after).length === 0) return 'source';
  return get(before, 'destination') && !get(after, 'destination') ? 'destination' : undefined;
}

/**
 * A patch cannot change the project, and Go writes a spec and a destination even if they were deleted.
 * A spec that has lost its sources is placed on the patch, which is then the line to edit.
 */
function withRequiredFields(merged: Node, app: Node, patch: Text): Node {
  const [before, after] = [get(app, 'spec'), get(merged, 'spec')];
  if (before?.kind !== 'map' || after?.kind === 'unknown') return merged;
  const fields = new Map(getFields(after));
  const project = get(before, 'project');
  if (project) fields.set('project', project);
  const loss = lossOf(app, merged);
  if (loss === 'destination') fields.set('destination', compose(patch, {}));
  return setIn(merged, ['spec'], newMapping(after && loss !== 'source' ? after : patch, fields));
}
