// Holds src/ to the table of layers in CONTRIBUTING.md.

import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { globSync } from 'glob';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { RULE_IDS } from '../src/rules/index.ts';
import { ROOT } from './support/root.ts';

/** A folder imports only from rows above its own, types included. */
const ROWS = [
  ['common'],
  ['yaml'],
  ['golang', 'kube'],
  ['tree'],
  ['kustomize', 'helm', 'jsonnet'],
  ['argocd'],
  ['render', 'config'],
  ['load'],
  ['impact'],
  ['rules'],
  ['report'],
  ['format', 'lint.ts', 'fix'],
  ['cli', 'action'],
];

const read = (path) => readFileSync(posix.join(ROOT, path), 'utf8');
const FILES = globSync('src/**/*.ts', { cwd: ROOT, posix: true }).sort();

const folderOf = (path) => path.split('/')[1];
const rowOf = (path) => ROWS.findIndex((row) => row.includes(folderOf(path)));
const importsOf = (path) => ts.preProcessFile(read(path)).importedFiles.map(({ fileName }) => fileName);

test('the table has every folder of src/, and lint.ts is the only loose file', () => {
  expect([...new Set(FILES.map(folderOf))].sort()).toEqual(ROWS.flat().sort());
});

test('a folder imports only from rows above its own', () => {
  const imports = FILES.flatMap((from) =>
    importsOf(from)
      .filter((name) => name.startsWith('.'))
      .map((name) => ({ from, to: posix.join(posix.dirname(from), name) })),
  );
  const across = imports.filter(({ from, to }) => to.startsWith('src/') && folderOf(from) !== folderOf(to));
  expect(across).toContainEqual({ from: 'src/lint.ts', to: 'src/load/load.ts' });
  expect(across.filter(({ from, to }) => rowOf(to) >= rowOf(from))).toEqual([]);
});

test('only action/ imports the Actions toolkit', () => {
  const users = FILES.filter((path) => importsOf(path).some((name) => name.startsWith('@actions/')));
  expect([...new Set(users.map(folderOf))]).toEqual(['action']);
});

test('only rules/ knows the id of a rule', () => {
  const holdsId = (path) => RULE_IDS.some((id) => read(path).includes(`'${id}'`));
  expect([...new Set(FILES.filter(holdsId).map(folderOf))]).toEqual(['rules']);
  const importsOneRule = (path) => importsOf(path).some((name) => /\/rules\/.*\//.test(name));
  expect(FILES.filter(importsOneRule)).toEqual([]);
});

test('nothing is re-exported', () => {
  expect(FILES.filter((path) => /^export (type )?[{*]/m.test(read(path)))).toEqual([]);
});

test('no name is exported twice', () => {
  const EXPORT = /^export (?:async )?(?:const|function\*?|class|interface|type) (\w+)/gm;
  const names = FILES.flatMap((path) => [...read(path).matchAll(EXPORT)].map(([, name]) => name));
  expect(names).toContain('loadModel');
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
