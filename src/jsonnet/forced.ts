// Jsonnet is lazy, so an import that leads nowhere fails only if its value is needed. This finds the imports that are
// needed whatever the variables hold, without evaluating anything. It may miss some, and never names one too many.

import { cached } from '../common/memo.ts';
import type { JsonnetImport, JsonnetModule } from './closure.ts';
import { type Bindings, type Outline, parseJsonnet } from './parser.ts';

interface Scope {
  readonly module: JsonnetModule;
  readonly bindings: Bindings;
  readonly outer: Scope | undefined;
}

/** `value`: only its type is needed. `printed`: all of it is. `entry`: printed, and first called if it is a function. */
type Demand = 'value' | 'printed' | 'entry';

/** Functions of `std` that always look at their first argument. */
const STRICT_FUNCTIONS = /^(parseYaml|parseJson|md5|base64|toString|length|objectFields|objectValues|flattenArrays)$/;

function scopeOfName(name: string, start: Scope): Scope | undefined {
  let scope: Scope | undefined = start;
  while (scope && !scope.bindings.has(name)) scope = scope.outer;
  return scope;
}

function isStrictFunction(callee: Outline, scope: Scope): boolean {
  if (callee.kind !== 'field' || callee.target.kind !== 'name') return false;
  return callee.target.name === 'std' && !scopeOfName('std', scope) && STRICT_FUNCTIONS.test(callee.name);
}

export function forcedImports(entry: JsonnetModule): Set<JsonnetImport> {
  const forced = new Set<JsonnetImport>();
  const seen = new Map<JsonnetModule, Map<Outline, Set<Demand>>>();
  const pending: [Outline, Scope, Demand][] = [];

  const need = (outline: Outline | undefined, scope: Scope, demand: Demand): void => {
    if (!outline) return;
    const inModule = cached(seen, scope.module, () => new Map());
    const demands = cached(inModule, outline, () => new Set());
    if (!demands.has(demand)) pending.push([outline, scope, demand]);
    demands.add(demand);
  };
  const needModule = (module: JsonnetModule, demand: Demand): void => {
    const outline = parseJsonnet(module.file);
    if (typeof outline !== 'string') need(outline, { module, bindings: new Map(), outer: undefined }, demand);
  };

  needModule(entry, 'entry');
  for (const [outline, scope, demand] of pending) {
    const inner = 'bindings' in outline ? { ...scope, bindings: outline.bindings, outer: scope } : scope;
    switch (outline.kind) {
      case 'name': {
        const owner = scopeOfName(outline.name, scope);
        if (owner) need(owner.bindings.get(outline.name), owner, demand);
        break;
      }
      case 'import': {
        const found = scope.module.imports.find(({ keyword }) => keyword === outline.keyword);
        if (found) forced.add(found);
        if (found?.target.kind === 'code') needModule(found.target.module, demand);
        break;
      }
      case 'local':
        need(outline.body, inner, demand);
        break;
      case 'function':
        if (demand === 'entry') need(outline.body, inner, 'printed');
        break;
      case 'collection':
        if (demand !== 'value') for (const part of outline.parts) need(part, inner, 'printed');
        break;
      case 'field':
        need(outline.target, scope, 'value');
        break;
      case 'call':
        need(outline.target, scope, 'value');
        if (isStrictFunction(outline.target, scope)) need(outline.firstArgument, scope, 'value');
        break;
      case 'other':
        for (const operand of outline.operands) need(operand, scope, 'value');
    }
  }
  return forced;
}
