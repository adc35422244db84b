import type { Origin, TreeFile } from '../../common/file.ts';
import { cached, lazy } from '../../common/memo.ts';
import type { UnverifiedReason } from '../../common/unverified.ts';
import { baseName, dirName, sortBytewise } from '../paths.ts';
import type { EntryKind, Lookup } from '../tree.ts';
import { type GitTree, NOT_A_FILE, type TreeEntry } from './entry.ts';
import { lookUp } from './lookup.ts';

interface Listing {
  /** Files, links and submodules. Directories follow from their paths. */
  readonly entries: ReadonlyMap<string, TreeEntry>;
  readonly links: ReadonlyMap<string, string>;
  /** Directories that may hold more than `entries` shows. */
  readonly unlisted?: ReadonlyMap<string, UnverifiedReason>;
}

type Reader = (path: string, entry: TreeEntry) => Promise<TreeFile | UnverifiedReason>;

/** A tree over a flat list of paths: the checkout, or its base. */
export class ListedTree implements GitTree {
  readonly origin: Origin;
  readonly entries: ReadonlyMap<string, TreeEntry>;
  readonly links: ReadonlyMap<string, string>;
  readonly #unlisted: Listing['unlisted'];
  readonly #reader: Reader;
  readonly #reads = new Map<string, Promise<TreeFile | UnverifiedReason>>();
  readonly #names = new Map<string, string[]>([['', []]]);
  readonly #children = new Map<string, readonly string[]>();
  readonly #directories = lazy(() => sortBytewise([...this.#names.keys()]).slice(1));
  readonly #files = lazy(() =>
    sortBytewise([...this.entries.keys()].filter((path) => this.kind(path) !== 'submodule')),
  );

  constructor(origin: Origin, { entries, links, unlisted }: Listing, reader: Reader) {
    this.origin = origin;
    this.entries = entries;
    this.links = links;
    this.#unlisted = unlisted;
    this.#reader = reader;
    let folder = '';
    let siblings = this.#namesIn('');
    for (const path of entries.keys()) {
      // Git lists a folder's files together, which saves most lookups.
      const slash = path.lastIndexOf('/');
      if (slash !== folder.length || !path.startsWith(folder)) {
        folder = dirName(path);
        siblings = this.#namesIn(folder);
      }
      siblings.push(path.slice(slash + 1));
    }
  }

  get files(): readonly string[] {
    return this.#files();
  }

  get directories(): readonly string[] {
    return this.#directories();
  }

  entry(path: string): TreeEntry | undefined {
    const why = this.#unlisted?.get(path);
    return this.entries.get(path) ?? (why && { kind: 'directory', why });
  }

  kind(path: string): EntryKind | undefined {
    return this.entries.get(path)?.kind ?? (this.#names.has(path) ? 'directory' : undefined);
  }

  children(directory: string): readonly string[] {
    const names = this.#names.get(directory);
    return names ? cached(this.#children, directory, () => sortBytewise(names)) : [];
  }

  lookup(path: string): Lookup {
    return lookUp(this, path);
  }

  read(path: string): Promise<TreeFile | UnverifiedReason> {
    return cached(this.#reads, path, () => {
      const entry = this.entries.get(path);
      return entry?.kind === 'file' ? this.#reader(path, entry) : Promise.resolve(NOT_A_FILE);
    });
  }

  /** The names in a directory, which is entered in its own parents on first use. */
  #namesIn(directory: string): string[] {
    let names = this.#names.get(directory);
    if (!names) {
      names = [];
      this.#names.set(directory, names);
      this.#namesIn(dirName(directory)).push(baseName(directory));
    }
    return names;
  }
}
