// A config management plugin's definition: a plugin.yaml, or an entry of the legacy list in argocd-cm.
import { cached } from '../../memo.ts';
import { unlessPlaceholder } from '../../placeholder.ts';
import { didYouMean, nearest } from '../../suggest.ts';
import { describeType, mappingAt, walk, writtenAt } from '../../yaml/edit.ts';
import { get, isNull, isText, itemsAt, keyOf, type Node, type Spot, type Text } from '../../yaml/node.ts';
import { parseEmbedded, parseYaml } from '../../yaml/read.ts';

export interface PluginFault {
  readonly at: Spot;
  readonly message: string;
  readonly help: string;
  /** The sidecar exits at start. Otherwise a key is only ignored. */
  readonly isFatal: boolean;
}

export interface Plugin {
  /** The name that an Application must use. Empty if it is not known. */
  readonly name: string;
  /** The name without its version. */
  readonly bareName: string;
  readonly at: Spot;
  /** With its keys under their proper names. */
  readonly spec: Node | undefined;
  readonly isLegacy: boolean;
  readonly faults: readonly PluginFault[];
}

type Shape = 'string' | 'strings' | 'boolean' | 'any' | { readonly [key: string]: Shape };

const COMMAND = { command: 'strings', args: 'strings' } as const;
const PLUGIN_FILE: Shape = {
  apiVersion: 'string',
  kind: 'string',
  metadata: 'any',
  spec: {
    version: 'string',
    init: COMMAND,
    generate: COMMAND,
    discover: { fileName: 'string', find: { ...COMMAND, glob: 'string' } },
    parameters: 'any',
    preserveFileMode: 'boolean',
    provideGitCreds: 'boolean',
  },
};

const EXITS = 'The sidecar would exit at start with: invalid plugin configuration file';

/** Go ignores unknown keys and the case of known ones, but a wrong type is fatal. */
function normalize(node: Node, shape: Shape, name: string, faults: PluginFault[]): Node {
  if (shape === 'any' || isNull(node) || node.kind === 'unknown') return node;
  const wrongType = (wanted: string): Node => {
    const advice =
      node.kind !== 'scalar'
        ? ''
        : shape === 'strings'
          ? 'Write it as a list. '
          : shape === 'string'
            ? `Quote it: "${node.text}". `
            : '';
    faults.push({
      at: node,
      message: `${name} must be ${wanted}, but is ${describeType(node)}`,
      help: advice + EXITS,
      isFatal: true,
    });
    return node;
  };
  if (shape === 'strings') {
    for (const item of itemsAt(node)) normalize(item, 'string', `an entry of ${name}`, faults);
    return node.kind === 'list' ? node : wrongType('a list of strings');
  }
  if (typeof shape === 'string')
    return node.kind === 'scalar' && typeof node.value === shape ? node : wrongType(`a ${shape}`);
  if (node.kind !== 'map') return wrongType('a mapping');
  const fields = new Map<string, Node>();
  for (const [key, value] of node.fields) {
    const known = Object.entries(shape).find(([field]) => field.toLowerCase() === key.toLowerCase());
    if (known) fields.set(known[0], normalize(value, known[1], known[0], faults));
    else
      faults.push({
        at: keyOf(value),
        message: `"${key}" is not a field of ${name}, and is ignored`,
        help: hintFor(key, shape),
        isFatal: false,
      });
  }
  return mappingAt(node, fields);
}

function hintFor(key: string, shape: Shape): string {
  const placeIn = (inner: Shape, path: string): string | undefined => {
    if (typeof inner === 'string') return undefined;
    return Object.hasOwn(inner, key)
      ? path
      : Object.entries(inner)
          .map(([name, next]) => placeIn(next, path ? `${path}.${name}` : name))
          .find(Boolean);
  };
  const place = placeIn(PLUGIN_FILE, '');
  return place
    ? `It belongs under ${place}.`
    : `${didYouMean(nearest(key, Object.keys(shape)))}The fields here are ${Object.keys(shape).join(', ')}.`;
}

const plugins = new WeakMap<Node, Plugin>();

/** `value` is a ConfigMap's value: text, or the mapping that a chart would write there. */
export const pluginIn = (value: Node): Plugin => cached(plugins, value, () => readPlugin(value));

function readPlugin(value: Node): Plugin {
  const isWholeFile = value.start === 0 && isText(value) && value.value === value.file.text;
  const yaml = isText(value) ? (isWholeFile ? parseYaml(value.file) : parseEmbedded(value)) : undefined;
  const document = yaml?.documents.find(({ shape, problem }) => problem || shape !== 'empty');
  const unnamed = { name: '', bareName: '', at: value, spec: undefined, isLegacy: false };
  if (document?.problem) {
    const { at, kind, message } = document.problem;
    return {
      ...unnamed,
      faults:
        kind === 'syntax'
          ? [{ at, message: `plugin.yaml does not parse: ${message}`, help: EXITS, isFatal: true }]
          : [],
    };
  }
  const faults: PluginFault[] = [];
  const node = normalize(document?.node() ?? value, PLUGIN_FILE, 'plugin.yaml', faults);
  const [name, spec] = [unlessPlaceholder(get(node, 'metadata', 'name')), get(node, 'spec')];
  const require = (isMet: unknown, at: Node | undefined, message: string): void => {
    if (!isMet && !faults.some(({ isFatal }) => isFatal))
      faults.push({ at: at ?? value, message, help: `${EXITS}.`, isFatal: true });
  };
  require(writtenAt(node, 'kind') === 'ConfigManagementPlugin', get(
    node,
    'kind',
  ), 'the kind of a plugin.yaml must be ConfigManagementPlugin');
  require(name, get(node, 'metadata') ?? get(node, 'kind'), 'the plugin has no metadata.name');
  require(itemsAt(spec, 'generate', 'command').length, get(spec, 'generate') ??
    spec ??
    get(node, 'kind'), 'the plugin has no generate.command');
  const version = unlessPlaceholder(get(spec, 'version'));
  const bareName = version?.kind === 'unknown' ? '' : writtenAt(name);
  return {
    ...unnamed,
    name: bareName && writtenAt(version) ? `${bareName}-${writtenAt(version)}` : bareName,
    bareName,
    at: name ?? value,
    spec,
    faults,
  };
}

export function legacyPluginsIn(list: Node | undefined): Plugin[] {
  const entries = isText(list)
    ? itemsAt(
        parseEmbedded(list)
          .documents.find(({ shape }) => shape === 'list')
          ?.node(),
      )
    : [];
  return entries.map((spec) =>
    cached(plugins, spec, () => {
      const name = writtenAt(spec, 'name');
      return { name, bareName: name, at: get(spec, 'name') ?? spec, spec, isLegacy: true, faults: [] };
    }),
  );
}

/** The words of its init and generate commands. */
export const commandsOf = ({ spec }: Plugin): Text[] =>
  ['init', 'generate'].flatMap((step) => [...walk(get(spec, step))].filter(isText));

export const scriptOf = (plugin: Plugin): string =>
  commandsOf(plugin)
    .map(({ value }) => value)
    .join(' ');
