import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { formatGithub } from '../../src/format/github.ts';
import { formatJson } from '../../src/format/json.ts';
import { formatSarif } from '../../src/format/sarif.ts';
import { change, finding, gate, many, report, unverified } from './reports.ts';

describe('json', () => {
  it('has the public fields and no others', () => {
    const given = report({ findings: [finding({ cause: 'c' })], existing: [finding()], unverified: [unverified()] });
    const { excerpt: _, ...expected } = finding();
    expect(JSON.parse(formatJson(given))).toEqual({
      version: 1,
      findings: [{ ...expected, cause: 'c' }],
      existing: [expected],
      unverified: [unverified()],
      sources: [],
      summary: given.summary,
    });
  });
});

describe('github', () => {
  const lines = (parts, settings = {}) => formatGithub(report(parts), { gate: { ...gate, ...settings } }).split('\n');
  const commands = (...args) => lines(...args).filter((line) => line.startsWith('::'));

  it('annotates a finding, and logs its place too', () => {
    expect(lines({ findings: [finding({ file: 'a,b:100%.yaml', message: '50%', help: 'h' })] })).toEqual([
      'a,b:100%.yaml:14: error[source/path-missing]: 50%',
      '::error title=source/path-missing,file=a%2Cb%3A100%25.yaml,line=14,endLine=14,col=11,endColumn=27::50%25%0Abreaks: shop%0Ahelp: h',
      'Found 3 apps and 1 kustomization',
      'Argo CD version: 3.1 (the config file)',
      'Failed: 1 error; checked 3 and rendered 2 of 4 sources',
      '',
    ]);
  });

  it('annotates ten of each severity, logs the rest, and leaves existing findings out', () => {
    const findings = ['error', 'warning'].flatMap((severity) => many(12, (line) => finding({ severity, line })));
    const parts = { findings, existing: [finding({ severity: 'notice' })] };
    expect(commands(parts).map((line) => line.split(' ')[0])).toEqual([
      ...Array(10).fill('::error'),
      ...Array(10).fill('::warning'),
    ]);
    expect(lines(parts).filter((line) => line.startsWith('apps/shop.yaml:'))).toHaveLength(24);
    expect(lines(parts)).toContain('4 items not annotated: GitHub keeps 10 of each severity.');
  });

  it("draws on the pull request's own lines, and on no file of another branch", () => {
    const run = { root: '/', helmMilliseconds: 0, headLine: (_, line) => line - 3 };
    const [here, there] = commands({ findings: [finding(), finding({ branch: 'main' })], run });
    expect(here).toContain('line=11,endLine=11,');
    expect(there).toMatch(/^::error title=source\/path-missing::apps\/shop.yaml:14 \(on branch main\): /);
  });

  it('annotates an unverified item only when it fails the run', () => {
    expect(commands({ unverified: [unverified()] })).toEqual([]);
    expect(commands({ unverified: [unverified()] }, { failOnUnverified: ['offline'] })).toEqual([
      expect.stringMatching(/^::error title=unverified\[offline\],file=apps\/db.yaml,line=9::/),
    ]);
  });
});

describe('sarif', () => {
  const rules = [{ id: 'source/path-missing', severity: 'notice', summary: 'Short.', details: 'x'.repeat(2000) }];
  const run = (parts) => JSON.parse(formatSarif(report(parts), { rules })).runs[0];
  const notifications = ({ invocations }) => invocations[0].toolExecutionNotifications.map((it) => it.message.text);

  it('describes rules and results as code scanning requires', () => {
    const { tool, results } = run({ findings: [finding({ file: 'a b/#1.yaml', message: '[x](y) {0}', help: '' })] });
    expect(tool.driver.rules[0]).toMatchObject({
      shortDescription: { text: 'Short.' },
      fullDescription: { text: expect.stringMatching(/^x{1023}…$/) },
      help: { text: rules[0].details },
      defaultConfiguration: { level: 'note' },
    });
    expect(results).toEqual([
      {
        ruleId: 'source/path-missing',
        level: 'error',
        message: { text: '\\[x\\](y) {{0}}\nbreaks: shop' },
        locations: [
          {
            physicalLocation: {
              artifactLocation: { uri: 'a%20b/%231.yaml', uriBaseId: '%SRCROOT%' },
              region: { startLine: 14, startColumn: 11, endLine: 14, endColumn: 27 },
            },
          },
        ],
      },
    ]);
  });

  it('keeps existing findings, so that their alerts stay open', () => {
    const { results } = run({ findings: [finding()], existing: [finding()], summary: { change } });
    expect(results.map(({ baselineState }) => baselineState)).toEqual(['new', 'unchanged']);
  });

  it('says as notifications what cannot be a result', () => {
    const log = run({
      findings: [finding({ branch: 'main' })],
      unverified: [unverified()],
      summary: { notes: ['N.'] },
    });
    expect(log.results).toEqual([]);
    expect(notifications(log)).toEqual([
      'checked 3 and rendered 2 of 4 sources',
      'Argo CD version: 3.1 (the config file)',
      'N.',
      expect.stringContaining('apps/shop.yaml:14 (on branch main): source/path-missing'),
      expect.stringMatching(/^Unverified \(offline\).*apps\/db.yaml:9/),
    ]);
  });

  it('stays within the number of results', () => {
    const log = run({ findings: many(25_002, (line) => finding({ line })) });
    expect(log.results).toHaveLength(25_000);
    expect(notifications(log)).toContain("2 findings left out to fit code scanning's limits");
  });

  it('stays within the compressed size', () => {
    const noise = (seed) => createHash('shake256', { outputLength: 1400 }).update(`${seed}`).digest('base64');
    const text = formatSarif(report({ findings: many(8000, (seed) => finding({ help: noise(seed) })) }), { rules });
    expect(gzipSync(text).length).toBeLessThan(10_000_000);
    expect(text).toContain('findings left out');
  });
});
