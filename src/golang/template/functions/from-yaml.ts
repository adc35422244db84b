import type { Node } from '../../../yaml/node.ts';
import { parseYaml } from '../../../yaml/read.ts';
import type { TemplateBudget } from '../budget.ts';
import { checkDepth, Failure, notEvaluated } from '../stop.ts';
import { kindName, Opaque, typeName, type Value } from '../value.ts';

/** Argo CD's, which fails on bad input where Helm's returns the message. `empty` is of the type that is wanted. */
export function fromYaml(text: string, empty: Value, budget: TemplateBudget): Value {
  budget.spend(text.length);
  const { documents } = parseYaml({ path: '', origin: { kind: 'checkout' }, text });
  const [document] = documents;
  if (documents.length > 1 || document?.problem?.kind === 'limit') throw notEvaluated('such YAML in a template');
  if (document?.problem) throw new Failure(`error converting YAML to JSON: ${document.problem.message}`);
  const node = document?.node();
  const value = node ? toValue(node, budget, 0) : null;
  if (value === null) return empty;
  if (kindName(value) === kindName(empty)) return value;
  throw new Failure(`cannot unmarshal ${kindName(value)} into Go value of type ${typeName(empty)}`);
}

function toValue(node: Node, budget: TemplateBudget, depth: number): Value {
  budget.spend(1);
  checkDepth(depth);
  switch (node.kind) {
    case 'map':
      return new Map([...node.fields].map(([key, field]) => [key, toValue(field, budget, depth + 1)]));
    case 'list':
      return node.items.map((item) => toValue(item, budget, depth + 1));
    case 'unknown':
      return new Opaque(node.why);
    default:
      return node.value;
  }
}
