// A placeholder that rendering leaves in a field of the Application.

import type { Fault } from '../../common/fault.ts';
import { textOf } from '../../common/file.ts';
import { get, getFields, getItems, getText, getTexts, isText, isTrue, type Node, type Text } from '../../yaml/node.ts';
import { sourceKeysOf, sourceSpecsOf } from '../source/spec.ts';
import type { SetContext } from './context.ts';
import { flatten, type Row } from './row.ts';
import { parametersHelp, whereIs } from './template-faults.ts';

export interface Leftover {
  readonly at: Text;
  /** Why the app may work all the same. */
  readonly whyUncertain?: string;
}

const UNUSED_NAMESPACE = 'The sync fails for each object that takes its namespace from the app.';
const UNUSED_PATH = 'Argo CD does not read the path of a source that names a chart.';
const UNUSED_FILES = 'Argo CD does not read the value files of a source that is only a ref.';

export const hasLeftover = (text: string): boolean => /<no value>|\{\{.*\}\}/.test(text);

export function leftoversIn(app: Node): Leftover[] {
  const found: Leftover[] = [];
  const check = (node: Node | undefined, whyUncertain?: string): void => {
    if (isText(node) && hasLeftover(node.value)) found.push({ at: node, whyUncertain });
  };
  const spec = get(app, 'spec');
  check(get(app, 'metadata', 'name'));
  for (const label of getFields(app, 'metadata', 'labels').values()) check(label);
  check(get(spec, 'project'));
  for (const key of ['server', 'name']) check(get(spec, 'destination', key));
  const options = getTexts(spec, 'syncPolicy', 'syncOptions');
  const createsNamespace = options.some(({ value }) => value === 'CreateNamespace=true');
  check(get(spec, 'destination', 'namespace'), createsNamespace ? undefined : UNUSED_NAMESPACE);

  for (const { node: source, isInList, path, chart } of sourceSpecsOf(spec, sourceKeysOf(spec)[0])) {
    for (const key of ['repoURL', 'targetRevision', 'chart']) check(get(source, key));
    check(get(source, 'path'), chart && UNUSED_PATH);
    check(getText(source, 'plugin', 'name'));
    if (isTrue(source, 'helm', 'ignoreMissingValueFiles')) continue;
    const isOnlyRef = isInList && !path && !chart;
    for (const file of getItems(source, 'helm', 'valueFiles')) check(file, isOnlyRef ? UNUSED_FILES : undefined);
  }
  return found;
}

export function leftoverFault({ at, whyUncertain }: Leftover, row: Row, context: SetContext): Fault {
  const { message, help } = describe(at, row, context);
  return {
    kind: 'template',
    at,
    message,
    help: whyUncertain ? `${help} ${whyUncertain}`.trimStart() : help,
    related: whereIs(row),
    unverified: row.assumption,
    isUncertain: whyUncertain !== undefined,
  };
}

function describe(at: Text, row: Row, context: SetContext): Pick<Fault, 'message' | 'help'> {
  const placeholder = /\{\{.*?\}\}/.exec(at.value)?.[0];
  if (!placeholder) {
    const known = flatten(row.params);
    const named = [...textOf(at).matchAll(/[{\s(]\.([\w.]+)/g)].map(([, key = '']) => key);
    const wanted = named.find((key) => !known.has(key)) ?? '';
    const message = `${wanted ? `the parameter .${wanted}` : 'a parameter'} is missing, so this renders as "${at.value}"`;
    return { message, help: parametersHelp(row, wanted, '.') };
  }
  return notReplaced(placeholder, row, context);
}

export function notReplaced(
  placeholder: string,
  row: Row,
  { usesGoTemplate }: SetContext,
): Pick<Fault, 'message' | 'help'> {
  const key = placeholder.slice(2, -2).trim();
  const isGoSyntax = !usesGoTemplate && /^[.$-]|[|( ]/.test(key);
  const advice = isGoSyntax ? 'This is Go template syntax, which needs "goTemplate: true". ' : '';
  const message = `${placeholder} is not replaced, and stays in the Application`;
  return { message, help: advice + parametersHelp(row, isGoSyntax ? '' : key, '') };
}
