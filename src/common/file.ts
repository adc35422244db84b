// A file, its text, and a range of that text.

/** Where a tree comes from. */
export interface Place {
  /** `checkout`: the files under review, or their base. `revision`: a commit of this repository. `foreign`: another repository. */
  readonly kind: 'checkout' | 'revision' | 'foreign';
  /** Absent for the checkout, which may hold uncommitted work. */
  readonly commit?: string;
}

export interface TreeFile {
  readonly path: string;
  readonly place: Place;
  readonly bytes: Buffer;
}

/** A file's decoded text, without its byte order mark. */
export interface SourceText {
  readonly path: string;
  readonly place: Place;
  readonly text: string;
}

/** A range of a file, as offsets into its text. */
export interface Spot {
  readonly file: SourceText;
  readonly start: number;
  readonly end: number;
}

/** What the file has there, with any quotes and placeholders. */
export const textOf = ({ file, start, end }: Spot): string => file.text.slice(start, end);
