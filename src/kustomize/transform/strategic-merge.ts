// kyaml's merge2. It walks the whole object, so a patch also drops empty values and repeated items that it never names.

import type { MergeTable } from '../../kube/merge-table.ts';
import { getRaw, newMapping, newSequence, withField } from '../../yaml/edit.ts';
import { getFields, getString, isNull, isText, type Mapping, type Node, type Sequence } from '../../yaml/node.ts';
import { type BuildBudget, NODES_PER_STEP } from '../budget.ts';
import type { MergeSchema } from '../openapi.ts';
import { Refusal, wrongShape } from '../rewrite.ts';
import { type BuiltScalar, builtText, overwrite } from '../scalars.ts';
import { mergeItems } from './merge-lists.ts';

const DIRECTIVE = '$patch';

export const directiveOf = (patch: Node | undefined): string => getRaw(patch, DIRECTIVE);

type Rule = MergeTable['types'][string][string];

const getOwn = <V>(record: Readonly<Record<string, V>> | undefined, key: string): V | undefined =>
  record && Object.hasOwn(record, key) ? record[key] : undefined;

const unlessNull = (node: Node | undefined): Node | undefined =>
  isNull(node) && !(node as BuiltScalar).isUntagged ? undefined : node;

function readDirective(directive: Node | undefined): string {
  const name = getRaw(directive);
  if (!directive || ['delete', 'replace', 'merge'].includes(name)) return name;
  throw new Refusal({
    culprit: directive,
    describe: () => `"${name}" is not a value of $patch`,
    help: 'The values are delete, replace and merge. Kustomize would report: unknown patch strategy',
  });
}

export class StrategicMerge {
  /** `unknownList` makes the value of a list whose schema is not known. */
  constructor(
    private readonly schema: MergeSchema,
    private readonly budget: BuildBudget,
    private readonly unknownList: (patch: Node) => Node,
  ) {}

  /** Returns undefined where the value is deleted. A value that the patch adds is merged with itself. */
  merge(base: Node | undefined, patch: Node | undefined, rule?: Rule, field = ''): Node | undefined {
    const [old, added] = [unlessNull(base), unlessNull(patch)];
    const shape = old ?? added;
    // Only a null that is spelt out survives, and only where the patch is silent.
    if (!shape) return !patch && base?.kind === 'scalar' && base.text !== '' ? base : undefined;
    if (patch && !added) return undefined;
    if (added?.kind === 'unknown') return added;
    if (old?.kind === 'unknown') return added?.kind === 'scalar' || directiveOf(added) === 'replace' ? added : old;
    if (old && added && old.kind !== added.kind) throw mismatch(old, added, field);
    if (shape.kind === 'map') return this.mergeMaps(old as Mapping | undefined, added as Mapping | undefined, rule);
    if (shape.kind === 'list') return this.mergeLists(old as Sequence | undefined, added as Sequence | undefined, rule);
    if (added?.kind === 'scalar' && added !== old) return overwrite(base, added);
    // Written back with no tag, a value that looks like a number is quoted.
    const { isUntagged, text } = shape as BuiltScalar;
    return isUntagged && text !== '' && !isText(shape) ? builtText(shape, text) : shape;
  }

  private mergeMaps(base: Mapping | undefined, written: Mapping | undefined, rule: Rule | undefined): Node | undefined {
    const directive = readDirective(written?.fields.get(DIRECTIVE));
    if (directive === 'delete') return undefined;
    const patch = written && directive ? withField(written, DIRECTIVE, undefined) : written;
    const start = (!base || base === written || directive === 'replace' ? patch : base) as Mapping;
    const rules = getOwn(this.schema.table.types, rule?.type ?? this.typeOf(start) ?? this.typeOf(patch) ?? '');
    let fields: Map<string, Node> | undefined;
    const mergeField = (key: string, old: Node | undefined): void => {
      const merged = this.merge(old, patch?.fields.get(key), getOwn(rules, key) ?? getOwn(rules, '*'), key);
      if (merged === old) return;
      fields ??= new Map(start.fields);
      if (merged) fields.set(key, merged);
      else fields.delete(key);
    };
    for (const [key, old] of start.fields) mergeField(key, old);
    for (const key of patch?.fields.keys() ?? []) if (!start.fields.has(key)) mergeField(key, undefined);
    return fields ? newMapping(start, fields) : start;
  }

  /** An object inside another is merged by its own schema. */
  private typeOf(node: Mapping | undefined): string | undefined {
    if (!node?.fields.has('apiVersion')) return undefined;
    return getOwn(this.schema.table.kinds, `${getString(node, 'apiVersion')} ${getString(node, 'kind')}`);
  }

  private mergeLists(base: Sequence | undefined, written: Sequence | undefined, rule?: Rule): Node | undefined {
    if (!rule?.keys) {
      const mayMerge = this.schema.source === 'unread' && written && base !== written && base?.items[0]?.kind === 'map';
      return mayMerge ? this.unknownList(written) : (written ?? base);
    }
    // A list that the base lacks keeps its directive, as an item with no key.
    const marker = base && written?.items.find((item) => getFields(item).has(DIRECTIVE));
    const directive = getFields(marker).size === 1 ? readDirective(getFields(marker).get(DIRECTIVE)) : '';
    if (directive === 'delete') return undefined;
    const items = written?.items.filter((item) => !directive || directiveOf(item) !== directive);
    const patch = written && directive ? newSequence(written, items ?? []) : written;
    const start = (!base || base === written || directive === 'replace' ? patch : base) as Sequence;
    this.budget.visit((start.items.length + (patch?.items.length ?? 0)) ** 2 / NODES_PER_STEP);
    const itemRule = { type: rule.type };
    return mergeItems(start, patch, rule.keys, (old, added) => this.merge(old, added, itemRule, 'an item'));
  }
}

function mismatch(old: Node, added: Node, field: string): Refusal {
  const shapes: Partial<Record<Node['kind'], string>> = { map: 'a mapping', list: 'a list' };
  const { reason } = wrongShape(added, field, '');
  const [had, given] = [old, added].map(({ kind }) => shapes[kind] ?? 'a single value');
  return new Refusal({
    ...reason,
    describe: (object) => `the patch makes ${field} ${given}, but in ${object} it is ${had}`,
  });
}
