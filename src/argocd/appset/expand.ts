// An ApplicationSet becomes the Applications that it would create.

import { groupBy } from '../../common/collections.ts';
import type { Fault } from '../../common/fault.ts';
import { haveSameStart } from '../../common/file.ts';
import { nearest } from '../../common/suggest.ts';
import type { Unverified } from '../../common/unverified.ts';
import type { Tree } from '../../tree/tree.ts';
import { getRaw, newMapping, walk } from '../../yaml/edit.ts';
import { get, getItems, getTexts, isText, isTrue, type Node } from '../../yaml/node.ts';
import type { Declaration } from '../declaration.ts';
import { type GeneratedApp, renderApps } from './apps.ts';
import { checkRowCount, type GeneratorContext, type SetContext, SetStopped, stop } from './context.ts';
import { runGenerator } from './generators.ts';

export interface Expansion {
  readonly set: Declaration;
  readonly apps: readonly GeneratedApp[];
  readonly faults: readonly Fault[];
  /** A fault or a limit stopped it. Argo CD then leaves the existing apps alone. */
  readonly isStopped: boolean;
  readonly unverified: readonly Unverified[];
  /** The trees that its git generators read. */
  readonly generatorTrees: ReadonlySet<Tree>;
  /** It may fill in its template from another repository's files, which no report quotes. */
  readonly readsForeignFiles: boolean;
}

const MISSING_KEY: ReadonlyMap<string, SetContext['missingKey']> = new Map([
  ['missingkey=default', 'default'],
  ['missingkey=invalid', 'default'],
  ['missingkey=zero', 'zero'],
  ['missingkey=error', 'error'],
]);

export async function expand(set: Declaration, generatorContext: GeneratorContext): Promise<Expansion> {
  const { spec } = set;
  const usesGoTemplate = isTrue(spec, 'goTemplate');
  const options = usesGoTemplate ? getTexts(spec, 'goTemplateOptions') : [];
  const context: SetContext = {
    ...generatorContext,
    usesGoTemplate,
    missingKey: MISSING_KEY.get(options.at(-1)?.value ?? '') ?? 'default',
    optsInToNestedSelectors: isTrue(spec, 'applyNestedSelectors'),
    at: set.at,
    steps: 0,
    faults: [],
    unverified: [],
    trees: new Set(),
    matched: new Map(),
  };
  const expansionOf = (apps: readonly GeneratedApp[], faults: readonly Fault[], isStopped: boolean): Expansion => ({
    set,
    apps,
    faults,
    isStopped,
    unverified: context.unverified,
    generatorTrees: context.trees,
    readsForeignFiles: readsForeignFiles(set, context.trees),
  });
  try {
    const wrong = options.find(({ value }) => !MISSING_KEY.has(value));
    if (wrong) {
      const guess = nearest(wrong.value, [...MISSING_KEY.keys()]) ?? 'missingkey=error';
      const help = `Did you mean "${guess}"? The controller would panic with: unrecognized option`;
      stop(context, { kind: 'invalid', at: wrong, message: `"${wrong.value}" is not an option of Go templates`, help });
    }
    const apps = await appsOf(set, context);
    const unmatched = [...context.matched.values()].filter(({ isMatched }) => !isMatched).map(({ fault }) => fault);
    return expansionOf(apps, [...context.faults, ...unmatched, ...duplicateNames(apps)], false);
  } catch (error) {
    if (!(error instanceof SetStopped)) throw error;
    return expansionOf([], context.faults, true);
  }
}

function readsForeignFiles({ spec }: Declaration, trees: ReadonlySet<Tree>): boolean {
  const readsForeignTree = [...trees].some(({ origin }) => origin.kind === 'foreign');
  return readsForeignTree && [...walk(get(spec, 'generators'))].some((node) => get(node, 'git', 'files'));
}

async function appsOf(set: Declaration, context: SetContext): Promise<GeneratedApp[]> {
  for (const key of ['goTemplate', 'templatePatch']) {
    const setting = get(set.spec, key);
    if (setting?.kind !== 'unknown') continue;
    context.unverified.push({ at: setting, why: setting.why });
    throw new SetStopped();
  }
  const generators = get(set.spec, 'generators');
  const apps: GeneratedApp[] = [];
  for (const entry of generators?.kind === 'unknown' ? [generators] : getItems(generators)) {
    for (const { rows, template: own } of await runGenerator(entry, context)) {
      checkRowCount(context, entry, apps.length + rows.length);
      const template = fillIn(own, get(set.spec, 'template'));
      for (const app of template ? renderApps(set, template, rows, context) : []) apps.push(app);
    }
  }
  return apps;
}

/** The generator's template wins field by field, and the set's fills what it leaves empty. */
function fillIn(own: Node | undefined, common: Node | undefined): Node | undefined {
  const isEmpty = !own || (own.kind === 'scalar' && !own.value) || (own.kind === 'list' && own.items.length === 0);
  if (isEmpty || !common) return common ?? own;
  if (own.kind !== 'map' || common.kind !== 'map') return own;
  const fields = new Map(common.fields);
  for (const [key, value] of own.fields) fields.set(key, fillIn(value, fields.get(key)) ?? value);
  return newMapping(common, fields);
}

function duplicateNames(apps: readonly GeneratedApp[]): Fault[] {
  const names = apps.flatMap(({ name, assumption }) => (isText(name) && name.value && !assumption ? [name] : []));
  return [...groupBy(names, (name) => getRaw(name))].flatMap(([name, [first, second]]): Fault[] => {
    if (!first || !second) return [];
    const isOneLine = haveSameStart(first, second);
    const advice = isOneLine ? 'Put a parameter into the name that tells the rows apart' : 'Rename one';
    const message = `two rows generate an Application named "${name}"`;
    const help = `${advice}. Argo CD would report: contains applications with duplicate name`;
    const related = isOneLine ? undefined : { at: first, message: 'the first of them' };
    return [{ kind: 'duplicate', at: second, message, help, related }];
  });
}
