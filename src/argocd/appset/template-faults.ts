// The two ways in which a template goes wrong: it fails, or it leaves a placeholder in a field that Argo CD reads.

import type { Fault } from '../../common/fault.ts';
import { textOf } from '../../common/file.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
import { get, getFields, getItems, isText, isTrue, type Node, type Text } from '../../yaml/node.ts';
import { type SetContext, stopIfCertain } from './context.ts';
import type { RenderError, Renderer } from './render.ts';
import { flatten, type Row } from './row.ts';

const QUOTES = {
  parse: 'failed to parse template',
  execute: 'failed to execute go template',
  braces: 'invalid template',
};

const NOT_IN_ARGO = ['include', 'tpl', 'required', 'lookup', 'toToml', 'env', 'expandenv', 'getHostByName'];
const MOST_KEYS_SHOWN = 12;

/** The nearest parameter, and all that there are. Those of another repository's file are not told. */
function parametersHelp(row: Row, wanted: string, sigil: string): string {
  if (row.writtenIn.some(({ file }) => file.origin.kind === 'foreign')) return '';
  const keys = [...flatten(row.params).keys()];
  if (keys.length === 0) return 'The row has no parameters.';
  const guess = nearest(wanted, keys);
  const shown = keys.slice(0, MOST_KEYS_SHOWN).join(', ') + (keys.length > MOST_KEYS_SHOWN ? ', ...' : '');
  return `${didYouMean(guess && sigil + guess)}The row has: ${shown}.`;
}

const whereIs = ({ writtenIn: [origin] }: Row): Fault['related'] => origin && { at: origin, message: 'in this row' };

function adviceFor(message: string, row: Row): string {
  const missing = /no entry for key "(.*)"/.exec(message)?.[1];
  if (missing !== undefined) return `${parametersHelp(row, missing, '.')} `.trimStart();
  if (message.includes("bad character U+002D '-'")) return 'Read a key with a dash as {{index . "my-key"}}. ';
  const name = /function "(\w+)" not defined/.exec(message)?.[1];
  if (!name) return '';
  if (/^slugify|Yaml/.test(name)) return 'This version of Argo CD does not have it. ';
  return NOT_IN_ARGO.includes(name)
    ? `An ApplicationSet cannot use ${name}. `
    : `Under goTemplate a parameter starts with a dot, as in {{.${name}}}. `;
}

export function renderFault({ at, message, phase }: RenderError, row: Row): Fault {
  const dependsOnRow = phase === 'execute' || phase === 'patch';
  return {
    kind: 'template',
    at,
    message: phase === 'patch' ? message : `the template fails: ${message}`,
    help:
      phase === 'patch'
        ? 'Check its indentation. Argo CD then generates no app from this ApplicationSet.'
        : `${adviceFor(message, row)}Argo CD would report: ${QUOTES[phase]}`,
    related: dependsOnRow ? whereIs(row) : undefined,
    unverified: dependsOnRow ? row.assumption : undefined,
  };
}

export function stopOnRenderError({ errors }: Renderer, row: Row, context: SetContext): void {
  for (const error of errors) stopIfCertain(context, renderFault(error, row));
}

const LEFTOVER = /<no value>|\{\{.*\}\}/;
const DESTINATION_KEYS = ['server', 'name', 'namespace'];
const SOURCE_KEYS = ['repoURL', 'targetRevision', 'path', 'chart'];

export function leftoversIn(app: Node): Text[] {
  const found: Text[] = [];
  const check = (node: Node | undefined): void => {
    if (isText(node) && LEFTOVER.test(node.value)) found.push(node);
  };
  const spec = get(app, 'spec');
  check(get(app, 'metadata', 'name'));
  for (const label of getFields(app, 'metadata', 'labels').values()) check(label);
  check(get(spec, 'project'));
  for (const key of DESTINATION_KEYS) check(get(spec, 'destination', key));
  const sources = getItems(spec, 'sources');
  for (const source of sources.length > 0 ? sources : [get(spec, 'source')]) {
    for (const key of SOURCE_KEYS) check(get(source, key));
    check(get(source, 'plugin', 'name'));
    if (!isTrue(source, 'helm', 'ignoreMissingValueFiles')) getItems(source, 'helm', 'valueFiles').forEach(check);
  }
  return found;
}

export function leftoverFault(at: Text, row: Row, { usesGoTemplate }: SetContext): Fault {
  const fault = { kind: 'template', at, related: whereIs(row), unverified: row.assumption } as const;
  const placeholder = /\{\{.*?\}\}/.exec(at.value)?.[0];
  if (!placeholder) {
    const known = flatten(row.params);
    const named = [...textOf(at).matchAll(/[{\s(]\.([\w.]+)/g)].map(([, key = '']) => key);
    const wanted = named.find((key) => !known.has(key)) ?? '';
    const message = `${wanted ? `the parameter .${wanted}` : 'a parameter'} is missing, so this renders as "${at.value}"`;
    return { ...fault, message, help: parametersHelp(row, wanted, '.') };
  }
  const key = placeholder.slice(2, -2).trim();
  const isGoSyntax = !usesGoTemplate && /^[.$-]|[|( ]/.test(key);
  const advice = isGoSyntax ? 'This is Go template syntax, which needs "goTemplate: true". ' : '';
  const message = `${placeholder} is not replaced, and stays in the Application`;
  return { ...fault, message, help: advice + parametersHelp(row, isGoSyntax ? '' : key, '') };
}
