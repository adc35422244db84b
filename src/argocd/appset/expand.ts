// An ApplicationSet becomes the Applications that it would create.

import { nearest } from '../../common/suggest.ts';
import type { Unverified } from '../../common/unverified.ts';
import type { Tree } from '../../tree/tree.ts';
import { newMapping, walk } from '../../yaml/edit.ts';
import { get, getItems, getTexts, isTrue, type Node } from '../../yaml/node.ts';
import { hasPlaceholder, unlessPlaceholder } from '../../yaml/placeholder.ts';
import { mismatchesOf } from '../crd.ts';
import type { Declaration } from '../declaration.ts';
import { ANY_3X } from '../version.ts';
import { type GeneratedApp, renderApps } from './apps.ts';
import { checkRowCount, type GeneratorContext, type SetContext, type SetFault, SetStopped, stop } from './context.ts';
import { duplicateNames, type NamedRow } from './duplicates.ts';
import { runGenerator } from './generators.ts';
import type { Row } from './row.ts';

export interface Expansion {
  readonly set: Declaration;
  readonly apps: readonly GeneratedApp[];
  readonly faults: readonly SetFault[];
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
  const readsOptions = usesGoTemplate && get(spec, 'goTemplateOptions') && generatorContext.may('goTemplateOptions');
  const options = readsOptions ? getTexts(spec, 'goTemplateOptions') : [];
  const context: SetContext = {
    ...generatorContext,
    usesGoTemplate,
    missingKey: MISSING_KEY.get(options.at(-1)?.value ?? '') ?? 'default',
    optsInToNestedSelectors: isTrue(spec, 'applyNestedSelectors'),
    prunedFields: new Set(mismatchesOf(set, ANY_3X).flatMap(({ kind, node }) => (kind === 'unknown' ? [node] : []))),
    at: set.at,
    steps: 0,
    faults: [],
    unverified: [],
    trees: new Set(),
    matched: new Map(),
  };
  const expansionOf = (apps: readonly GeneratedApp[], faults: readonly SetFault[], isStopped: boolean): Expansion => ({
    set,
    apps,
    faults,
    isStopped,
    unverified: context.unverified,
    generatorTrees: context.trees,
    readsForeignFiles: readsForeignFiles(set, context.trees),
  });
  try {
    const wrong = options.find(({ value }) => !MISSING_KEY.has(value) && !hasPlaceholder(value));
    if (wrong) {
      const guess = nearest(wrong.value, [...MISSING_KEY.keys()]) ?? 'missingkey=error';
      const help = `Did you mean "${guess}"? The controller would panic with: unrecognized option`;
      stop(context, { kind: 'invalid', at: wrong, message: `"${wrong.value}" is not an option of Go templates`, help });
    }
    const generated = await generate(set, context);
    const apps = generated.map(({ app }) => app);
    const unmatched = [...context.matched.values()].flatMap(({ fault, isMatched }) => (!isMatched && fault) || []);
    return expansionOf(apps, [...context.faults, ...unmatched, ...duplicateNames(generated, context)], false);
  } catch (error) {
    if (!(error instanceof SetStopped)) throw error;
    return expansionOf([], context.faults, true);
  }
}

function readsForeignFiles({ spec }: Declaration, trees: ReadonlySet<Tree>): boolean {
  const readsForeignTree = [...trees].some(({ origin }) => origin.kind === 'foreign');
  return readsForeignTree && [...walk(get(spec, 'generators'))].some((node) => get(node, 'git', 'files'));
}

interface GeneratedRow extends NamedRow {
  readonly app: GeneratedApp;
}

async function generate(set: Declaration, context: SetContext): Promise<GeneratedRow[]> {
  for (const key of ['goTemplate', 'templatePatch']) {
    const written = get(set.spec, key);
    const setting = key === 'goTemplate' ? unlessPlaceholder(written) : written;
    if (setting?.kind !== 'unknown') continue;
    context.unverified.push({ at: setting, why: setting.why });
    throw new SetStopped();
  }
  const generators = get(set.spec, 'generators');
  const generated: GeneratedRow[] = [];
  for (const entry of generators?.kind === 'unknown' ? [generators] : getItems(generators)) {
    for (const { rows, template: own } of await runGenerator(entry, context)) {
      checkRowCount(context, entry, generated.length + rows.length);
      const template = fillIn(own, get(set.spec, 'template'));
      if (!template) continue;
      for (const [index, app] of renderApps(set, template, rows, context).entries())
        generated.push({ app, name: app.name, row: rows[index] as Row, template });
    }
  }
  return generated;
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
