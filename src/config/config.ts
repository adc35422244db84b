import type { FileText } from '../common/file.ts';
import { memoize } from '../common/memo.ts';
import type { Severity } from '../common/severity.ts';
import { didYouMean } from '../common/suggest.ts';
import { compileGlob } from '../golang/glob.ts';
import { PatternIndex } from '../golang/glob-index.ts';
import { cleanPath } from '../golang/strings.ts';
import { dirName } from '../tree/paths.ts';
import { newText } from '../yaml/edit.ts';
import { get, isNull, keyOf, type Mapping, type Node, type Text } from '../yaml/node.ts';
import { parseYaml } from '../yaml/read.ts';
import { CHART_KEYS, CLUSTER_KEYS, CONFIG_KEYS, LEVELS, ruleKeys, UNLOADED } from './keys.ts';
import { checkRepoUrl, likeliest, parseArgocdVersion, parseChoice, parseKubeVersion, quoteValue } from './settings.ts';
import { asList, asMap, asText, checked, refuse } from './shapes.ts';

export interface Config {
  /** Absent when there is no config file. */
  readonly file?: FileText;
  readonly argocdVersion?: string;
  /** As X.Y.Z. */
  readonly kubeVersion?: string;
  readonly repoUrls: readonly string[];
  readonly ignore: readonly string[];
  /** By full rule id. Families are expanded, and an exact id beats its family. */
  readonly rules: ReadonlyMap<string, Severity | 'off'>;
  /** Absent where the file does not say, which leaves it to report/unloaded.ts. */
  readonly unloaded?: (typeof UNLOADED)[number];
  readonly plugins?: readonly string[];
  readonly kustomizeBuildOptions?: Text;
  /** Each has `name` and `server`, and may have `labels`, `annotations` and `kube-version`. Every scalar is a string. */
  readonly clusters?: readonly Mapping[];
  readonly charts?: readonly StatedChart[];
}

/** One release of a chart that no app here loads. */
export interface StatedChart {
  /** From the repository's root. */
  readonly path: Text;
  /** From the chart's folder, weakest first. */
  readonly values: readonly Text[];
}

export const DEFAULT_CONFIG: Config = { repoUrls: [], ignore: [], rules: new Map() };

/** `ruleIds` are the rules that `rules` may name. */
export function parseConfig(fileText: FileText, ruleIds: readonly string[]): Config {
  const root = onlyDocument(fileText);
  if (!root) return { ...DEFAULT_CONFIG, file: fileText };
  const settings = asMap(root, 'the config', CONFIG_KEYS);
  const setting = <T>(key: (typeof CONFIG_KEYS)[number], read: (node: Node, name: string) => T): T | undefined => {
    const node = get(settings, key);
    return node && read(node, key);
  };
  const each =
    <T>(read: (node: Node, name: string) => T) =>
    (node: Node, name: string): T[] =>
      asList(node, name).map((item) => read(item, name));
  return {
    file: fileText,
    argocdVersion: setting('argocd-version', checked(parseArgocdVersion)),
    kubeVersion: setting('kube-version', checked(parseKubeVersion)),
    repoUrls: setting('repo-urls', each(checked(checkRepoUrl))) ?? [],
    ignore: setting('ignore', each(readPattern)) ?? [],
    rules: setting('rules', (node, name) => readRules(node, name, ruleIds)) ?? new Map(),
    unloaded: setting('unloaded', oneOf(UNLOADED)),
    plugins: setting('plugins', each(checked(String))),
    kustomizeBuildOptions: setting('kustomize-build-options', asText),
    clusters: setting('clusters', readClusters),
    charts: setting('charts', each(readStatedChart)),
  };
}

/** A pattern for all below a folder also matches the folder, so its `/**` is of no use in finding it. */
const ignoreIndex = memoize(
  (patterns: readonly string[]) => new PatternIndex(patterns, (pattern) => cleanPath(pattern).replace(/\/\*\*$/, '')),
);

/** Whether a pattern matches the path or a folder above it. */
export function isIgnored({ ignore }: Config, path: string): boolean {
  if (ignore.length === 0) return false;
  for (let above = path; above !== ''; above = dirName(above)) {
    const candidates = ignoreIndex(ignore).mayMatch(above).flat();
    if (candidates.some((pattern) => compileGlob(pattern, 'doublestar')(above))) return true;
  }
  return false;
}

function onlyDocument(fileText: FileText): Node | undefined {
  const { documents } = parseYaml(fileText);
  for (const document of documents) {
    const problem = document.problem ?? document.strictProblem;
    if (problem) refuse(problem.at, problem.message);
  }
  const [first, second] = documents.filter(({ shape }) => shape !== 'empty');
  if (second) refuse(second.at, 'the config must be one YAML document.');
  return first?.resourceNode();
}

const oneOf = <T extends string>(choices: readonly T[]): ((node: Node, name: string) => T) =>
  checked((value, name) => parseChoice(value, choices, name));

function readPattern(node: Node, name: string): string {
  const { value } = asText(node, name);
  const pattern = value.replace(/^(?:\.?\/)+/, '').replace(/\/$/, '');
  if (pattern.startsWith('!')) refuse(node, `${name}: ${quoteValue(value)} is a negation, which is not supported.`);
  if (['', '.'].includes(pattern) || pattern.split('/').includes('..')) {
    refuse(node, `${name}: ${quoteValue(value)} names nothing below the repository root.`);
  }
  // A pattern that does not compile matches nothing, not even the alternative beside it.
  if (!compileGlob(`{x,${pattern}}`, 'doublestar')('x'))
    refuse(node, `${name}: ${quoteValue(value)} is not a valid glob.`);
  return pattern;
}

function readRules(node: Node, name: string, ids: readonly string[]): Map<string, Severity | 'off'> {
  const keys = ruleKeys(ids);
  const levels = new Map<string, Severity | 'off'>();
  for (const [key, value] of asMap(node, name).fields) {
    if (!keys.includes(key)) {
      const guess = keys.find((id) => id === `${key}/*` || id.endsWith(`/${key}`)) ?? likeliest(key, keys);
      const family = ids.filter((id) => id.startsWith(`${key.split('/')[0]}/`));
      const known = family.length ? family : keys.filter((id) => id.endsWith('/*'));
      refuse(
        keyOf(value),
        `${name}: ${quoteValue(key)} is not a rule. ${didYouMean(guess)}There are: ${known.join(', ')}.`,
      );
    }
    levels.set(key, oneOf(LEVELS)(value, key));
  }
  return new Map(
    ids.flatMap((id) => {
      const level = levels.get(id) ?? levels.get(id.replace(/\/.*/, '/*'));
      return level ? [[id, level]] : [];
    }),
  );
}

function readStatedChart(node: Node): StatedChart {
  const chart = asMap(node, 'a chart', CHART_KEYS);
  const [path, values] = [get(chart, 'path'), get(chart, 'values')];
  if (!path) refuse(node, 'a chart needs a "path".');
  return {
    path: asText(path, 'path'),
    values: values ? asList(values, 'values').map((item) => asText(item, 'values')) : [],
  };
}

function readClusters(node: Node, name: string): Mapping[] {
  const names = new Set<string>();
  return asList(node, name).map((item) => {
    const cluster = asMap(item, 'a cluster', CLUSTER_KEYS);
    const fields = new Map<string, Node>();
    for (const [key, value] of cluster.fields) {
      if (isNull(value)) continue;
      if (key === 'kube-version') fields.set(key, newText(value, checked(parseKubeVersion)(value, key)));
      else fields.set(key, key === 'name' || key === 'server' ? asText(value, key) : readStrings(value, key));
    }
    const required = (key: string): Text => {
      const value = fields.get(key);
      return value?.kind === 'scalar' && value.text ? asText(value, key) : refuse(item, `a cluster needs a "${key}".`);
    };
    const own = required('name');
    required('server');
    if (names.has(own.value)) refuse(own, `${name}: ${quoteValue(own.value)} is listed twice.`);
    names.add(own.value);
    return { ...cluster, fields };
  });
}

function readStrings(node: Node, name: string): Mapping {
  const map = asMap(node, name);
  return { ...map, fields: new Map([...map.fields].map(([key, value]) => [key, asText(value, quoteValue(key))])) };
}
