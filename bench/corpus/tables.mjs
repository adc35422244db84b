// The tables beside this file. docs/measurements.md says what their rows are.
import { readFileSync } from 'node:fs';

/** The rows of NAME.tsv, each as an object with the header's keys. */
export function table(name) {
  const [header, ...lines] = readFileSync(new URL(`${name}.tsv`, import.meta.url), 'utf8')
    .split('\n')
    .filter(Boolean);
  const keys = header.split('\t');
  return lines.map((line) => {
    const cells = line.split('\t');
    return Object.fromEntries(keys.map((key, index) => [key, cells[index] ?? '']));
  });
}

export const rowsFor = (name, { repo }) => table(name).filter((row) => row.repo === repo);
