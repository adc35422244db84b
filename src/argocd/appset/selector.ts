import { meets, type Requirement } from '../../golang/labels.ts';
import { Opaque } from '../../golang/template/value.ts';
import { unknownIn, writtenAt } from '../../yaml/edit.ts';
import { fieldsAt, itemsAt, type Node, stringAt } from '../../yaml/node.ts';
import { flatten, lookUp, type Row } from './row.ts';

export const OPERATORS: readonly Requirement['operator'][] = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

export function requirementsOf(selector: Node | undefined): Requirement[] {
  const labels = [...fieldsAt(selector, 'matchLabels')].map(
    ([key, value]): Requirement => ({ key, operator: 'In', values: [writtenAt(value)] }),
  );
  const expressions = itemsAt(selector, 'matchExpressions').flatMap((expression) => {
    const operator = OPERATORS.find((name) => name === stringAt(expression, 'operator'));
    return operator
      ? [
          {
            key: stringAt(expression, 'key'),
            operator,
            values: itemsAt(expression, 'values').map((value) => writtenAt(value)),
          },
        ]
      : [];
  });
  return [...labels, ...expressions];
}

/** A row that the selector may or may not keep stays, under that doubt. */
export function filterRows(rows: readonly Row[], selector: Node): Row[] {
  const unknown = unknownIn(selector);
  if (unknown) return rows.map((row) => ({ ...row, doubt: row.doubt ?? unknown.doubt }));
  const requirements = requirementsOf(selector);
  return rows.flatMap((row) => {
    const flat = { params: flatten(row.params), open: row.open };
    let { doubt } = row;
    for (const requirement of requirements) {
      const value = lookUp(flat, requirement.key);
      if (value instanceof Opaque) doubt ??= value.doubt;
      else if (!meets(requirement, typeof value === 'string' ? value : undefined)) return [];
    }
    return [{ ...row, doubt }];
  });
}
