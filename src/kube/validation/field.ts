// A place in the object under validation, whether or not a value is there.

import { get, isNull, isText, type Node } from '../../yaml/node.ts';
import { type Path, shortPath, type Violation } from '../schema/violation.ts';

/** What a check says of a field. */
export interface Complaint extends Pick<Violation, 'advice' | 'related' | 'uncertainty' | 'isInKey' | 'wanted'> {
  /** `value` by default. */
  readonly kind?: Violation['kind'];
  readonly message: string;
  /** The other values that the verdict rests on. If one of them is not known, neither is the verdict. */
  readonly basis?: readonly (Node | undefined)[];
}

/** For Go's syntax. Undefined if the source is invalid. */
export type RegexpCompiler = (source: string) => { test(text: string): boolean } | undefined;

export interface Validation {
  /** The cluster's minor release of Kubernetes 1, if it is known. */
  readonly release: number | undefined;
  /** Compiles a CRD's patterns. */
  readonly compileRegexp?: RegexpCompiler | undefined;
  report(field: ObjectField, complaint: Complaint): void;
}

export class ObjectField {
  /** Undefined if it is absent, or null in a mapping. */
  readonly node: Node | undefined;
  readonly key: string | number;
  readonly parent: ObjectField | undefined;
  readonly validation: Validation;

  constructor(node: Node | undefined, key: string | number, parent: ObjectField | undefined, validation: Validation) {
    this.node = node;
    this.key = key;
    this.parent = parent;
    this.validation = validation;
  }

  get path(): Path {
    return this.parent ? [...this.parent.path, this.key] : [];
  }

  /** What a message calls it. */
  get name(): string {
    return shortPath(this.path);
  }

  /** Empty unless it is a string. */
  get text(): string {
    return isText(this.node) ? this.node.value : '';
  }

  get number(): number | undefined {
    return this.node?.kind === 'scalar' && typeof this.node.value === 'number' ? this.node.value : undefined;
  }

  get isTrue(): boolean {
    return this.node?.kind === 'scalar' && this.node.value === true;
  }

  /** Go cannot tell an empty string or list from one that is absent. */
  get isEmpty(): boolean {
    const { node } = this;
    if (node?.kind === 'list') return node.items.length === 0;
    return !node || isNull(node) || (isText(node) && node.value === '');
  }

  get items(): ObjectField[] {
    const items = this.node?.kind === 'list' ? this.node.items : [];
    return items.map((item, index) => new ObjectField(item, index, this, this.validation));
  }

  /** The fields of a mapping, those that are null included. */
  get entries(): ObjectField[] {
    const fields = this.node?.kind === 'map' ? [...this.node.fields] : [];
    return fields.map(([key, value]) => new ObjectField(value, key, this, this.validation));
  }

  at(...keys: readonly string[]): ObjectField {
    return keys.reduce<ObjectField>(
      (field, key) => new ObjectField(get(field.node, key), key, field, field.validation),
      this,
    );
  }

  report(complaint: Complaint): void {
    this.validation.report(this, complaint);
  }
}

export type Check = (field: ObjectField) => void;

/** For a complaint that a value does not go with this one. Either may be the one to edit. */
export const against = ({ node, name }: ObjectField): Pick<Complaint, 'related' | 'basis'> => ({
  related: node && { at: node, message: name },
  basis: [node],
});
