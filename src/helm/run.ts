// Runs `helm template` on a confined copy of a chart: no schema, no dependency update, empty homes, no tokens, a time limit.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { LIMITS } from '../limits.ts';
import { cached, lazy, memoize } from '../memo.ts';
import { makeScratch } from '../tree/scratch.ts';
import type { TreeFile } from '../tree/tree.ts';
import type { Doubt } from '../unverified.ts';
import { toData } from '../yaml/edit.ts';
import type { Release } from './values.ts';

export type Rendered = { readonly text: string } | { readonly failure: string } | { readonly doubt: Doubt };

const digestOf = memoize((file: TreeFile): string => createHash('sha256').update(file.bytes).digest('hex'));
const digestOfAll = memoize((files: ReadonlyMap<string, TreeFile>): string =>
  createHash('sha256')
    .update(JSON.stringify([...files].map(([path, file]) => [path, digestOf(file)])))
    .digest('hex'),
);

const API_VERSIONS = ['', '/Application', '/ApplicationSet', '/AppProject'].map(
  (kind) => `--api-versions=argoproj.io/v1alpha1${kind}`,
);
const MOST_OUTPUT_BYTES = 64 * 1024 * 1024;

/** One render for each content, so a chart that a change leaves alone is rendered once for both sides. */
export class Helm {
  /** Wall time during which at least one helm ran. */
  milliseconds = 0;
  private readonly renders = new Map<string, Promise<Rendered>>();
  private readonly copies = new Map<string, string>();
  private readonly waiting: (() => void)[] = [];
  private readonly scratch = lazy(() => {
    const scratch = makeScratch('helm');
    this.close = scratch.remove;
    return scratch.directory;
  });
  private running = 0;
  private busySince = 0;
  close = (): void => {};

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  render(files: ReadonlyMap<string, TreeFile>, release: Release): Promise<Rendered> {
    const inline = release.inline && JSON.stringify(toData(release.inline));
    // Argo CD escapes commas, which Helm would take for the start of another parameter.
    const parameters = release.parameters.map(
      ({ name, value, isString }) =>
        `--set${isString ? '-string' : ''}=${name}=${/^\{.*\}$/s.test(value.text) ? value.text : value.text.replace(/(?<!\\),/g, '\\,')}`,
    );
    const key = JSON.stringify([
      digestOfAll(files),
      release.name,
      release.namespace,
      release.files.map(digestOf),
      inline,
      parameters,
    ]);
    return cached(this.renders, key, () => {
      const values = [...release.files.map(({ bytes }) => bytes), ...(inline ? [inline] : [])].map((content, index) => {
        const path = join(this.scratch(), `values-${this.renders.size}-${index}.yaml`);
        writeFileSync(path, content);
        return `--values=${path}`;
      });
      const flags = [...values, ...parameters, ...API_VERSIONS, `--namespace=${release.namespace || 'default'}`];
      const hasArchives = [...files.keys()].some((path) => path.endsWith('.tgz'));
      // A schema inside an archive cannot be left out of the copy, and may refer to any URL.
      return this.run([
        'template',
        ...flags,
        ...(hasArchives ? ['--skip-schema-validation'] : []),
        '--',
        release.name,
        this.copyOf(files),
      ]);
    });
  }

  private copyOf(files: ReadonlyMap<string, TreeFile>): string {
    return cached(this.copies, digestOfAll(files), () => {
      const root = join(this.scratch(), `chart-${this.copies.size}`);
      for (const [relative, { bytes }] of files) {
        const path = join(root, relative);
        if (!path.startsWith(root + sep) || /values\.schema\.json$/i.test(relative)) continue;
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, bytes);
      }
      return root;
    });
  }

  private async run(args: readonly string[]): Promise<Rendered> {
    if (this.running >= availableParallelism()) await new Promise<void>((resume) => this.waiting.push(resume));
    else if (this.running++ === 0) this.busySince = performance.now();
    try {
      return await this.spawn(args);
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else if (--this.running === 0) this.milliseconds += performance.now() - this.busySince;
    }
  }

  private spawn(args: readonly string[]): Promise<Rendered> {
    const home = join(this.scratch(), 'home');
    const homes = ['HOME', 'HELM_CACHE_HOME', 'HELM_CONFIG_HOME', 'HELM_DATA_HOME', 'HELM_PLUGINS', 'KUBECONFIG'].map(
      (name) => [name, join(home, name)],
    );
    const env = { PATH: this.env.PATH ?? this.env.Path, SystemRoot: this.env.SystemRoot, ...Object.fromEntries(homes) };
    const options = {
      cwd: this.scratch(),
      env,
      timeout: LIMITS.helmSeconds * 1000,
      killSignal: 'SIGKILL',
      maxBuffer: MOST_OUTPUT_BYTES,
    } as const;
    return new Promise((done) => {
      const limit = (message: string): void => done({ doubt: { reason: 'limit', message } });
      try {
        execFile('helm', args, options, (error, stdout, stderr) => {
          if (!error) done({ text: stdout });
          else if (error.code === 'ENOENT') done({ doubt: { reason: 'helm-missing', message: 'helm is not on PATH' } });
          else if (/unknown flag/.test(stderr))
            done({ doubt: { reason: 'helm-missing', message: 'a chart with archives needs Helm 3.16 or newer' } });
          else if (typeof error.code === 'number' && !/out of memory/.test(stderr))
            done({ failure: failureOf(stderr, this.scratch()) });
          else limit(`helm did not finish within its limits (${LIMITS.helmSeconds} s, 64 MB of output)`);
        });
      } catch {
        limit('the parameters cannot be passed to helm');
      }
    });
  }
}

function failureOf(stderr: string, scratch: string): string {
  const message = stderr.slice(Math.max(0, stderr.indexOf('Error:'))).replace(/^Error: |\s*Use --debug flag.*/gs, '');
  return message.replaceAll(scratch, '').replace(/\s+/g, ' ').trim().slice(0, 400);
}
