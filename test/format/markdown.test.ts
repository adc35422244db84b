import { describe, expect, it } from 'vitest';
import { formatMarkdown } from '../../src/format/markdown.ts';
import { change, finding, gate, many, report, unverified } from './reports.ts';

const link = (file, line, branch) => `https://example.com/${branch ?? 'sha'}/${file}#L${line}`;
const markdown = (parts, options = {}) => formatMarkdown(report(parts), { gate, ...options });

it('stands alone when there is nothing to report', () => {
  expect(markdown({ summary: { notes: ['No app was found.'] } })).toBe(`\
## ✅ gitops-lint passed: no errors

This run **checked 3 and rendered 2 of 4 sources**. Found 3 apps and 1 kustomization.<br>Argo CD version: 3.1 (the config file).

> **Note:** No app was found.

`);
});

it('shows a finding with its link, apps, cause and help', () => {
  const findings = [finding({ cause: 'This change deletes it.', help: 'Pass --enable-helm:\n  a: b' })];
  expect(markdown({ findings }, { link })).toContain(`\
### Errors

1. **\`services/chekout\` does not exist at main**<br>[\`apps/shop.yaml:14\`](https://example.com/sha/apps/shop.yaml#L14) · \`source/path-missing\`
   - **Breaks:** \`shop\`
   - **Cause:** This change deletes it.
   - **Help:** Pass \`--enable-helm\`:<br>&nbsp;&nbsp;\`a: b\`
`);
});

it('links a finding on another branch to that branch', () => {
  expect(markdown({ findings: [finding({ branch: 'main', file: 'a (1).yaml' })] }, { link })).toContain(
    '[`a (1).yaml:14`](https://example.com/main/a%20%281%29.yaml#L14) on branch `main`',
  );
});

it('says what the change does, and folds what cannot fail the run', () => {
  const output = markdown({
    findings: many(6, (line) => finding({ severity: 'warning', line })),
    existing: [finding()],
    unverified: [unverified({ reason: 'limit' }), unverified(), unverified()],
    summary: { change: { ...change, fixed: 1 } },
  });
  expect(output).toContain('. It fixes 1 finding. Compared with `main` at `c0ffee1`.\n');
  expect(output.match(/(?<=<details><summary>).*(?=<\/summary>)/g)).toEqual([
    '6 warnings of <code>source/path-missing</code>',
    'Not fetched, because the run is offline (2) · <code>offline</code>',
    'Beyond a limit (1) · <code>limit</code>',
    '1 existing finding, which the base has too and which cannot fail the run',
  ]);
  expect(output.match(/^###.*/gm)).toEqual(['### Warnings', '### Unverified']);
});

it("links a rule's id to its section of the docs", () => {
  const output = markdown({ findings: [finding()] }, { rulesPage: 'https://example.com/rules.md' });
  expect(output).toContain('[`source/path-missing`](https://example.com/rules.md#sourcepath-missing)');
});

it('unfolds the unverified items that fail the run', () => {
  const output = markdown({ unverified: [unverified()] }, { gate: { ...gate, failOnUnverified: ['offline'] } });
  expect(output).toMatch(/^## ❌ .*fail-on-unverified: offline/);
  expect(output).toContain('<details open>');
});

describe('under a size limit', () => {
  const large = {
    findings: [
      ...many(30, (line) => finding({ line, message: 'é'.repeat(50) })),
      ...many(400, (line) => finding({ line, severity: 'warning', rule: 'remote/unpinned' })),
    ],
    unverified: [...many(400, (line) => unverified({ line })), unverified({ reason: 'limit' })],
    summary: { notes: ['A note.'] },
  };

  it('never passes it, and closes what it opens', () => {
    for (let maxBytes = 0; maxBytes < 30_000; maxBytes += 331) {
      const output = markdown(large, { maxBytes });
      expect(Buffer.byteLength(output)).toBeLessThanOrEqual(maxBytes);
      expect(output.split('<details').length).toBe(output.split('</details>').length);
    }
  });

  it('keeps errors before all else, and counts what it cut', () => {
    const output = markdown(large, { maxBytes: 3000 });
    const shown = output.match(/source\/path-missing/g).length;
    expect(output).toContain('A note.');
    expect(output).toContain(`${30 - shown} errors, 400 warnings, 401 unverified items not shown.`);
  });

  it('lets no long list crowd out a short one', () => {
    const output = markdown(large, { maxBytes: 20_000 });
    expect(output.match(/source\/path-missing/g)).toHaveLength(30);
    expect(output).toContain('Beyond a limit (1)');
    expect(output).toMatch(/size limit:\*\* \d+ warnings, \d+ unverified items not shown/);
  });

  it('cuts nothing that fits', () => {
    const whole = markdown(large);
    expect(whole).not.toContain('Cut to fit');
    expect(markdown(large, { maxBytes: Buffer.byteLength(whole) })).toBe(whole);
  });
});
