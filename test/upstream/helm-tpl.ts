import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// Each template gets its own copy of the data, and its output travels as base64 so that YAML cannot change it.
const CHART = `results:
{{- range .Values.templates }}
- "={{ tpl . (fromJson $.Values.data) | b64enc }}"
{{- end }}
`;

/** Renders the templates with one run of Helm's `tpl`. The first that fails ends the run. */
export function helmTpl(templates, data = {}) {
  const chart = mkdtempSync(join(tmpdir(), 'helm-tpl-'));
  try {
    mkdirSync(join(chart, 'templates'));
    writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: probe\nversion: 1.0.0\n');
    writeFileSync(join(chart, 'values.yaml'), JSON.stringify({ templates, data: JSON.stringify(data) }));
    writeFileSync(join(chart, 'templates/results.yaml'), CHART);
    const { error, status, stdout, stderr } = spawnSync('helm', ['template', chart], {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    if (error) throw error;
    if (status !== 0) return { failure: stderr };
    return { outputs: [...stdout.matchAll(/^- "=(.*)"$/gm)].map(([, text]) => Buffer.from(text, 'base64').toString()) };
  } finally {
    rmSync(chart, { recursive: true });
  }
}
