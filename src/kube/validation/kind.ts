import type { Check, ObjectField } from './field.ts';

/** What the API server demands of one kind, beyond its schema. */
export interface KindRules {
  /** The form of its name. A DNS subdomain by default. */
  readonly name?: Check;
  /** The server makes up a name for one that has none. */
  readonly isNameOptional?: boolean;
  readonly check?: Check;
  /** Whether it is certainly meant to stand alone, and not to patch an object that exists. By default it is not. */
  isWhole?(object: ObjectField): boolean;
}

/** By `APIVERSION KIND`. */
export type Family = Readonly<Record<string, KindRules>>;
