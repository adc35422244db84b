import type { FileText } from '../common/file.ts';
import { LIMITS } from '../common/limits.ts';
import { byText } from '../common/memo.ts';
import type { Events } from './events.ts';
import type { Node, Scalar } from './node.ts';
import { isTimestamp, jsonKey, plainScalar, resourceScalar } from './plain.ts';
import { disputed, ReadError, tooDeep } from './read-error.ts';
import { scalarText } from './scalar-text.ts';
import { SmallMap } from './small-map.ts';
import { taggedValue } from './tags.ts';

/** `json` is sigs.k8s.io/yaml, which converts to JSON. `resource` is kustomize's reader of resource files. */
export type Dialect = 'json' | 'resource';

interface Anchor {
  /** Absent until its collection is closed. */
  node: Node | undefined;
  /** Its nodes and levels, with aliases expanded. */
  size: number;
  height: number;
}

type Fields = SmallMap | Map<string, Node>;

/** An open mapping or list. */
interface Frame {
  readonly start: number;
  content: Fields | Node[];
  readonly anchor: Anchor | undefined;
  readonly sizeBefore: number;
  height: number;
  /** The key that waits for its value. */
  key: string | undefined;
  keyStart: number;
  keyEnd: number;
  merges: boolean;
  /** In the `resource` dialect, from the first merge key on: the keys written here, as against merged in. */
  written: Set<string> | undefined;
}

/** Manifests repeat their keys and many short values, so one copy of each saves a tenth of the memory. */
const sharedCopyOf = byText((text) => text);
const LONGEST_SHARED = 40;

/** Makes nodes of either reader's events, resolving aliases and merge keys. */
export class NodeBuilder implements Events {
  root: Node | undefined;
  /** In the `resource` dialect, the first thing that only kustomize rejects. */
  strictFault: ReadError | undefined;
  /** In the `json` dialect, whether the other one may give other nodes, or a `strictFault`. */
  dependsOnDialect = false;

  private readonly file: FileText;
  private readonly dialect: Dialect;
  private readonly frames: Frame[] = [];
  private top: Frame | undefined;
  private anchors: Map<string, Anchor> | undefined;
  private nextAnchor: Anchor | undefined;
  private nextTag: string | undefined;
  private size = 0;
  private aliased = 0;
  private lastEnd = 0;
  /** Something that JSON cannot hold, which does no harm if a later key replaces it. */
  private notJson: ReadError | undefined;
  private replaced = false;

  constructor(file: FileText, dialect: Dialect) {
    this.file = file;
    this.dialect = dialect;
  }

  /** Throws what can be judged only at the end of the document. */
  finish(): void {
    if (this.notJson && !this.replaced) throw this.notJson;
    this.dependsOnDialect ||= this.replaced;
  }

  open(kind: 'map' | 'list', start: number): void {
    if (this.atKey()) this.collectionKey(start);
    if (this.frames.length >= LIMITS.nesting) throw tooDeep(start);
    this.top = {
      start,
      content: kind === 'map' ? new SmallMap() : [],
      anchor: this.nextAnchor,
      sizeBefore: this.size++,
      height: 1,
      key: undefined,
      keyStart: -1,
      keyEnd: -1,
      merges: false,
      written: undefined,
    };
    this.frames.push(this.top);
    this.nextAnchor = undefined;
    this.nextTag = undefined;
  }

  close(bracketEnd: number): void {
    const frame = this.frames.pop();
    if (!frame) return;
    this.top = this.frames.at(-1);
    if (bracketEnd >= 0) this.lastEnd = bracketEnd;
    const { file, lastEnd: end } = this;
    const { start, content, anchor, height } = frame;
    const keyStart = this.top?.keyStart ?? -1;
    const keyEnd = this.top?.keyEnd ?? -1;
    // An array that has grown has room to spare, which its copy has not.
    const node: Node = Array.isArray(content)
      ? { kind: 'list', file, start, end, keyStart, keyEnd, items: content.slice() }
      : { kind: 'map', file, start, end, keyStart, keyEnd, fields: content };
    if (anchor) Object.assign(anchor, { node, size: this.size - frame.sizeBefore, height });
    this.add(node, height);
  }

  scalar(style: Scalar['style'], start: number, end: number, indent: number): void {
    const text = scalarText(this.file.text, style, start, end, indent);
    this.addScalar(text.length <= LONGEST_SHARED ? sharedCopyOf(text) : text, style, start, end);
  }

  empty(dash: number): void {
    if (dash >= 0) this.addScalar('', 'plain', dash, dash + 1);
    else this.addScalar('', 'plain', this.lastEnd, this.lastEnd);
  }

  anchor(name: string): void {
    this.nextAnchor = { node: undefined, size: 1, height: 0 };
    this.anchors ??= new Map();
    this.anchors.set(name, this.nextAnchor);
  }

  /** Types the next value. */
  tag(name: string): void {
    this.nextTag = name;
  }

  alias(start: number, end: number): void {
    const name = this.file.text.slice(start + 1, end);
    const anchor = this.anchors?.get(name);
    if (!anchor?.node) {
      const message = anchor
        ? `the alias "*${name}" is inside the value that it names`
        : `the alias "*${name}" has no anchor "&${name}" before it in this document; quote the value if it is meant literally`;
      // kustomize lets a mapping merge itself.
      if (anchor && this.top?.merges) throw new ReadError('limit', disputed(message), start, end);
      throw new ReadError('rejected', message, start, end);
    }
    this.size += anchor.size;
    this.aliased += anchor.size;
    if (this.aliased > LIMITS.aliasNodes) {
      const limit = LIMITS.aliasNodes.toLocaleString('en-US');
      throw new ReadError('limit', `the document's aliases expand past the limit of ${limit} values`, start, end);
    }
    if (this.frames.length + anchor.height > LIMITS.nesting) throw tooDeep(start);
    this.lastEnd = end;
    const { node } = anchor;
    const keyStart = this.top?.keyStart ?? -1;
    const keyEnd = this.top?.keyEnd ?? -1;
    if (!this.atKey()) this.add({ ...node, keyStart, keyEnd }, anchor.height);
    else if (node.kind === 'scalar') this.setKey(node.value, node.text, false, start, end);
    else this.collectionKey(start);
  }

  collectionKey(start: number): never {
    const braces = /\{\{.*?\}\}|\{\{/y;
    braces.lastIndex = start;
    const isTemplate = braces.test(this.file.text);
    const end = isTemplate ? braces.lastIndex : -1;
    const message = isTemplate
      ? 'a value that starts with "{{" must be quoted, or YAML reads it as a mapping inside a mapping'
      : 'a mapping or a list stands where a key must; quote it if it is meant literally';
    if (!this.inAnnotations()) throw new ReadError('rejected', message, start, end);
    throw new ReadError(
      'limit',
      `${message}; Argo CD rejects that, but in an annotation kustomize may drop the value instead`,
      start,
      end,
    );
  }

  private atKey(): boolean {
    return this.top !== undefined && this.top.key === undefined && !Array.isArray(this.top.content);
  }

  private addScalar(text: string, style: Scalar['style'], start: number, end: number): void {
    const { nextAnchor, nextTag } = this;
    const implicit = style === 'plain' && nextTag === undefined;
    let value: Scalar['value'] = text;
    if (nextTag !== undefined) value = taggedValue(nextTag, text, start, end);
    else if (implicit) value = this.dialect === 'json' ? plainScalar(text) : resourceScalar(text);
    if (implicit && typeof value === 'boolean' && resourceScalar(text) !== value) this.dependsOnDialect = true;
    this.nextAnchor = undefined;
    this.nextTag = undefined;
    this.lastEnd = end;
    this.size++;
    if (this.atKey()) {
      // Half of all scalars are keys, which need no node unless an alias may name them.
      if (nextAnchor) nextAnchor.node = this.newScalar(value, text, style, start, end);
      this.setKey(value, text, implicit || nextTag === 'tag:yaml.org,2002:merge', start, end);
      return;
    }
    const node = this.newScalar(value, text, style, start, end);
    if (nextAnchor) nextAnchor.node = node;
    if (typeof value === 'number' && !Number.isFinite(value) && !this.inAnnotations()) {
      this.notJson ??= new ReadError('rejected', `${text} is a number that JSON cannot hold; quote it`, start, end);
    }
    this.add(node, 0);
  }

  private newScalar(value: Scalar['value'], text: string, style: Scalar['style'], start: number, end: number): Scalar {
    const keyStart = this.top?.keyStart ?? -1;
    const keyEnd = this.top?.keyEnd ?? -1;
    return { kind: 'scalar', file: this.file, start, end, keyStart, keyEnd, value, text, style };
  }

  private setKey(value: Scalar['value'], text: string, implicit: boolean, start: number, end: number): void {
    const frame = this.top;
    if (!frame) return;
    frame.key = this.dialect === 'json' && typeof value !== 'string' ? jsonKey(value, text) : text;
    frame.keyStart = start;
    frame.keyEnd = end;
    frame.merges = implicit && text === '<<';
    const isNotString = typeof value !== 'string' || (implicit && isTimestamp(text));
    if (this.dialect === 'json') {
      if (isNotString || frame.merges) this.dependsOnDialect = true;
      if (value === null && this.objectPath().length > 0 && !this.inAnnotations()) {
        const message = `the key "${text}" is read as null, which JSON does not allow; quote it`;
        // kustomize reads a key that is left out as an empty string.
        this.notJson ??=
          text === ''
            ? new ReadError('limit', disputed(message), start, end)
            : new ReadError('rejected', message, start, end);
      }
      return;
    }
    const fields = frame.content as Fields;
    if (frame.merges) frame.written ??= new Set(fields.keys());
    if ((frame.written ?? fields).has(text) && !this.inAnnotations()) {
      this.strictFault ??= new ReadError('rejected', `the key "${text}" is repeated in this mapping`, start, end);
    }
    frame.written?.add(text);
    // kustomize decodes an object's own keys as strings, and those below as whatever they look like.
    if (isNotString && this.objectPath().length > 0) {
      this.strictFault ??= new ReadError(
        'rejected',
        `the key ${text} is not a string; write it as "${text}"`,
        start,
        end,
      );
    }
  }

  private add(node: Node, height: number): void {
    const frame = this.top;
    if (!frame) {
      this.root = node;
      return;
    }
    if (height >= frame.height) frame.height = height + 1;
    const { content } = frame;
    if (Array.isArray(content)) content.push(node);
    else if (frame.merges) this.merge(frame, node);
    else this.set(frame, frame.key ?? '', node);
    frame.key = undefined;
  }

  private set(frame: Frame, key: string, node: Node): void {
    const fields = frame.content as Fields;
    const { size } = fields;
    frame.content = fields.set(key, node);
    if (frame.content.size === size) this.replaced = true;
  }

  /** Of several merged mappings the first wins. sigs.k8s.io/yaml lets them replace a key written above; kustomize does not. */
  private merge(frame: Frame, value: Node): void {
    const merged = new Set<string>();
    for (const source of value.kind === 'list' ? value.items : [value]) {
      if (source.kind !== 'map') {
        throw new ReadError(
          'rejected',
          'the merge key "<<" needs a mapping, or a list of mappings',
          frame.keyStart,
          frame.keyEnd,
        );
      }
      for (const [key, node] of source.fields) {
        if (merged.has(key) || frame.written?.has(key)) this.replaced = true;
        else this.set(frame, key, node);
        merged.add(key);
      }
    }
  }

  /** The keys from the object, or from an item of a List, down to the innermost open collection. */
  private objectPath(): (string | undefined)[] {
    const path = this.frames.slice(0, -1).map((frame) => frame.key);
    return path[0] === 'items' ? path.slice(2) : path;
  }

  /** kustomize rewrites an object's annotations before it checks anything. */
  private inAnnotations(): boolean {
    const [first, second = this.top?.key] = this.objectPath();
    return first === 'metadata' && second === 'annotations';
  }
}
