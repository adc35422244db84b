// One name that a set gives to two apps, also where a part of the name or one of the rows is not known.

import { groupBy, isPresent } from '../../common/collections.ts';
import type { Fault } from '../../common/fault.ts';
import { haveSameStart, textOf } from '../../common/file.ts';
import { cached } from '../../common/memo.ts';
import { unquote } from '../../common/words.ts';
import { formatWith, Opaque, type Value } from '../../golang/template/value.ts';
import { getText, isText, type Node } from '../../yaml/node.ts';
import { onlyAssumesRow } from './assumption.ts';
import type { SetContext } from './context.ts';
import { getParameter, type Row } from './row.ts';

export interface NamedRow {
  readonly name: Node | undefined;
  readonly row: Row;
  readonly template: Node;
}

const QUOTE = 'Argo CD would report: contains applications with duplicate name';
const TELL_APART = 'Put a parameter into the name that tells the rows apart';

export function duplicateNames(all: readonly NamedRow[], context: SetContext): Fault[] {
  const known = all.filter(({ row }) => !row.isAlternative && (!row.assumption || onlyAssumesRow(row.assumption)));
  const identities = new Map<unknown, number>();
  const byName = groupBy(known, (named) => keyOf(named, identities, context));
  byName.delete(undefined);
  return [...byName.values()].map(faultOf).filter(isPresent);
}

function faultOf(alike: readonly NamedRow[]): Fault | undefined {
  const sure = alike.filter(({ row }) => !row.assumption);
  const [first, second] = sure.length > 1 ? sure : alike;
  if (!first?.name) return undefined;
  const shown = isText(first.name) ? first.name.value : unquote(textOf(first.name));
  if (!second?.name) {
    if (!first.row.standsForMany || !isText(first.name)) return undefined;
    const message = `a second row would generate an Application named "${shown}" too`;
    const help = `${TELL_APART}. ${QUOTE}`;
    return { kind: 'duplicate', at: first.name, message, help, unverified: first.row.assumption };
  }
  const isOneLine = haveSameStart(first.name, second.name);
  return {
    kind: 'duplicate',
    at: second.name,
    message: `two rows generate an Application named "${shown}"`,
    help: `${isOneLine ? TELL_APART : 'Rename one'}. ${QUOTE}`,
    related: isOneLine ? undefined : { at: first.name, message: 'the first of them' },
    unverified: second.row.assumption ?? first.row.assumption,
  };
}

/** Reads the row in a way that the names of its parameters do not show, or gives a new value each time. */
const UNTRACEABLE = /\$|[\s({]\.[\s)|}-]|\b(rand|uuid|now|gen|shuffle)/;

/** Two names that are not known are equal if one template makes them of the same values, known or not. */
function keyOf(named: NamedRow, identities: Map<unknown, number>, { usesGoTemplate }: SetContext): string | undefined {
  const { name, row, template } = named;
  if (name?.kind !== 'unknown') return isText(name) && name.value ? `=${name.value}` : undefined;
  const written = getText(template, 'metadata', 'name');
  if (!written || !haveSameStart(written, name) || UNTRACEABLE.test(written.value)) return undefined;

  const actions = [...written.value.matchAll(/\{\{(.*?)\}\}/gs)].map(([, action = '']) => action.trim());
  const keys = usesGoTemplate ? actions.flatMap((action) => action.match(/(?<=\.)\w[\w.]*/g) ?? []) : actions;
  const values = keys.map((key) => (usesGoTemplate ? nestedParameter(row, key) : flatParameter(row, key)));
  if (!values.some((value) => value instanceof Opaque || value === OPEN)) return undefined;
  const identityOf = (unknown: unknown): string => `#${cached(identities, unknown, () => identities.size)}`;
  const format = (value: Value): string => (value instanceof Opaque ? identityOf(value) : `=${String(value)}`);
  const parts = values.map((value) => (value === OPEN ? identityOf(row.open) : formatWith(value, format)));
  return [`?${written.value}`, ...parts].join('\0');
}

/** A parameter that the row may have beside those that are known. */
const OPEN = Symbol('open');

function flatParameter(row: Row, key: string): Value | typeof OPEN {
  return row.params.get(key) ?? (getParameter(row, key) ? OPEN : null);
}

function nestedParameter(row: Row, path: string): Value | typeof OPEN {
  const [first = '', ...rest] = path.split('.');
  let value = flatParameter(row, first);
  for (const key of rest) if (value instanceof Map) value = value.get(key) ?? null;
  return value;
}
