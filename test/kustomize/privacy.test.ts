import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseCase } from '../support/case-file.ts';
import { lintCase } from '../support/cases.ts';

// In these cases, all that is written inside the other repository is called "hidden".
test.each(['remote-base-broken-inside', 'remote-object-listed-twice'])(
  '%s quotes no other repository',
  async (name) => {
    const text = readFileSync(new URL(`../cases/kustomize/${name}.case`, import.meta.url), 'utf8');
    const report = await lintCase(parseCase(text));
    expect(report.findings.length).toBeGreaterThan(0);
    expect(JSON.stringify(report)).not.toContain('hidden');
  },
);
