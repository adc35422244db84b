// What teams run today: `kustomize build` on each folder in turn.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parse } from 'yaml';
import { git } from './generate.mjs';

/** The folders whose build needs no network, at any depth. */
function localKustomizations(directory) {
  const files = git(directory, 'ls-files', '-z')
    .split('\0')
    .filter((path) => /(^|\/)(kustomization\.ya?ml|Kustomization)$/.test(path));
  const byFolder = new Map(files.map((path) => [posix.dirname(path), path]));
  const answers = new Map();
  const isLocal = (folder) => {
    if (!answers.has(folder)) {
      answers.set(folder, true);
      const entries = byFolder.has(folder) ? entriesOf(join(directory, byFolder.get(folder))) : [];
      answers.set(
        folder,
        entries.every((entry) => !/[:@]|github\.com/.test(entry) && isLocal(posix.join(folder, entry, '.'))),
      );
    }
    return answers.get(folder);
  };
  return [...byFolder.keys()].filter(isLocal);
}

function entriesOf(path) {
  try {
    const kustomization = parse(readFileSync(path, 'utf8'), { uniqueKeys: false });
    return ['resources', 'bases', 'components'].flatMap((field) => kustomization[field] ?? []).map(String);
  } catch {
    return [];
  }
}

/** Undefined if kustomize is not on PATH. */
export function timeKustomize(directory) {
  if (spawnSync('kustomize', ['version']).error) return undefined;
  const folders = localKustomizations(directory);
  const started = performance.now();
  for (const folder of folders) spawnSync('kustomize', ['build', folder], { cwd: directory, stdio: 'ignore' });
  return { count: folders.length, seconds: (performance.now() - started) / 1000 };
}
