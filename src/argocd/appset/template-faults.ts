// Words the error of a template that fails.

import type { Fault } from '../../common/fault.ts';
import { didYouMean, nearest } from '../../common/suggest.ts';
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

/** The nearest parameter, and all that there are. Those of another repository's file are not quoted. */
export function parametersHelp(row: Row, wanted: string, sigil: string): string {
  if (row.writtenIn.some(({ file }) => file.origin.kind === 'foreign')) return '';
  const keys = [...flatten(row.params).keys()];
  if (keys.length === 0) return 'The row has no parameters.';
  const guess = nearest(wanted, keys);
  const shown = keys.slice(0, MOST_KEYS_SHOWN).join(', ') + (keys.length > MOST_KEYS_SHOWN ? ', ...' : '');
  return `${didYouMean(guess && sigil + guess)}The row has: ${shown}.`;
}

export const whereIs = ({ writtenIn: [origin] }: Row): Fault['related'] =>
  origin && { at: origin, message: 'in this row' };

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

export function renderFault({ at, message, phase, help = '' }: RenderError, row: Row): Fault {
  const dependsOnRow = phase === 'execute' || phase === 'patch';
  return {
    kind: 'template',
    at,
    message: phase === 'patch' ? message : `the template fails: ${message}`,
    help: phase === 'patch' ? help : `${adviceFor(message, row)}Argo CD would report: ${QUOTES[phase]}`,
    related: dependsOnRow ? whereIs(row) : undefined,
    unverified: dependsOnRow ? row.assumption : undefined,
  };
}

export function stopOnRenderError({ errors }: Renderer, row: Row, context: SetContext): void {
  for (const error of errors) stopIfCertain(context, renderFault(error, row));
}
