import type { Origin, TreeFile } from '../../common/file.ts';
import { cached, lazy } from '../../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../../common/unverified.ts';
import { type GitTree, MAX_LINK_BYTES, NOT_A_FILE } from '../listing/entry.ts';
import { lookUp } from '../listing/lookup.ts';
import { dirName, sortBytewise } from '../paths.ts';
import type { EntryKind, Lookup } from '../tree.ts';
import type { CommitFolder, FolderEntry } from './folders.ts';
import type { Objects } from './objects.ts';

const KUSTOMIZATION = /^(?:kustomization\.ya?ml|Kustomization)$/;
const YAML = /\.ya?ml$/;

type Visit = (path: string, entry: FolderEntry) => void;

function walk(
  folder: CommitFolder,
  prefix: string,
  visit: Visit,
  enter: (folder: CommitFolder) => boolean = () => true,
): void {
  for (const [name, entry] of folder.entries) {
    visit(prefix + name, entry);
    if (entry.folder && enter(entry.folder)) walk(entry.folder, `${prefix}${name}/`, visit, enter);
  }
}

function filesNamed(folder: CommitFolder | undefined, pattern: RegExp): string[] {
  return [...(folder?.entries ?? [])].flatMap(([name, { kind, id }]) =>
    kind === 'file' && pattern.test(name) ? id : [],
  );
}

/** Folders whose kustomization has been offered to a fetch, for this commit or for another that shares them. */
const offered = new WeakSet<CommitFolder>();

function kustomizationsBelow(folder: CommitFolder): string[] {
  if (offered.has(folder)) return [];
  offered.add(folder);
  const below = [...folder.entries.values()].flatMap((entry) =>
    entry.folder ? kustomizationsBelow(entry.folder) : [],
  );
  return [...filesNamed(folder, KUSTOMIZATION), ...below];
}

/** A commit. It keeps no list of paths unless one is asked for, so hundreds of them stay small. */
export class CommitTree implements GitTree {
  readonly origin: Origin;
  readonly links = new Map<string, string>();
  readonly #root: FolderEntry & { folder: CommitFolder };
  readonly #objects: Objects;
  readonly #reads = new Map<string, Promise<TreeFile | UnverifiedReason>>();
  readonly #neighbours = new Map<string, () => string[]>();
  readonly #files = lazy(() => this.#paths((kind) => kind === 'file' || kind === 'symlink'));
  readonly #directories = lazy(() => this.#paths((kind) => kind === 'directory'));
  readonly #kustomizations = () => kustomizationsBelow(this.#root.folder);

  private constructor(origin: Origin, folder: CommitFolder, objects: Objects) {
    this.origin = origin;
    this.#root = { kind: 'directory', id: '', folder };
    this.#objects = objects;
  }

  /** Reads the links, without which no path can be looked up. */
  static async open(origin: Origin, root: CommitFolder, objects: Objects): Promise<CommitTree | UnverifiedReason> {
    const tree = new CommitTree(origin, root, objects);
    const targets: Promise<[string, Buffer | UnverifiedReason]>[] = [];
    const readLink: Visit = (path, { kind, id }) => {
      if (kind === 'symlink') targets.push(objects.blob(id, tree.#kustomizations).then((target) => [path, target]));
    };
    walk(root, '', readLink, ({ links }) => links > 0);
    for (const [path, target] of await Promise.all(targets)) {
      if (isUnverified(target)) return target;
      tree.links.set(path, target.toString('utf8', 0, MAX_LINK_BYTES));
    }
    return tree;
  }

  get files(): readonly string[] {
    return this.#files();
  }

  get directories(): readonly string[] {
    return this.#directories();
  }

  entry(path: string): FolderEntry | undefined {
    let entry: FolderEntry | undefined = this.#root;
    if (path !== '') for (const name of path.split('/')) entry = entry?.folder?.entries.get(name);
    return entry;
  }

  kind(path: string): EntryKind | undefined {
    return this.entry(path)?.kind;
  }

  children(directory: string): readonly string[] {
    return sortBytewise([...(this.entry(directory)?.folder?.entries.keys() ?? [])]);
  }

  lookup(path: string): Lookup {
    return lookUp(this, path);
  }

  read(path: string): Promise<TreeFile | UnverifiedReason> {
    return cached(this.#reads, path, async () => {
      const entry = this.entry(path);
      if (entry?.kind !== 'file') return NOT_A_FILE;
      const directory = dirName(path);
      const neighbours = cached(
        this.#neighbours,
        directory,
        () => () => filesNamed(this.entry(directory)?.folder, YAML),
      );
      const bytes = await this.#objects.blob(entry.id, this.#kustomizations, neighbours);
      return isUnverified(bytes) ? bytes : { path, origin: this.origin, bytes };
    });
  }

  #paths(wanted: (kind: EntryKind) => boolean): string[] {
    const paths: string[] = [];
    walk(this.#root.folder, '', (path, { kind }) => {
      if (wanted(kind)) paths.push(path);
    });
    return sortBytewise(paths);
  }
}
