import type { FileText, Span } from '../common/file.ts';
import { type Dialect, NodeBuilder } from './builder.ts';
import type { Problem, YamlDocument } from './document.ts';
import { librariesReject, readGeneral } from './general.ts';
import { isJson } from './json.ts';
import { isNull, type Node } from './node.ts';
import { type ObjectId, objectIdOf, statedId } from './object-id.ts';
import { disputed, type ReadError, readErrorOf } from './read-error.ts';
import { scan } from './scanner.ts';
import type { Part } from './split.ts';

/** `json` is the fast lane on valid JSON that Go's YAML parser would refuse. */
export type Lane = 'fast' | 'json' | 'general';

/** Reads a document as sigs.k8s.io/yaml does. It is read again as kustomize does only where the two may differ. */
export class ParsedDocument implements YamlDocument {
  readonly problem: Problem | undefined;
  readonly shape: YamlDocument['shape'];
  readonly id: ObjectId;
  readonly hasItems: boolean;

  private readonly file: FileText;
  private readonly part: Part;
  private lane: Lane;
  private strictFault: ReadError | undefined;
  /** Whether only building it as a resource can show that kustomize accepts it. */
  private needsStrictCheck = false;
  private root: Node | undefined = undefined;
  private resourceRoot: Node | undefined = undefined;

  constructor(file: FileText, part: Part, lane: Lane) {
    this.file = file;
    this.part = part;
    this.lane = lane;
    this.strictFault = part.strictFault;
    const fault = part.fault ?? this.readInFull();
    const { root } = this;
    this.problem = fault && this.problemOf(fault);
    this.id = fault ? statedId(part) : objectIdOf(root);
    this.shape = root && root.kind !== 'unknown' && !isNull(root) ? root.kind : 'empty';
    this.hasItems = root?.kind === 'map' && root.fields.has('items');
    // Merge keys can make a small document large, and the fast lane builds it again cheaply.
    if (this.needsStrictCheck && this.lane !== 'general') this.root = undefined;
  }

  get at(): Span {
    const { text, start, end } = this.part;
    const content = /^[ \t]*(?=[^#\s])/m.exec(text.slice(start, end));
    return this.span(content ? start + content.index + content[0].length : start, -1);
  }

  get strictProblem(): Problem | undefined {
    if (this.needsStrictCheck) this.strictFault ??= this.build('resource').strictFault;
    this.needsStrictCheck = false;
    return this.strictFault && !this.problem ? this.problemOf(this.strictFault) : undefined;
  }

  node(): Node | undefined {
    if (this.shape === 'empty') return undefined;
    this.root ??= this.build('json').root;
    return this.root;
  }

  resourceNode(): Node | undefined {
    if (this.shape === 'empty') return undefined;
    this.resourceRoot ??= this.build('resource').root;
    return this.resourceRoot;
  }

  private build(dialect: Dialect): NodeBuilder {
    const builder = new NodeBuilder(this.file, dialect);
    if (this.lane === 'general') readGeneral(this.part, builder);
    else scan(this.part, builder, this.lane === 'json');
    return builder;
  }

  /** Finds the lane that can read the document, or the fault that ends it. */
  private readInFull(): ReadError | undefined {
    const fault = readErrorOf(() => {
      const builder = this.build('json');
      builder.finish();
      this.root = builder.root;
      this.needsStrictCheck = builder.dependsOnDialect;
      if (!builder.dependsOnDialect) this.resourceRoot = builder.root;
    });
    if (!fault || fault.kind === 'limit' || this.lane !== 'fast') return fault;
    if (isReadAsJson(this.file.text, this.part)) {
      this.lane = 'json';
      if (fault.kind !== 'unusual') this.strictFault ??= fault;
    } else if (fault.kind === 'unusual') this.lane = 'general';
    else return fault;
    return this.readInFull();
  }

  private problemOf({ kind: verdict, message, start, end }: ReadError): Problem {
    const at = this.span(start, end);
    if (verdict !== 'malformed') return { kind: verdict === 'rejected' ? 'syntax' : 'limit', message, at };
    // Most malformed documents are templates that nobody asks about, so the second opinion waits.
    let answer: boolean | undefined;
    const confirmed = (): boolean => {
      answer ??= librariesReject(this.part);
      return answer;
    };
    return {
      get kind() {
        return confirmed() ? 'syntax' : 'limit';
      },
      get message() {
        return confirmed() ? message : disputed(message);
      },
      at,
    };
  }

  private span(start: number, end: number): Span {
    const { file, part } = this;
    const within = (offset: number): number => Math.min(offset, file.text.length);
    const last = end >= 0 ? end : start + part.text.slice(start, part.text.indexOf('\n', start)).trimEnd().length;
    return { file, start: within(start), end: within(last) };
  }
}

/** Argo CD hands a file that starts with a brace to a JSON parser, and kustomize a patch that starts with a bracket. */
function isReadAsJson(text: string, { start, end }: Part): boolean {
  return start === 0 && end >= text.length && /^(?:\s*\{\s*["}]|\[\s*\{)/.test(text) && isJson(text);
}
