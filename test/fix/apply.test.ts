import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { applyFixes } from '../../src/fix/apply.ts';
import { lintAndFix } from '../../src/fix/repeat.ts';
import { finding, report } from '../format/reports.ts';
import { link, writeFiles } from '../support/world.ts';

function folder(files) {
  const root = mkdtempSync(join(tmpdir(), 'gitops-lint-fix-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFiles(root, files);
  return root;
}

const fix = (line, column, original, replacement, file = 'a.yaml') => ({
  file,
  line,
  column,
  endLine: line,
  endColumn: column + original.length,
  original,
  replacement,
});
const read = (root, file = 'a.yaml') => readFileSync(join(root, file), 'utf8');
const reasons = ({ skipped }) => skipped.map(({ reason }) => reason);

describe('applyFixes', () => {
  const encodings = {
    'UTF-8': (text) => Buffer.from(text),
    'UTF-8 with a byte order mark': (text) => Buffer.from(`\ufeff${text}`),
    'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  };
  it.each(Object.entries(encodings))('changes only the fixed text in %s', (_, encode) => {
    const text = (a, b, c) => `${a}: 1 # é\r\nb: 2\rc: ["😀", '${b}', ${c}]  \n\n# old`;
    const root = folder({ 'a.yaml': encode(text('old', 'old', 'old')) });
    const fixes = [fix(3, 17, 'old', 'é'), fix(1, 1, 'old', 'first'), fix(3, 11, 'old', 'longer')];
    expect(applyFixes(root, fixes).skipped).toEqual([]);
    expect(readFileSync(join(root, 'a.yaml'))).toEqual(encode(text('first', 'longer', 'é')));
  });

  it.each(['ff', 'c3', 'e282', 'f09f98', 'efbfbd', 'eda080', 'c0af', 'e282e282'])('keeps the bytes %s', (hex) => {
    const odd = Buffer.from(hex, 'hex');
    const bytes = (value) => Buffer.concat([odd, Buffer.from('\n'), odd, Buffer.from(` ${value} `), odd]);
    const root = folder({ 'a.yaml': bytes('old') });
    expect(applyFixes(root, [fix(2, odd.toString().length + 2, 'old', 'newer')]).skipped).toEqual([]);
    expect(readFileSync(join(root, 'a.yaml'))).toEqual(bytes('newer'));
  });

  it('puts a new file of the same mode in place, and leaves nothing beside it', () => {
    const root = folder({ 'a.yaml': 'old' });
    chmodSync(join(root, 'a.yaml'), 0o764);
    const before = statSync(join(root, 'a.yaml'));
    applyFixes(root, [fix(1, 1, 'old', 'new')]);
    const after = statSync(join(root, 'a.yaml'));
    expect(after.mode).toBe(before.mode);
    expect(after.ino).not.toBe(before.ino);
    expect(readdirSync(root)).toEqual(['a.yaml']);
  });

  it('skips a fix whose text is not at its position, without touching the file', () => {
    const root = folder({ 'a.yaml': 'a: x\nold\n' });
    const { ino } = statSync(join(root, 'a.yaml'));
    const outcome = applyFixes(root, [fix(1, 4, 'old', 'new'), fix(1, 6, 'old', 'new'), fix(9, 1, 'old', 'new')]);
    expect(reasons(outcome)).toEqual([4, 6, 1].map((column) => `"old" is not at column ${column}`));
    expect(statSync(join(root, 'a.yaml')).ino).toBe(ino);
  });

  it('applies equal fixes once, and the first of two that overlap', () => {
    const root = folder({ 'a.yaml': 'abcdef' });
    const fixes = [fix(1, 1, 'abc', 'X'), fix(1, 1, 'abc', 'X'), fix(1, 3, 'cd', 'Y'), fix(1, 4, 'def', 'Z')];
    expect(applyFixes(root, fixes)).toEqual({
      applied: [fixes[0], fixes[3]],
      skipped: [{ fix: fixes[2], reason: 'it overlaps another fix' }],
    });
    expect(read(root)).toBe('XZ');
  });

  it('writes neither through a link nor outside the tree', () => {
    const parent = folder({
      'out/a.yaml': 'old',
      'root/in.yaml': 'old',
      'root/.git/config': 'old',
      'root/file.yaml': link('in.yaml'),
      'root/folder': link('../out'),
    });
    const files = ['file.yaml', 'folder/a.yaml', '../out/a.yaml', join(parent, 'out/a.yaml'), '.git/config', 'no.yaml'];
    const fixes = files.map((file) => fix(1, 1, 'old', 'new', file));
    expect(reasons(applyFixes(join(parent, 'root'), fixes))).toEqual([
      ...Array(2).fill('the file is reached through a link'),
      ...Array(3).fill('the file is outside the tree'),
      'the file is not on disk',
    ]);
    for (const file of ['out/a.yaml', 'root/in.yaml', 'root/.git/config']) expect(read(parent, file)).toBe('old');
  });

  it('works in a root that is itself reached through a link', () => {
    const parent = folder({ 'real/a.yaml': 'old', root: link('real') });
    applyFixes(join(parent, 'root'), [fix(1, 1, 'old', 'new')]);
    expect(read(parent, 'real/a.yaml')).toBe('new');
  });
});

describe('lintAndFix', () => {
  /** Runs with a linter that offers to replace the whole file by what `next` maps it to. */
  async function run(next, changes = {}) {
    const root = folder({ 'a.yaml': 'a' });
    const said = [];
    const lint = async () => {
      const text = read(root);
      const findings = text in next ? [finding({ fix: fix(1, 1, text, next[text]), ...changes })] : [];
      return report({ findings, run: { root, helmMilliseconds: 0 } });
    };
    const { findings } = await lintAndFix(lint, (line) => said.push(line));
    return { text: read(root), left: findings.length, said };
  }

  it('goes on while a fix reveals another, and reports the final state', async () => {
    expect(await run({ a: 'b', b: 'c' })).toEqual({
      text: 'c',
      left: 0,
      said: ['Fixed a.yaml:1: "a" is now "b"', 'Fixed a.yaml:1: "b" is now "c"', 'Made 2 changes in 1 file.'],
    });
  });

  it('ends when fixes undo each other', async () => {
    expect(await run({ a: 'b', b: 'a' })).toMatchObject({ text: 'b', left: 1 });
  });

  it('leaves alone a finding on another branch', async () => {
    expect(await run({ a: 'b' }, { branch: 'main' })).toEqual({ text: 'a', left: 1, said: ['No file was changed.'] });
  });

  it('says what it could not fix', async () => {
    const { said } = await run({ a: 'b' }, { fix: fix(1, 1, 'z', 'b') });
    expect(said).toEqual(['Did not fix a.yaml:1: "z" is not at column 1', 'No file was changed.']);
  });
});
