// The floor for any linter: list the YAML files and read them.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const listing = execFileSync('git', ['ls-files', '-z', '*.yaml', '*.yml'], { encoding: 'utf8', maxBuffer: 2 ** 30 });
let characters = 0;
for (const path of listing.split('\0').filter(Boolean)) {
  try {
    characters += readFileSync(path, 'utf8').length;
  } catch {
    // A link that leads nowhere.
  }
}
console.log(characters);
