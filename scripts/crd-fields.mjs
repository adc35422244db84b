// Writes src/argocd/crd-fields.json from the CRDs in a clone of https://github.com/argoproj/argo-cd, with its tags.
//
//   npm run generate:crd-fields -- CLONE [OUTPUT]
//
// It reads each release that RELEASES in src/argocd/version.ts lists. The clone needs no work tree.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { crdTable } from './crd-table.mjs';
import { loadSource } from './load-source.mjs';

const [clone, output = new URL('../src/argocd/crd-fields.json', import.meta.url)] = process.argv.slice(2);

function fail(message) {
  console.error(message);
  process.exit(2);
}

function git(...args) {
  try {
    return execFileSync('git', ['-C', clone, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' });
  } catch (error) {
    fail(`Git cannot read ${clone}: ${(error.stderr || error.message).trim()}`);
  }
}

const lines = (text) => text.split('\n').filter(Boolean);

/** The newest tag of a minor release, or HEAD for the one that is still being developed. */
function revisionOf(release) {
  const [tag] = lines(git('-c', 'versionsort.suffix=-rc', 'tag', '--list', '--sort=-version:refname', `v${release}.*`));
  if (tag) return tag;
  if (git('show', 'HEAD:VERSION').startsWith(`${release}.`)) return 'HEAD';
  fail(`${clone} has no tag of Argo CD ${release}. Run "git fetch --tags" there.`);
}

function crdsAt(revision) {
  const paths = lines(git('ls-tree', '--name-only', revision, 'manifests/crds/'));
  return paths.filter((path) => path.endsWith('-crd.yaml')).map((path) => load(git('show', `${revision}:${path}`)));
}

if (!clone) fail('Usage: npm run generate:crd-fields -- CLONE [OUTPUT]');
const { RELEASES } = await loadSource('src/argocd/version.ts');
const releases = RELEASES.map(([name]) => {
  const revision = revisionOf(name);
  console.log(`${name}: ${revision}`);
  return { name, crds: crdsAt(revision) };
});
writeFileSync(output, `${JSON.stringify(crdTable(releases), null, 2)}\n`);
