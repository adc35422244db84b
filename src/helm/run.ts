// Runs `helm template` on a copy of a chart that has no links, and no schema that refers to anything outside it.

import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, sep } from 'node:path';
import pLimit from 'p-limit';
import type { TreeFile } from '../common/file.ts';
import { LIMITS } from '../common/limits.ts';
import { cached, memoize } from '../common/memo.ts';
import { makeScratch, type Scratch, ScratchError } from '../common/scratch.ts';
import { isArchive } from './files.ts';
import { type HelmResult, runHelm, unusable } from './process.ts';
import { isSchemaFile, localSchemaOfFile, schemasOfArchive } from './schema.ts';
import { contentOfLayer, type HelmParameter, isFile, type Release } from './values.ts';

/** By their path from the chart's folder. */
export type ChartFiles = ReadonlyMap<string, TreeFile>;

const sha256 = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');
export const digestOfFile = memoize((file: TreeFile): string => sha256(file.bytes));
export const digestOfFiles = memoize((files: ChartFiles): string =>
  sha256(JSON.stringify([...files].map(([path, file]) => [path, digestOfFile(file)]))),
);

/** Of the copy that Helm is given. */
export const nameOfValues = (content: string | Uint8Array): string => `values-${sha256(content).slice(0, 24)}.yaml`;

function writeChart(root: string, files: ChartFiles, skipsSchema: boolean): void {
  const schemaOf = (file: TreeFile): string | undefined => (skipsSchema ? undefined : localSchemaOfFile(file).text);
  for (const [relative, file] of files) {
    const path = join(root, relative);
    const content = isSchemaFile(relative) ? schemaOf(file) : file.bytes;
    if (!path.startsWith(root + sep) || content === undefined) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

/** Equal exactly when Helm would be given the same, on either side of a change. */
export function renderKey(files: ChartFiles, { layers, parameters, ...rest }: Release): string {
  const values = layers.map((layer) => (isFile(layer) ? digestOfFile(layer) : contentOfLayer(layer)));
  const settings = parameters.map(({ name, value, flag }) => [name, value.text, flag]);
  return sha256(JSON.stringify([digestOfFiles(files), values, settings, rest]));
}

const CLOSED: HelmResult = { why: { reason: 'limit', message: 'the run ended first' } };

/** One render for each content, so a chart that a change leaves alone is rendered once for both sides. */
export class Helm {
  /** Wall time during which at least one helm ran. */
  milliseconds = 0;
  private readonly renders = new Map<string, Promise<HelmResult>>();
  private readonly written = new Set<string>();
  /** A chart that has run into a limit is not given the time again for each of its other apps. */
  private readonly runaways = new Map<string, HelmResult>();
  private readonly kills = new Set<() => void>();
  private readonly limited = pLimit(availableParallelism());
  private scratch: Scratch | undefined;
  private isClosed = false;
  private running = 0;
  private busySince = 0;

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly seconds: number = LIMITS.helmSeconds,
    /** Whether what it prints will be compared between two sides. */
    readonly isForChange = false,
  ) {}

  render(files: ChartFiles, release: Release): Promise<HelmResult> {
    const chart = digestOfFiles(files);
    return cached(this.renders, renderKey(files, release), () =>
      this.inTurn(async () => {
        const known = this.isClosed ? CLOSED : this.runaways.get(chart);
        if (known) return known;
        const result = await this.run(files, release);
        if ('why' in result && result.why.reason === 'limit') this.runaways.set(chart, result);
        return result;
      }),
    );
  }

  close(): void {
    this.isClosed = true;
    this.scratch?.remove();
  }

  private argumentsFor(files: ChartFiles, release: Release): string[] {
    const {
      name,
      namespace,
      layers,
      parameters,
      kubeVersion,
      apiVersions = [],
      flags = [],
      skipsSchema = false,
    } = release;
    // A schema inside an archive can be neither rewritten nor left out of the copy.
    const packed = [...files].filter(([path]) => isArchive(path)).map(([, file]) => schemasOfArchive(file));
    const mustSkipPacked = packed.includes('unsafe') || (skipsSchema && packed.includes('safe'));
    return [
      'template',
      ...layers.map((layer) => `--values=${this.fileWith(contentOfLayer(layer))}`),
      ...parameters.map((parameter) => `--${parameter.flag}=${parameter.name}=${this.valueOf(parameter)}`),
      ...(kubeVersion ? [`--kube-version=${kubeVersion}`] : []),
      ...apiVersions.map((apiVersion) => `--api-versions=${apiVersion}`),
      `--namespace=${namespace || 'default'}`,
      ...flags,
      ...(mustSkipPacked ? ['--skip-schema-validation'] : []),
      '--',
      name,
      this.copyOf(files, skipsSchema),
    ];
  }

  private valueOf({ flag, value: { text } }: HelmParameter): string {
    if (flag === 'set-file') return this.fileWith(text);
    // Argo CD escapes commas, which Helm would take for the start of another parameter.
    return /^\{.*\}$/s.test(text) ? text : text.replace(/(?<!\\),/g, '\\,');
  }

  private folder(): Scratch {
    const beforeRemove = (): void => {
      this.isClosed = true;
      for (const kill of this.kills) kill();
    };
    this.scratch ??= makeScratch('helm', { env: this.env, beforeRemove });
    return this.scratch;
  }

  /** Its name is relative to the scratch folder, whose own path may hold a comma. */
  private fileWith(content: string | Uint8Array): string {
    const name = nameOfValues(content);
    if (!this.written.has(name)) writeFileSync(join(this.folder().directory, name), content);
    this.written.add(name);
    return name;
  }

  private copyOf(files: ChartFiles, skipsSchema: boolean): string {
    const root = join(
      this.folder().directory,
      `chart-${digestOfFiles(files).slice(0, 24)}${skipsSchema ? '-bare' : ''}`,
    );
    if (this.written.has(root)) return root;
    try {
      writeChart(root, files, skipsSchema);
    } catch (error) {
      // Half a copy would take the room that smaller charts and fetches need.
      rmSync(root, { recursive: true, force: true });
      throw error;
    }
    this.written.add(root);
    return root;
  }

  private async run(files: ChartFiles, release: Release): Promise<HelmResult> {
    const watch = (kill: () => void): (() => void) => {
      this.kills.add(kill);
      return () => this.kills.delete(kill);
    };
    try {
      const { directory, write } = this.folder();
      const args = write(() => this.argumentsFor(files, release));
      return await runHelm(args, { directory, env: this.env, seconds: this.seconds, watch });
    } catch (error) {
      if (error instanceof ScratchError) return unusable(`helm needs a copy of the chart. ${error.message}`);
      throw error;
    }
  }

  private inTurn(task: () => Promise<HelmResult>): Promise<HelmResult> {
    return this.limited(async () => {
      if (this.running++ === 0) this.busySince = performance.now();
      try {
        return await task();
      } finally {
        if (--this.running === 0) this.milliseconds += performance.now() - this.busySince;
      }
    });
  }
}
