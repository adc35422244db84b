// A config management plugin's definition: a plugin.yaml, or an entry of the legacy list in argocd-cm.

import type { Fault } from '../../common/fault.ts';
import type { Span } from '../../common/file.ts';
import { cached } from '../../common/memo.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import type { YamlDocument } from '../../yaml/document.ts';
import { hasContent } from '../../yaml/document.ts';
import { describeType, getRaw, newMapping, unknownIn, walk } from '../../yaml/edit.ts';
import { get, getItems, getText, isNull, isText, isTrue, keyOf, type Node, type Text } from '../../yaml/node.ts';
import { hasPlaceholder, unlessPlaceholder } from '../../yaml/placeholder.ts';
import { parseEmbedded, parseYaml } from '../../yaml/read.ts';
import { holdsTemplate } from '../../yaml/template.ts';
import { FEATURES, type Feature, featureHolds, type Version } from '../version.ts';
import { discoveryRule } from './discovery.ts';

export interface Plugin {
  /** The name that an Application must use. Empty if it is not known. */
  readonly name: string;
  /** The name without its version. */
  readonly bareName: string;
  readonly at: Span;
  /** With its keys under their proper names. */
  readonly spec: Node | undefined;
  readonly faults: readonly Fault[];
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

/** The sidecar exits at start on such a fault of its plugin.yaml. On any other, a key is only ignored. */
export const stopsSidecar = ({ kind }: Fault): boolean => kind === 'invalid';

const KIND = 'ConfigManagementPlugin';
const EXITS = 'The sidecar would exit at start.';
const INVALID = 'The sidecar would exit at start with: invalid plugin configuration file.';

/** Keys that Argo CD once had and that examples still carry. With these values they ask for what happens anyway. */
const RETIRED: ReadonlyMap<string, string> = new Map([
  ['allowConcurrency', 'true'],
  ['lockRepo', 'false'],
]);

/** Go ignores unknown keys and the case of known ones, but a wrong type is fatal. */
function normalize(node: Node, shape: Shape, name: string, faults: Fault[]): Node {
  if (shape === 'any' || isNull(node) || node.kind === 'unknown') return node;
  const wrongType = (wanted: string): Node => {
    faults.push({
      kind: 'invalid',
      at: node,
      message: `${name} must be ${wanted}, but is ${describeType(node)}`,
      help: adviceFor(node, shape) + EXITS,
    });
    return node;
  };
  if (shape === 'strings') {
    for (const item of getItems(node)) normalize(item, 'string', `an entry of ${name}`, faults);
    return node.kind === 'list' ? node : wrongType('a list of strings');
  }
  if (typeof shape === 'string')
    return node.kind === 'scalar' && typeof node.value === shape ? node : wrongType(`a ${shape}`);
  if (node.kind !== 'map') return wrongType('a mapping');
  const fields = new Map<string, Node>();
  for (const [key, value] of node.fields) {
    const known = Object.entries(shape).find(([field]) => field.toLowerCase() === key.toLowerCase());
    if (known) fields.set(known[0], normalize(value, known[1], known[0], faults));
    else if (RETIRED.get(key) !== getRaw(value))
      faults.push({
        kind: 'ignored',
        at: keyOf(value),
        message: `"${key}" is not a field of ${name}, and is ignored`,
        help: hintFor(key, shape),
      });
  }
  return newMapping(node, fields);
}

function adviceFor(node: Node, shape: Shape): string {
  if (node.kind !== 'scalar') return '';
  if (shape === 'strings') return 'Write it as a list. ';
  return shape === 'string' ? `Quote it: "${node.text}". ` : '';
}

function hintFor(key: string, shape: Shape): string {
  if (RETIRED.has(key)) return 'Remove it. Each run of a sidecar plugin works on its own copy of the repository.';
  const placeIn = (inner: Shape, path: string): string | undefined => {
    if (typeof inner === 'string') return undefined;
    if (Object.hasOwn(inner, key)) return path;
    const places = Object.entries(inner).map(([name, next]) => placeIn(next, path ? `${path}.${name}` : name));
    return places.find(Boolean);
  };
  const place = placeIn(PLUGIN_FILE, '');
  return place
    ? `It belongs under ${place}.`
    : `${didYouMean(nearest(key, Object.keys(shape)))}The fields here are ${Object.keys(shape).join(', ')}.`;
}

const plugins = new WeakMap<Node, Plugin>();

/** `value` is a ConfigMap's value: text, or the mapping that a chart would write there. */
export const pluginIn = (value: Node): Plugin => cached(plugins, value, () => readPlugin(value));

function documentsIn(value: Node): readonly YamlDocument[] {
  if (!isText(value)) return [];
  const isWholeFile = value.start === 0 && value.value === value.file.text;
  return (isWholeFile ? parseYaml(value.file) : parseEmbedded(value)).documents;
}

function readPlugin(value: Node): Plugin {
  const document = documentsIn(value).find(hasContent);
  const unnamed = { name: '', bareName: '', at: value, spec: undefined };
  if (document?.problem) {
    const { at, kind, message } = document.problem;
    const fault: Fault = { kind: 'invalid', at, message: `plugin.yaml does not parse: ${message}`, help: EXITS };
    return { ...unnamed, faults: kind === 'syntax' && !(isText(value) && holdsTemplate(value)) ? [fault] : [] };
  }
  if (isText(value) && isLeftToTemplate(value.value, document?.node())) return { ...unnamed, faults: [] };
  const faults: Fault[] = [];
  const node = normalize(document?.node() ?? value, PLUGIN_FILE, 'plugin.yaml', faults);
  const [name, spec] = [unlessPlaceholder(get(node, 'metadata', 'name')), get(node, 'spec')];
  const missing = faults.some(stopsSidecar) ? undefined : missingPart(node);
  if (missing) faults.push(missing);
  const version = unlessPlaceholder(get(spec, 'version'));
  const bareName = version?.kind === 'unknown' ? '' : getRaw(name);
  return {
    ...unnamed,
    name: bareName && getRaw(version) ? `${bareName}-${getRaw(version)}` : bareName,
    bareName,
    at: name ?? value,
    spec,
    faults,
  };
}

/** The file is one placeholder, or has a bare `{{ }}`, which YAML reads as a mapping. */
const isLeftToTemplate = (text: string, root: Node | undefined): boolean =>
  (root?.kind !== 'map' && hasPlaceholder(text)) ||
  [...walk(root)].some((node) => node.kind === 'map' && node.file.text.startsWith('{{', node.start));

function missingPart(file: Node): Fault | undefined {
  if (unknownIn(file)) return undefined;
  const [kind, metadata, spec] = ['kind', 'metadata', 'spec'].map((key) => get(file, key));
  const fault = (at: Node | undefined, message: string, quote: string): Fault => ({
    kind: 'invalid',
    at: at ?? kind ?? file,
    message,
    help: `${INVALID} ${quote}`,
  });
  if (!getText(metadata, 'name'))
    return fault(metadata, 'the plugin has no metadata.name', 'metadata.name should be non-empty');
  if (getRaw(kind) !== KIND) return fault(kind, `the kind of a plugin.yaml must be ${KIND}`, `kind should be ${KIND}`);
  if (getItems(spec, 'generate', 'command').length > 0) return undefined;
  const at = get(spec, 'generate') ?? spec;
  return fault(at, 'the plugin has no generate.command', 'spec.generate command should be non-empty');
}

/** The faults of a plugin.yaml, with those that it has only on these releases. */
export function faultsOf(plugin: Plugin, versions: readonly Version[]): Fault[] {
  const { spec, faults } = plugin;
  const lacks = (feature: Feature): boolean => featureHolds(versions, feature) === 'never';
  const all = [...faults];
  for (const key of ['preserveFileMode', 'provideGitCreds'] as const) {
    const value = get(spec, key);
    if (!value || !isTrue(value) || !lacks(key)) continue;
    const help = `Argo CD reads it from ${FEATURES[key].since} on.`;
    all.push({
      kind: 'ignored',
      at: keyOf(value),
      message: `"${key}" is newer than this Argo CD, and is ignored`,
      help,
    });
  }
  if (spec && lacks('namedSidecars') && !discoveryRule(plugin) && !faults.some(stopsSidecar)) {
    all.push({
      kind: 'invalid',
      at: get(spec, 'discover') ?? spec,
      message: `the plugin has no discovery rule, which Argo CD requires before ${FEATURES.namedSidecars.since}`,
      help: `Add discover.fileName or discover.find. ${INVALID}`,
    });
  }
  return all;
}

export function legacyPluginsIn(list: Node | undefined): Plugin[] {
  if (!isText(list)) return [];
  const document = parseEmbedded(list).documents.find(({ shape }) => shape === 'list');
  return getItems(document?.node()).map((spec) =>
    cached(plugins, spec, () => {
      const name = getRaw(spec, 'name');
      return { name, bareName: name, at: get(spec, 'name') ?? spec, spec, faults: [] };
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
