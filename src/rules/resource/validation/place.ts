// The line that a person must edit for a fault in a rendered object.

import type { Related } from '../../../common/fault.ts';
import { type Span, textOf } from '../../../common/file.ts';
import { unquote } from '../../../common/words.ts';
import type { KubeObject } from '../../../kube/object.ts';
import { shortPath, type Violation } from '../../../kube/schema/violation.ts';
import { joinPath } from '../../../tree/paths.ts';
import { keyOf, type Node } from '../../../yaml/node.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import { unverifiedIf } from '../../shared/applied.ts';
import { isEditable, kindLineOf, sourceLinesOf } from '../../shared/places.ts';
import type { ValidatedObject } from '../../shared/validated.ts';

/** A scalar is shown itself. A mapping, a list or what one of them lacks is shown on its key. */
function spanOf({ node, path, isInKey, cause }: Violation, object: KubeObject): Span {
  if (node === object.body()) return kindLineOf(object);
  if (isInKey) return keySpanOf(node, String((cause?.path ?? path).at(-1)), object);
  return node.kind === 'scalar' && node.style !== 'literal' && node.style !== 'folded' ? node : keyOf(node);
}

/** Of two values that disagree, the one that overrides a shared file is shown, since that file may be healthy by itself. */
export function spansOf(violation: Violation, validated: ValidatedObject): { at: Span; related: Related | undefined } {
  const { related, path, cause } = violation;
  const at = spanOf(violation, validated.object);
  if (!related || cause || closenessOf(related.at, validated) <= closenessOf(at, validated)) return { at, related };
  return { at: related.at, related: { at, message: shortPath(path) } };
}

/** Higher for a file that is more the app's own. */
function closenessOf(span: Span, { object, sources, kustomization }: ValidatedObject): number {
  const { path } = span.file;
  if (!isEditable(span)) return 0;
  if (path === object.at.file.path) return 1;
  const contents = sources?.[0]?.contents;
  if (contents?.chart && path === joinPath(contents.chart.path, 'values.yaml')) return 2;
  const overlay = contents?.kustomization ?? kustomization?.kustomization;
  return overlay && path.startsWith(`${overlay.directory}/`) ? 4 : 3;
}

/** A value that a template takes from the values stands there under another key than in the object. */
function keySpanOf(node: Node, key: string, { at: { file, start, end } }: KubeObject): Span {
  const own = keyOf(node);
  if (unquote(textOf(own)) === key || node.file === file) return own;
  const offset = file.text.slice(start, end).indexOf(` ${key}:`);
  return offset < 0 ? own : { file, start: start + offset + 1, end: start + offset + 1 + key.length };
}

/** Adds the apps to a diagnostic, and moves it to their sources if its own line is in a packed subchart. */
export function placed(diagnostic: Diagnostic, validated: ValidatedObject): Diagnostic[] {
  const { sources, kustomization } = validated;
  const { at, severity } = diagnostic;
  const whyUnverified = validated.applied && validated.object.whyUnverified;
  const whole = unverifiedIf(diagnostic.unverified ?? whyUnverified, { ...diagnostic, sources, kustomization });
  // The report moves what is in another tree.
  if (isEditable(at) || at.file.origin.kind !== 'checkout') return [whole];
  return sources && severity === 'error' ? sourceLinesOf(sources).map((place) => ({ ...whole, ...place })) : [];
}
