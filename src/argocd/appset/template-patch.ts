import type { UnverifiedReason } from '../../common/unverified.ts';
import { mergePatch, newUnknown, setIn } from '../../yaml/edit.ts';
import { get, type Node, type Text } from '../../yaml/node.ts';
import { parseEmbedded, parseYaml } from '../../yaml/read.ts';
import { traceRendered } from '../../yaml/trace.ts';
import { FAILED, type Renderer } from './render.ts';
import type { Row } from './row.ts';

/** `isPartial` when the patch could not be rendered, and may supply what the template lacks. */
export function applyTemplatePatch(
  app: Node,
  patch: Text,
  renderer: Renderer,
  row: Row,
): { node: Node; isPartial: boolean } {
  const result = renderer.text(patch.value, patch);
  if ('why' in result) return { node: hideMentioned(app, patch, result.why), isPartial: true };
  const isLiteral = result.text === patch.value;
  const { documents } = isLiteral ? parseEmbedded(patch) : parseYaml({ ...patch.file, text: result.text });
  const document = documents.find(({ shape, problem }) => problem || shape !== 'empty');
  if (document && document.shape !== 'map') {
    const message = `templatePatch does not render to a YAML mapping${document.problem ? `: ${document.problem.message}` : ''}`;
    const isLimit = document.problem?.kind === 'limit';
    if (!isLimit) renderer.errors.push({ at: patch, message, phase: 'patch' });
    return { node: hideMentioned(app, patch, isLimit ? { reason: 'limit', message } : FAILED), isPartial: true };
  }
  const parsed = document?.node();
  const traced =
    parsed && !isLiteral
      ? traceRendered(parsed, { template: patch, data: row.writtenIn, assumption: () => row.assumption })
      : parsed;
  const node = mergePatch(app, traced) ?? app;
  const project = get(app, 'spec', 'project');
  return { node: project ? setIn(node, ['spec', 'project'], project) : node, isPartial: false };
}

const PATCHABLE = [
  'metadata.name',
  'spec.sources',
  'spec.sourceHydrator',
  'spec.destination',
  ...['repoURL', 'targetRevision', 'path', 'chart', 'helm', 'kustomize', 'directory', 'plugin'].map(
    (key) => `spec.source.${key}`,
  ),
].map((path) => path.split('.'));

/** Without the rendered text, a field is unknown if the patch names it. */
function hideMentioned(app: Node, patch: Text, why: UnverifiedReason): Node {
  const mentions = (key: string): boolean => new RegExp(`\\b${key}"?:`).test(patch.value);
  const isPrintedWhole = (key: string): boolean =>
    new RegExp(`\\b${key}:\\s*\\{\\{[^}]*to(Yaml|Json)`).test(patch.value);
  const whole = [['spec'], ['spec', 'source']].filter((path) => isPrintedWhole(path.at(-1) ?? ''));
  const paths =
    mentions('spec') || mentions('metadata')
      ? [...PATCHABLE.filter((path) => path.every(mentions)), ...whole]
      : [['spec']];
  return paths.reduce((node, path) => setIn(node, path, newUnknown(patch, why)), app);
}
