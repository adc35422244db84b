// A file, its text, and a range of that text.

/** Where a tree comes from. */
export interface Origin {
  /** `checkout`: the files under review, or their base. `revision`: a commit of this repository. `foreign`: another repository, or a download. */
  readonly kind: 'checkout' | 'revision' | 'foreign';
  /** Absent for the checkout, which may hold uncommitted work. For a download, its digest. */
  readonly commit?: string;
  /** Set for a chart, an artifact or a file that was downloaded. */
  readonly download?: {
    /** A chart's name, or a file's URL. */
    readonly name: string;
    /** Empty for a file. */
    readonly version: string;
    /** Whether it took a login. */
    readonly isPrivate: boolean;
  };
}

/** A report may be public, so it quotes only this repository and what anyone can download. */
export const mayQuote = ({ kind, download }: Origin): boolean => kind !== 'foreign' || download?.isPrivate === false;

/** A base shares its unchanged files with the checkout, so theirs count as one. */
export const isSameOrigin = (a: Origin, b: Origin): boolean =>
  a === b || (a.kind === 'checkout' && b.kind === 'checkout');

export interface TreeFile {
  readonly path: string;
  readonly origin: Origin;
  readonly bytes: Buffer;
}

/** A file's decoded text, without its byte order mark. */
export interface FileText {
  readonly path: string;
  readonly origin: Origin;
  readonly text: string;
}

/** A range of a file, as offsets into its text. */
export interface Span {
  readonly file: FileText;
  readonly start: number;
  readonly end: number;
}

/** What the file has there, with any quotes and placeholders. */
export const textOf = ({ file, start, end }: Span): string => file.text.slice(start, end);

export const haveSameStart = (a: Span, b: Span): boolean => a.file === b.file && a.start === b.start;

export const startOfFile = (file: FileText): Span => ({ file, start: 0, end: 0 });

/** The first line of a file whose text is not known. */
export const startOfPath = (path: string, origin: Origin): Span => startOfFile({ path, origin, text: '' });
