import { toValue } from '../../golang/template/from-node.ts';
import { hasContent } from '../../yaml/document.ts';
import { describeType } from '../../yaml/edit.ts';
import { get, getItems, isText, type Node } from '../../yaml/node.ts';
import { hasPlaceholder, unfilledPlaceholder } from '../../yaml/placeholder.ts';
import { parseEmbedded } from '../../yaml/read.ts';
import { type SetContext, stop, stopIfCertain } from './context.ts';
import { assumptionOf, openRow, type Params, type Row } from './row.ts';
import { asStored, unlessFilledIn } from './stored-element.ts';

/** `isRendered`: it is in the second child of a matrix, where deeplyReplace drops every null. */
export function listRows(list: Node, isRendered: boolean, context: SetContext): Row[] {
  const written = get(list, 'elements');
  const elements = written && unlessFilledIn(written);
  const rows =
    elements?.kind === 'unknown'
      ? [openRow(elements.why)]
      : getItems(elements).map((element) =>
          rowOf(asStored(element, isRendered, context), context, !context.usesGoTemplate),
        );
  const text = get(list, 'elementsYaml');
  if (text?.kind === 'unknown') return [...rows, openRow(text.why)];
  if (!isText(text)) return rows;
  // Another tool may put the whole list here.
  if (/^\s*[$<_%@]/.test(text.value) && hasPlaceholder(text.value) && !text.value.includes('<no value>'))
    return [...rows, openRow(unfilledPlaceholder(text.value))];
  const document = parseEmbedded(text).documents.find(hasContent);
  if (document?.problem?.kind === 'limit')
    return [...rows, openRow({ reason: 'limit', message: document.problem.message })];
  if (document && document.shape !== 'list') {
    const help = 'It must hold a YAML list of mappings. Argo CD would report: error unmarshling decoded ElementsYaml';
    const cause = document.problem ? `does not parse: ${document.problem.message}` : 'is not a list';
    stopIfCertain(context, {
      kind: 'invalid',
      at: text,
      message: `elementsYaml ${cause}`,
      help,
      unverified: text.assumption,
    });
    return rows;
  }
  return [...rows, ...getItems(document?.node()).map((element) => rowOf(element, context, false))];
}

function rowOf(written: Node, context: SetContext, isFlat: boolean): Row {
  const element = unlessFilledIn(written);
  if (element.kind === 'unknown') return openRow(element.why);
  if (element.kind === 'scalar' && element.value === null) return { params: new Map(), writtenIn: [] };
  if (element.kind !== 'map') {
    const help = 'Write each element as keys and values. Argo CD would report: error unmarshling list element';
    stop(context, {
      kind: 'invalid',
      at: element,
      message: `a list element is ${describeType(element)}, not a mapping`,
      help,
    });
  }
  const assumption = assumptionOf(element);
  if (!isFlat) return { params: toValue(element) as Params, writtenIn: [element], assumption };
  const params: Params = new Map();
  const add = (key: string, node: Node): void => {
    if (!isText(node) && node.kind !== 'unknown') {
      const advice = node.kind === 'scalar' ? `Quote it: "${node.text}"` : 'Set goTemplate: true to use nested values';
      const message = `"${key}" is ${describeType(node)}, but without goTemplate a list element holds only strings`;
      stop(context, {
        kind: 'invalid',
        at: node,
        message,
        help: `${advice}. Argo CD would report: error parsing value as string`,
      });
    }
    params.set(key, toValue(node));
  };
  for (const [key, node] of element.fields) {
    if (key !== 'values' || node.kind === 'unknown') add(key, node);
    else if (node.kind === 'map') for (const [name, value] of node.fields) add(`values.${name}`, value);
    else {
      const message = `"values" is ${describeType(node)}, but without goTemplate it must be a mapping`;
      const help = 'Give the key another name. Argo CD would report: error parsing values map';
      stop(context, { kind: 'invalid', at: node, message, help });
    }
  }
  return { params, writtenIn: [element], assumption };
}
