import type { UnverifiedReason } from '../../common/unverified.ts';
import { newUnknown, setIn } from '../../yaml/edit.ts';
import type { Node, Text } from '../../yaml/node.ts';

const PATCHABLE = [
  'metadata.name',
  'metadata.labels',
  'spec.sources',
  'spec.sourceHydrator',
  'spec.destination',
  ...['repoURL', 'targetRevision', 'path', 'chart', 'helm', 'kustomize', 'directory', 'plugin'].map(
    (key) => `spec.source.${key}`,
  ),
].map((path) => path.split('.'));

/** Without the rendered text, a field is unknown if the patch names it, or may replace or delete what holds it. */
export function hideMentioned(app: Node, patch: Text, why: UnverifiedReason): Node {
  const mentions = (key: string): boolean => new RegExp(`\\b${key}"?:`, 'i').test(patch.value);
  const isPrintedWhole = (key: string): boolean =>
    new RegExp(`\\b${key}:\\s*\\{\\{[^}]*to(Yaml|Json)`).test(patch.value);
  const hasDirective = /\$(patch|retainKeys)\b/.test(patch.value);
  const whole = [['spec'], ['spec', 'source']].filter((path) => isPrintedWhole(path.at(-1) ?? ''));
  if (hasDirective && mentions('source')) whole.push(['spec', 'source']);
  const paths =
    mentions('spec') || mentions('metadata')
      ? [...PATCHABLE.filter((path) => path.every(mentions)), ...whole]
      : [['spec']];
  return paths.reduce((node, path) => setIn(node, path, newUnknown(patch, why)), app);
}
