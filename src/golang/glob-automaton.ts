/** One element of a parsed pattern. Alternatives are `open`, then parts separated by `or`, then `close`. */
export type GlobToken =
  | { readonly kind: 'literal'; readonly char: string }
  | { readonly kind: 'one' | 'many'; readonly accepts: (char: string) => boolean }
  | { readonly kind: 'open' | 'or' | 'close' };

/** A position in the pattern. */
interface Position {
  readonly id: number;
  /** Reached without reading a character. */
  readonly skips: Position[];
  step?: { readonly accepts: (char: string) => boolean; readonly to: Position };
}

/** Every position that the text so far can have reached. */
interface State {
  readonly positions: readonly Position[];
  readonly matched: boolean;
  readonly next: Map<number, State>;
}

/** How many positions the remembered states of one pattern may hold. */
const CACHE_BUDGET = 100_000;

/** Follows all alternatives at once, so nothing backtracks, and remembers each move, so a character costs one lookup. */
export function buildMatcher(tokens: readonly GlobToken[]): (text: string) => boolean {
  const { first, last } = link(tokens);
  const states = new Map<string, State>();
  let start: State | undefined;
  let spent = 0;

  function stateOf(reached: Set<Position>): State {
    for (const position of reached) for (const skip of position.skips) reached.add(skip);
    const positions = [...reached].filter(({ step }) => step).sort((a, b) => a.id - b.id);
    const matched = reached.has(last);
    const key = `${matched}${positions.map(({ id }) => id)}`;
    const known = states.get(key);
    if (known) return known;
    spent += positions.length;
    if (spent > CACHE_BUDGET) {
      for (const state of states.values()) state.next.clear();
      start = undefined;
      states.clear();
      spent = 0;
    }
    const state: State = { positions, matched, next: new Map() };
    states.set(key, state);
    return state;
  }

  function advance(state: State, code: number): State {
    const char = String.fromCodePoint(code);
    const next = stateOf(new Set(state.positions.flatMap(({ step }) => (step?.accepts(char) ? [step.to] : []))));
    state.next.set(code, next);
    return next;
  }

  return (text) => {
    start ??= stateOf(new Set([first]));
    let state = start;
    for (let index = 0; index < text.length; index++) {
      if (state.positions.length === 0) return false;
      const code = text.codePointAt(index) ?? 0;
      if (code > 0xffff) index++;
      state = state.next.get(code) ?? advance(state, code);
    }
    return state.matched;
  };
}

function link(tokens: readonly GlobToken[]): { first: Position; last: Position } {
  let count = 0;
  const create = (): Position => ({ id: count++, skips: [] });
  const first = create();
  const groups: { before: Position; after: Position }[] = [];
  let current = first;
  for (const token of tokens) {
    const next = create();
    const group = groups.at(-1);
    if (token.kind === 'literal') {
      current.step = { accepts: (char) => char === token.char, to: next };
    } else if (token.kind === 'one') {
      current.step = { accepts: token.accepts, to: next };
    } else if (token.kind === 'many') {
      current.step = { accepts: token.accepts, to: current };
      current.skips.push(next);
    } else if (token.kind === 'open') {
      groups.push({ before: current, after: create() });
      current.skips.push(next);
    } else if (group) {
      current.skips.push(group.after);
      (token.kind === 'or' ? group.before : group.after).skips.push(next);
      if (token.kind === 'close') groups.pop();
    }
    current = next;
  }
  return { first, last: current };
}
