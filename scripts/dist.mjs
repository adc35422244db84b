// What dist/ must hold. It depends only on the sources and the lock file, so it can be compared with what is committed.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

/** Bundles one entry point, and returns its text and the folders of the packages that went into it. */
async function bundle(name) {
  const outfile = `dist/${name}.js`;
  const { metafile, outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [`src/${name}/main.ts`],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    metafile: true,
    write: false,
    // The output names each module by its path, which must not depend on where a linked node_modules lies.
    preserveSymlinks: true,
    // CommonJS dependencies call require(), which an ES module lacks.
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module';\nconst require = __createRequire(import.meta.url);",
    },
  });
  const folders = Object.keys(metafile.outputs[outfile].inputs).map(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0],
  );
  return { text: outputFiles[0].text, packages: folders.filter(Boolean) };
}

const read = (folder, file) => readFileSync(join(root, folder, file), 'utf8');

/** A package may ship with its dependencies already bundled in, as glob does, where esbuild cannot see them. */
function withDependencies(folders) {
  const all = new Set(folders);
  for (const folder of all) {
    for (const name of Object.keys(JSON.parse(read(folder, 'package.json')).dependencies ?? {})) {
      const nested = `${folder}/node_modules/${name}`;
      all.add(existsSync(join(root, nested)) ? nested : `node_modules/${name}`);
    }
  }
  return [...all];
}

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(read(folder, 'package.json'));
  const files = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled but has no licence file`);
  const texts = files.sort().map((file) => read(folder, file).replaceAll('\r\n', '\n').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** The text of each file of dist/, by its path from the project's root. */
export async function buildDist() {
  const cli = await bundle('cli');
  const action = await bundle('action');

  // The Actions toolkit would double the CLI's start-up time.
  const toolkit = cli.packages.find((folder) => folder.includes('/@actions/'));
  if (toolkit) throw new Error(`dist/cli.js must not include ${toolkit}`);

  const licences = [...new Set(withDependencies([...cli.packages, ...action.packages]).map(licenceOf))].sort();
  const sections = ['The packages bundled into cli.js and action.js, and their licences.', ...licences];
  return {
    'dist/cli.js': cli.text,
    'dist/action.js': action.text,
    'dist/licenses.txt': `${sections.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`,
  };
}
