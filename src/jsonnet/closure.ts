// Follows imports through a tree as go-jsonnet's FileImporter does, to all the files that an evaluation could read.

import type { FileText, Span, TreeFile } from '../common/file.ts';
import { LIMITS, MEGABYTE } from '../common/limits.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import { dirName, joinPath } from '../tree/paths.ts';
import { whyUnreadable } from '../tree/read.ts';
import type { Tree } from '../tree/tree.ts';
import { textOfFile } from '../yaml/read.ts';
import { type ImportSite, scanJsonnet } from './script.ts';

/** A file, or the code of a variable, with what each of its imports leads to. */
export interface JsonnetModule {
  /** As it was reached, with no link followed, since its own imports start from there. A variable's code has none. */
  readonly path: string | undefined;
  readonly file: FileText;
  /** For a variable's code, which is no file of its own: where it is written. */
  readonly writtenAt?: Span;
  readonly imports: readonly JsonnetImport[];
}

export interface MissingImport {
  readonly kind: 'missing';
  /** The paths that were tried, in order. */
  readonly tried: readonly string[];
  /** One of them is outside the repository, where the repo-server may have a file. */
  readonly leavesTree: boolean;
  readonly isFolder: boolean;
}

export type ImportTarget =
  | { readonly kind: 'code'; readonly module: JsonnetModule }
  | { readonly kind: 'data'; readonly file: TreeFile }
  | { readonly kind: 'unknown'; readonly why: UnverifiedReason }
  | MissingImport;

export interface JsonnetImport extends ImportSite {
  readonly at: Span;
  readonly target: ImportTarget;
}

interface GrowingModule extends JsonnetModule {
  imports: readonly JsonnetImport[];
}

const TOO_MANY: UnverifiedReason = {
  reason: 'limit',
  message: `the Jsonnet imports more than ${LIMITS.jsonnetFiles} files, or more than ${LIMITS.jsonnetMegabytes} MB`,
};

interface Found {
  readonly kind: 'found';
  readonly path: string;
  readonly file: TreeFile;
}

export class ImportResolver {
  private readonly modules: GrowingModule[] = [];
  private readonly byPath = new Map<string, JsonnetModule>();
  private readonly counted = new Set<string>();
  private bytes = 0;

  /** `libraries` are searched in this order, after the importing file's own folder. */
  constructor(
    private readonly tree: Tree,
    private readonly libraries: readonly string[],
  ) {}

  addFile(path: string, file: TreeFile): JsonnetModule {
    const module = this.byPath.get(path) ?? this.add({ path, file: textOfFile(file), imports: [] });
    this.byPath.set(path, module);
    return module;
  }

  addCode(text: string, writtenAt: Span): JsonnetModule {
    return this.add({ path: undefined, file: { ...writtenAt.file, text }, writtenAt, imports: [] });
  }

  /** Fills in the imports of all that was added. The modules come in an order that depends only on their contents. */
  async resolve(): Promise<readonly JsonnetModule[]> {
    for (let done = 0; done < this.modules.length; ) {
      const generation = this.modules.slice(done);
      done = this.modules.length;
      const searches = generation.map(async (module) => {
        const sites = scanJsonnet(module.file).imports;
        const results = await Promise.all(sites.map(async (site) => ({ site, result: await this.find(site, module) })));
        return { module, results };
      });
      for (const { module, results } of await Promise.all(searches)) {
        module.imports = results.map(({ site, result }) => ({
          ...site,
          at: module.writtenAt ?? { file: module.file, start: site.path.start, end: site.path.end },
          target: result.kind === 'found' ? this.targetOf(site, result) : result,
        }));
      }
    }
    return this.modules;
  }

  private add(module: GrowingModule): JsonnetModule {
    this.modules.push(module);
    return module;
  }

  private async find({ path: { value } }: ImportSite, importer: JsonnetModule): Promise<Found | ImportTarget> {
    if (value.startsWith('/')) return { kind: 'missing', tried: [], leavesTree: true, isFolder: false };
    const folders = importer.path === undefined ? this.libraries : [dirName(importer.path), ...this.libraries];
    const tried: string[] = [];
    let leavesTree = false;
    for (const path of new Set(folders.map((folder) => joinPath(folder, value)))) {
      const found = this.tree.lookup(path);
      if (found.kind === 'outside') leavesTree = true;
      else tried.push(path);
      if (found.kind === 'directory') return { kind: 'missing', tried, leavesTree, isFolder: true };
      if (found.kind === 'submodule')
        return { kind: 'unknown', why: { reason: 'submodule', message: `"${value}" may be in a submodule` } };
      if (found.kind !== 'file') continue;
      const file = await this.tree.read(found.path);
      if (isUnverified(file)) return { kind: 'unknown', why: file };
      const why = whyUnreadable(file);
      return why ? { kind: 'unknown', why } : { kind: 'found', path, file };
    }
    return { kind: 'missing', tried, leavesTree, isFolder: false };
  }

  /** Links can give a few files millions of paths, so paths are what is counted. */
  private targetOf({ keyword }: ImportSite, { path, file }: Found): ImportTarget {
    if (!this.counted.has(path)) {
      const isFull = this.counted.size >= LIMITS.jsonnetFiles;
      if (isFull || this.bytes + file.bytes.length > LIMITS.jsonnetMegabytes * MEGABYTE)
        return { kind: 'unknown', why: TOO_MANY };
      this.counted.add(path);
      this.bytes += file.bytes.length;
    }
    return keyword.value === 'import' ? { kind: 'code', module: this.addFile(path, file) } : { kind: 'data', file };
  }
}

/** The modules that these can lead to, themselves first and the nearest next. */
export function modulesFrom(starts: readonly JsonnetModule[]): JsonnetModule[] {
  const reached = new Set(starts);
  for (const { imports } of reached)
    for (const { target } of imports) if (target.kind === 'code') reached.add(target.module);
  return [...reached];
}

/** The files that these modules read with `importstr` or `importbin`. */
export function dataFilesOf(modules: readonly JsonnetModule[]): TreeFile[] {
  const targets = modules.flatMap(({ imports }) => imports.map(({ target }) => target));
  return [...new Set(targets.flatMap((target) => (target.kind === 'data' ? target.file : [])))];
}
