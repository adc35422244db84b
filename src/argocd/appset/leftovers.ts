// Placeholders that survive rendering in a field that Argo CD reads.
import { didYouMean, nearest } from '../../suggest.ts';
import { fieldsAt, get, isText, isTrue, itemsAt, type Node, type Text } from '../../yaml/node.ts';
import type { SetContext, SetFault } from './context.ts';
import { flatten, type Row } from './row.ts';

function fieldsThatAreRead(app: Node): (Node | undefined)[] {
  const spec = get(app, 'spec');
  const sources = itemsAt(spec, 'sources').length > 0 ? itemsAt(spec, 'sources') : [get(spec, 'source')];
  return [
    get(app, 'metadata', 'name'),
    ...fieldsAt(app, 'metadata', 'labels').values(),
    get(spec, 'project'),
    ...['server', 'name', 'namespace'].map((key) => get(spec, 'destination', key)),
    ...sources.flatMap((source) => [
      ...['repoURL', 'targetRevision', 'path', 'chart'].map((key) => get(source, key)),
      get(source, 'plugin', 'name'),
      ...(isTrue(source, 'helm', 'ignoreMissingValueFiles') ? [] : itemsAt(source, 'helm', 'valueFiles')),
    ]),
  ];
}

export const leftoversIn = (app: Node): Text[] =>
  fieldsThatAreRead(app)
    .filter(isText)
    .filter(({ value }) => value.includes('<no value>') || /\{\{.*\}\}/.test(value));

export function leftoverFault(at: Text, row: Row, { usesGoTemplate }: SetContext): SetFault {
  const keys = [...flatten(row.params).keys()];
  const list =
    keys.length > 0
      ? `The row has: ${keys.slice(0, 12).join(', ')}${keys.length > 12 ? ', ...' : ''}.`
      : 'The row has no parameters.';
  const placeholder = /\{\{.*?\}\}/.exec(at.value)?.[0];
  if (!placeholder) {
    const wanted = /\.([\w.]+)/.exec(at.file.text.slice(at.start, at.end))?.[1] ?? '';
    const guess = nearest(wanted, keys);
    return {
      kind: 'template',
      at,
      message: `a parameter is missing, so this renders as "${at.value}"`,
      help: didYouMean(guess && `.${guess}`) + list,
    };
  }
  const key = placeholder.slice(2, -2).trim();
  const isGoSyntax = !usesGoTemplate && /^[.$-]|[|( ]/.test(key);
  const advice = isGoSyntax
    ? 'This is Go template syntax, which needs "goTemplate: true". '
    : didYouMean(nearest(key, keys));
  return {
    kind: 'template',
    at,
    message: `${placeholder} is not replaced, and stays in the Application`,
    help: advice + list,
  };
}
