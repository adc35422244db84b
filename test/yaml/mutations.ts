const HEAD = 'apiVersion: v1\nkind: Sample\nmetadata:\n  name: web\n';

const BODIES = [
  `spec:
  source:
    repoURL: https://example.com/shop.git # the shop
    path: "apps/web"
    targetRevision: 'v1.2'

  # Where it goes.
  syncOptions:
  - CreateNamespace=true
  - name: a
    value: 1.10
  -
    - nested
    - - deeper
  empty:
  flag: yes
`,
  `data:
  script: |
    echo one

      echo two # not a comment
  folded: >-
    a long
    line

    and more
  kept: |+
    text

  indented: |2
      deep
    shallow
  plain: starts here
    and goes on
  quoted: "one \\"two\\"\\n
    three \\
    four"
  single: 'it''s

    here'
`,
  `spec:
  list: [a, "b", 'c', [1, 2], {k: v}]
  map: {a: 1, "b": [x, y], c: , d}
  json: {
    "name": "é😀",
    "ports": [80, 443], # open
    "url": http://example.com:80/a
  }
  none: []
`,
  `base: &base
  size: 1
  tags: &tags [a, b]
copy:
  <<: *base
  size: 2
items:
  - &item
    name: one
  - *item
  - tags: *tags
    text: &text hello
  - *text
`,
  `spec:
  ? explicit
  : value
  tagged: !!str 1.10
  custom: !thing {a: "b"}
  pairs: [a: 1, b]
  &named key: text
  block: !!str |
    text
  list:
    - 'one'
    - two
`,
];

const PIECES = [
  ...[' ', '  ', '\n', '\n\n', '\n  ', '\t', '\r\n', ':', ': ', '-', '- ', '#', ' #', '"', "'", '\\', ',', '?', '? '],
  ...[
    '[',
    ']',
    '{',
    '}',
    '{{x}}',
    '|',
    '>',
    '|-',
    '&a ',
    '*a',
    '*base',
    '!',
    '%',
    '@',
    '<<: ',
    '~',
    '80',
    'é',
    '\n...\n',
  ],
];

/** Yields the same documents for the same seed: Kubernetes objects with up to three slips of the hand below their head. */
export function* mutations(seed: number, count: number): Generator<string> {
  let state = seed;
  const below = (bound: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  for (let made = 0; made < count; made++) {
    let body = BODIES[below(BODIES.length)] as string;
    for (let edits = 1 + below(3); edits > 0; edits--) {
      const characters = [...body];
      const lines = body.split('\n');
      const piece = PIECES[below(PIECES.length)] as string;
      const line = below(lines.length);
      const kind = below(8);
      if (kind < 2) characters.splice(below(characters.length), below(2), piece);
      else if (kind === 2) characters.splice(below(characters.length), 1 + below(3));
      else if (kind === 3) lines[line] = `${lines[line]}${piece}`;
      else if (kind === 4)
        lines[line] = `${lines[line]}`.replace(below(2) ? /^ */ : /: |- |$/, (found) => found + piece);
      else if (kind === 5) lines[line] = ' '.repeat(below(7)) + lines[line]?.trimStart();
      else if (kind === 6) lines.splice(line, 1);
      else lines.splice(below(lines.length), 0, lines[line] as string);
      body = kind < 3 ? characters.join('') : lines.join('\n');
    }
    yield HEAD + body;
  }
}
