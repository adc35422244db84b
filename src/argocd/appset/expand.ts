// An ApplicationSet becomes the Applications that it would create.
import { LIMITS } from '../../limits.ts';
import { groupBy } from '../../memo.ts';
import { placeholderDoubt, unlessPlaceholder } from '../../placeholder.ts';
import { nearest } from '../../suggest.ts';
import type { Doubt } from '../../unverified.ts';
import { compose, mappingAt, writtenAt } from '../../yaml/edit.ts';
import { get, isText, isTrue, itemsAt, type Node, textAt, textsAt } from '../../yaml/node.ts';
import type { Declaration } from '../declaration.ts';
import { type SetContext, type SetFault, SetStopped, type Surroundings, stop } from './context.ts';
import { generate, tooMany } from './generators.ts';
import { leftoverFault, leftoversIn } from './leftovers.ts';
import { Renderer } from './render.ts';
import type { Row } from './row.ts';
import { applyTemplatePatch } from './template-patch.ts';

export interface GeneratedApp extends Declaration {
  readonly set: Declaration;
  readonly doubt: Doubt | undefined;
}

export interface Expansion {
  readonly set: Declaration;
  readonly apps: readonly GeneratedApp[];
  readonly faults: readonly SetFault[];
  /** A fault or a limit stopped it. Argo CD then leaves the existing apps alone. */
  readonly isStopped: boolean;
}

const MISSING_KEY = ['default', 'invalid', 'zero', 'error'].map((mode) => `missingkey=${mode}`);

export async function expand(set: Declaration, surroundings: Surroundings): Promise<Expansion> {
  const { spec } = set;
  const usesGoTemplate = isTrue(spec, 'goTemplate');
  const options = usesGoTemplate ? textsAt(spec, 'goTemplateOptions') : [];
  const mode = options.at(-1)?.value;
  const isNested = (entry: Node): boolean =>
    ['matrix', 'merge'].some((outer) =>
      itemsAt(entry, outer, 'generators').some((child) => get(child, 'matrix') ?? get(child, 'merge')),
    );
  const generators = itemsAt(spec, 'generators');
  const context: SetContext = {
    ...surroundings,
    usesGoTemplate,
    missingKey: mode === 'missingkey=error' ? 'error' : mode === 'missingkey=zero' ? 'zero' : 'default',
    appliesNestedSelectors:
      isTrue(spec, 'applyNestedSelectors') ||
      !generators.some(isNested) ||
      !surroundings.may('nestedSelectorsNeedOptIn'),
    faults: [],
    matched: new Map(),
  };
  try {
    for (const option of options.filter(({ value }) => !MISSING_KEY.includes(value))) {
      const help = `Did you mean "${nearest(option.value, MISSING_KEY) ?? 'missingkey=error'}"? The controller would panic with: unrecognized option`;
      stop(context, { kind: 'spec', at: option, message: `"${option.value}" is not an option of Go templates`, help });
    }
    const apps: GeneratedApp[] = [];
    for (const entry of generators) {
      for (const { rows, template } of await generate(entry, context)) {
        if (apps.length + rows.length > LIMITS.generatedApps) tooMany(entry, context);
        for (const app of renderRows(set, fillIn(template, get(spec, 'template')), rows, context)) apps.push(app);
      }
    }
    const unmatched = [...context.matched.values()].filter(({ isMatched }) => !isMatched).map(({ fault }) => fault);
    return { set, apps, faults: [...context.faults, ...unmatched, ...duplicateNames(apps)], isStopped: false };
  } catch (error) {
    if (!(error instanceof SetStopped)) throw error;
    return { set, apps: [], faults: context.faults, isStopped: true };
  }
}

/** The generator's template wins field by field, and the set's fills what it leaves empty. */
function fillIn(own: Node | undefined, common: Node | undefined): Node | undefined {
  const isEmpty = !own || (own.kind === 'scalar' && !own.value) || (own.kind === 'list' && own.items.length === 0);
  if (isEmpty || !common) return common ?? own;
  if (own.kind !== 'map' || common.kind !== 'map') return own;
  const fields = new Map(common.fields);
  for (const [key, value] of own.fields) fields.set(key, fillIn(value, fields.get(key)) ?? value);
  return mappingAt(common, fields);
}

function renderRows(
  set: Declaration,
  template: Node | undefined,
  rows: readonly Row[],
  context: SetContext,
): GeneratedApp[] {
  if (!template) return [];
  const patch = textAt(set.spec, 'templatePatch');
  const faults: (SetFault & { stops: boolean })[] = [];
  const apps = rows.map((row): GeneratedApp => {
    const renderer = new Renderer(row, context);
    const rendered = renderer.node(template);
    const { node, isPartial } = patch
      ? applyTemplatePatch(rendered, patch, renderer, row)
      : { node: rendered, isPartial: false };
    for (const { at, message, isInSyntax } of renderer.errors) {
      const hint = /function "\w+" not defined/.test(message)
        ? 'Under goTemplate a parameter starts with a dot, as in {{.name}}. '
        : '';
      const help = `${hint}Argo CD would report: failed to ${isInSyntax ? 'parse' : 'execute go'} template`;
      faults.push({
        kind: 'template',
        at,
        message: `the template fails: ${message}`,
        help,
        doubt: isInSyntax ? undefined : row.doubt,
        stops: true,
      });
    }
    for (const at of renderer.errors.length > 0 ? [] : leftoversIn(node)) {
      faults.push({ ...leftoverFault(at, row, context), doubt: row.doubt, stops: false });
    }
    const spec = get(node, 'spec');
    const name = unlessPlaceholder(get(node, 'metadata', 'name'));
    const app = compose(template, { metadata: get(node, 'metadata'), spec });
    return {
      ...set,
      kind: 'Application',
      node: app,
      name,
      spec,
      isCrossplane: false,
      isPartial: isPartial || set.isPartial,
      set,
      doubt: row.doubt,
    };
  });

  let isStopped = false;
  for (const same of groupBy(faults, ({ at }) => `${at.file.path} ${at.start}`).values()) {
    const fault = same.find(({ doubt }) => !doubt) ?? same[0];
    if (!fault) continue;
    // What fails for every row does not depend on which of them exist.
    const doubt = otherToolsPlaceholder(fault) ?? (same.length === rows.length ? undefined : fault.doubt);
    context.faults.push({ ...fault, at: withoutDoubt(fault.at), doubt });
    isStopped ||= fault.stops && !doubt;
  }
  if (isStopped) throw new SetStopped();
  return apps;
}

const withoutDoubt = (at: SetFault['at']): SetFault['at'] =>
  'doubt' in at ? ({ ...at, doubt: undefined } as SetFault['at']) : at;

function otherToolsPlaceholder({ at }: SetFault): Doubt | undefined {
  const written = at.file.text.slice(at.start, at.end);
  return /\{\{-?\s*\$?\.(Values|Release|Chart)\b/.test(written) ? placeholderDoubt(written) : undefined;
}

function duplicateNames(apps: readonly GeneratedApp[]): SetFault[] {
  const named = apps.filter(({ name, doubt }) => isText(name) && !doubt);
  return [...groupBy(named, ({ name }) => writtenAt(name))].flatMap(([name, [first, second]]): SetFault[] => {
    if (!first?.name || !second?.name) return [];
    const help =
      'Put a parameter into the name that tells the rows apart. Argo CD would report: contains applications with duplicate name';
    const related =
      first.name.start === second.name.start ? undefined : { at: first.name, message: 'the first of them' };
    return [
      {
        kind: 'duplicate-name',
        at: second.name,
        message: `two rows generate an Application named "${name}"`,
        help,
        related,
      },
    ];
  });
}
