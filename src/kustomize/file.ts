// One kustomization file by itself, before anything that it names is looked up.

import type { Fault } from '../common/fault.ts';
import type { Span, TreeFile } from '../common/file.ts';
import { cached, memoize } from '../common/memo.ts';
import type { Tree } from '../tree/tree.ts';
import { hasContent, type Problem } from '../yaml/document.ts';
import { newMapping, unknownIn } from '../yaml/edit.ts';
import {
  get,
  getFields,
  getItems,
  getString,
  getText,
  getTexts,
  isNull,
  isText,
  keyOf,
  type Mapping,
  type Node,
  type Unknown,
} from '../yaml/node.ts';
import { readYaml } from '../yaml/read.ts';
import { decodeStrictly } from './decode.ts';
import { KUSTOMIZATION } from './schema.ts';

export const KUSTOMIZATION_NAMES: readonly string[] = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

const filesByFolder = memoize((_: Tree) => new Map<string, readonly string[]>());

export const kustomizationFilesIn = (tree: Tree, directory: string): readonly string[] =>
  cached(filesByFolder(tree), directory, () => {
    const paths = KUSTOMIZATION_NAMES.map((name) => (directory ? `${directory}/${name}` : name));
    return paths.filter((path) => tree.kind(path) !== undefined && tree.lookup(path).kind === 'file');
  });

export interface KustomizationFile {
  /** Its first line. */
  readonly at: Span;
  /** With the fields under their proper names. Empty if there is a problem. */
  readonly node: Mapping;
  readonly problem?: Problem;
  readonly faults: readonly Fault[];
  readonly isComponent: boolean;
  readonly isEmpty: boolean;
  /** A placeholder that stands for a number, a list or the like. */
  readonly placeholder?: Unknown;
}

export const readKustomizationFile = memoize((file: TreeFile): KustomizationFile => {
  const { file: fileText, documents } = readYaml(file);
  // Only the first document is read, but comments before the first separator are not a document.
  const document = documents.find(hasContent);
  const at = { file: fileText, start: 0, end: Math.max(0, fileText.text.search(/\r|\n|$/)) };
  const inDecoding: Fault[] = [];
  const written = document?.node();
  const decoded = written && decodeStrictly(written, KUSTOMIZATION, '', (fault) => inDecoding.push(fault));
  const node = decoded?.kind === 'map' ? decoded : newMapping(at, new Map());
  const isEmpty = !document?.problem && inDecoding.length === 0 && ![...node.fields].some(isSetting);
  const faults = [
    ...inDecoding,
    ...checkType(node),
    ...checkNullEntries(node),
    ...checkPatches(node),
    ...checkGenerators(node),
    ...checkReplacements(written),
  ];
  return {
    at,
    node,
    problem: document?.problem,
    faults,
    isComponent: getString(node, 'kind') === 'Component',
    isEmpty,
    placeholder: unknownIn(decoded),
  };
});

function isSetting([name, value]: [string, Node]): boolean {
  if (name === 'kind' || name === 'apiVersion' || isNull(value) || (isText(value) && value.value === '')) return false;
  // These are folded into other fields before the test for emptiness, so an empty list of them leaves nothing.
  return !(/^(bases|imageTags|helmChartInflationGenerator)$/.test(name) && getItems(value).length === 0);
}

function* checkType(node: Mapping): Generator<Fault> {
  const kind = getText(node, 'kind');
  const apiVersion = getText(node, 'apiVersion');
  const wanted = `kustomize.config.k8s.io/${kind?.value === 'Component' ? 'v1alpha1' : 'v1beta1'}`;
  if (kind && kind.value !== 'Kustomization' && kind.value !== 'Component') {
    const help = 'Kustomize would report: kind should be Kustomization or Component';
    yield { kind: 'invalid', at: kind, message: `"${kind.value}" is not a kind of kustomization`, help };
  } else if (apiVersion && apiVersion.value !== wanted) {
    const name = kind?.value ?? 'Kustomization';
    const help = `Write "${wanted}". Kustomize would report: apiVersion for ${name} should be ${wanted}`;
    yield {
      kind: 'invalid',
      at: apiVersion,
      message: `"${apiVersion.value}" is not the apiVersion of a ${name}`,
      help,
    };
  }
}

const NO_NULL_ENTRIES =
  'resources bases components configurations crds patches patchesJson6902 patchesStrategicMerge replacements configMapGenerator secretGenerator'.split(
    ' ',
  );

function* checkNullEntries(node: Mapping): Generator<Fault> {
  for (const field of NO_NULL_ENTRIES) {
    if (!node.fields.has(field)) continue;
    const items = getItems(node, field);
    const empty = items.filter((item) => isNull(item) || (isText(item) && item.value === ''));
    // Strategic-merge patches fail only when there is none at all.
    if (field === 'patchesStrategicMerge' && empty.length < items.length) continue;
    for (const at of empty)
      yield {
        kind: 'invalid',
        at,
        message: `an entry of ${field} is empty`,
        help: 'Remove the dash, or comment out the whole line.',
      };
  }
}

function* checkPatches(node: Mapping): Generator<Fault> {
  for (const field of ['patches', 'patchesJson6902']) {
    for (const entry of getItems(node, field).filter(({ kind }) => kind === 'map')) {
      yield* checkPatchOptions(entry);
      const fault = checkPatchEntry(entry, `an entry of ${field}`, field === 'patchesJson6902');
      if (fault) yield fault;
    }
  }
}

/** `what` names the entry, or the builtin transformer that has the same fields. */
export function checkPatchEntry(entry: Node, what: string, needsName: boolean): Fault | undefined {
  const [path, patch] = [getText(entry, 'path'), getText(entry, 'patch') ?? getText(entry, 'jsonOp')];
  if (path && patch?.value.trim()) {
    const help = "Keep one of them. Kustomize would report: patch and path can't be set at the same time";
    const at = path.start > patch.start ? path : patch;
    return { kind: 'invalid', at, message: `${what} has both path and patch`, help };
  }
  if (!path && !patch?.value.trim()) {
    const help = 'Kustomize would report: must specify one of patch and path';
    return { kind: 'invalid', at: entry, message: `${what} has neither path nor patch`, help };
  }
  if (!needsName || getText(entry, 'target', 'name')) return undefined;
  const help = 'Add target.name, or move the entry to patches. Kustomize would report: must specify the target name';
  return { kind: 'invalid', at: get(entry, 'target') ?? entry, message: `${what} names no target`, help };
}

function* checkPatchOptions(entry: Node): Generator<Fault> {
  for (const [key, value] of getFields(entry, 'options')) {
    if (/^allow(Name|Kind)Change$/i.test(key)) continue;
    const message = `"${key}" is not an option of a patch, which kustomize rejects from 5.8.0`;
    yield {
      kind: 'invalid',
      at: keyOf(value),
      message,
      help: 'The options are allowNameChange and allowKindChange.',
      since: '5.8.0',
    };
  }
}

/** The key and the path of a generator's `files` entry, or undefined if it is malformed. */
export function splitFileSource(entry: string): { key: string; path: string } | undefined {
  const [first = '', second, third] = entry.split('=');
  if (second === undefined) return { key: first.slice(first.lastIndexOf('/') + 1), path: first };
  return first && second && third === undefined ? { key: first, path: second } : undefined;
}

function* checkGenerators(node: Mapping): Generator<Fault> {
  for (const field of ['configMapGenerator', 'secretGenerator']) {
    for (const generator of getItems(node, field).filter(({ kind }) => kind === 'map')) {
      if (!getText(generator, 'name'))
        yield { kind: 'invalid', at: generator, message: `an entry of ${field} has no name`, help: 'Add a name.' };
      const keyed = [
        ...getTexts(generator, 'literals').map((at) => ({
          at,
          form: 'KEY=VALUE',
          key: /^([^=]+)=/.exec(at.value)?.[1],
        })),
        ...getTexts(generator, 'files').map((at) => ({
          at,
          form: 'PATH or KEY=PATH',
          key: splitFileSource(at.value)?.key,
        })),
      ];
      const keys = new Set<string | undefined>();
      for (const { at, form, key } of keyed) {
        if (key === undefined)
          yield {
            kind: 'invalid',
            at,
            message: `an entry of ${field} is not of the form ${form}`,
            help: `Write ${form}.`,
          };
        else if (key && keys.has(key))
          yield {
            kind: 'invalid',
            at,
            message: `the key "${key}" is generated twice`,
            help: 'Kustomize would report: illegally repeats the key',
          };
        keys.add(key);
      }
    }
  }
}

/** Kustomize drops an empty `targets` as it hands these to its transformer. In a file of replacements, one is accepted. */
function* checkReplacements(kustomization: Node | undefined): Generator<Fault> {
  for (const entry of getItems(kustomization, 'replacements')) {
    const targets = get(entry, 'targets');
    const hasSource = get(entry, 'source') ?? get(entry, 'sourceValue');
    if (!hasSource || targets?.kind !== 'list' || targets.items.length > 0) continue;
    yield {
      kind: 'invalid',
      at: targets,
      message: "a replacement's list of targets is empty",
      help: 'Remove the replacement. Kustomize would report: replacements must specify a source and at least one target',
      since: '4.4.1',
    };
  }
}
