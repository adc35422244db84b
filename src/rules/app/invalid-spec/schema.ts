// Required fields, types and allowed values.

import type { App } from '../../../argocd/application.ts';
import { type Mismatch, mistypedInOverride } from '../../../argocd/crd.ts';
import { didYouMean, nearest } from '../../../common/suggest.ts';
import { listOf } from '../../../common/words.ts';
import type { Model } from '../../../load/model.ts';
import { describeType, getRaw } from '../../../yaml/edit.ts';
import { isNull, isText, type Node } from '../../../yaml/node.ts';
import { type Diagnostic, errorIf } from '../../diagnostic.ts';
import type { WrittenSpec } from '../../shared/declarations.ts';
import { consequence } from '../../shared/sources.ts';

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: 'a list',
  integer: 'an integer',
  string: 'a string',
  boolean: 'true or false',
  'int-or-string': 'an integer or a string',
};

function adviceFor(node: Node, type: string): string {
  if (node.kind !== 'scalar' || isNull(node)) return '';
  if (isText(node) && node.value.includes('{{')) return 'Only strings can be templated; use templatePatch. ';
  if (type === 'map of any' && node.style === 'literal') return 'Remove the "|". ';
  if (type === 'boolean' && /^(true|false)$/.test(node.text)) return 'Remove the quotes. ';
  return type === 'string' ? `Quote it: "${node.text}". ` : '';
}

const mistyped = ({ node, name, type, isCertain }: Mismatch & { kind: 'type' }, outcome: string): Diagnostic => ({
  at: node,
  severity: errorIf(isCertain),
  message: `${name} must be ${TYPE_NAMES[type] ?? 'a mapping'}, but is ${describeType(node)}`,
  help: adviceFor(node, type) + outcome,
});

export function* againstCrd({ declaration, mismatches }: WrittenSpec): Generator<Diagnostic> {
  const { spec, at, kind, isPartial } = declaration;
  const refusal = `Kubernetes would refuse the ${kind} with:`;
  // A project with no spec is taken for a patch: it is how one is named to be labelled or deleted.
  if (!spec && !isPartial && kind !== 'AppProject')
    yield { at, message: `the ${kind} has no spec`, help: `${refusal} spec: Required value` };
  for (const mismatch of mismatches) {
    const { node, name, path } = mismatch;
    if (mismatch.kind === 'type') {
      yield mistyped(mismatch, `${refusal} in body must be of type ${mismatch.type.replace(/^map.*/, 'object')}`);
    } else if (mismatch.kind === 'not-allowed') {
      const { allowed, isCertain } = mismatch;
      const value = getRaw(node);
      yield {
        at: node,
        severity: errorIf(isCertain),
        message: `${name} must be one of ${listOf(allowed)}, but is "${value}"`,
        help: `${didYouMean(nearest(value, allowed))}${refusal} Unsupported value`,
      };
    } else if (mismatch.kind === 'too-long') {
      yield {
        at: node,
        severity: errorIf(mismatch.isCertain),
        message: `${name} is longer than ${mismatch.most} characters`,
        help: `${refusal} Too long`,
      };
    } else if (mismatch.kind === 'missing' && !isPartial) {
      yield {
        at: node,
        severity: errorIf(mismatch.isCertain),
        fingerprint: name,
        message: `${path} lacks the required field "${name}"`,
        help: `${refusal} ${name}: Required value`,
      };
    }
  }
}

export function* inOverrides(app: App, { versions }: Model): Generator<Diagnostic> {
  for (const source of app.sources) {
    for (const mismatch of source.tooling.overrides.flatMap((override) => mistypedInOverride(override, versions))) {
      if (mismatch.kind !== 'type') continue;
      yield { ...mistyped(mismatch, consequence(app, 'error while parsing source parameters')), sources: [source] };
    }
  }
}
