// Label selectors, and the forms of label keys, label values and the DNS names in them.

export interface Requirement {
  readonly key: string;
  readonly operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';
  readonly values: readonly string[];
}

const TOKEN = /!=|==|[!=(),<>]|[^!=(),<> \t\r\n]+/g;
const NAME = /^[A-Za-z\d](?:[\w.-]{0,61}[A-Za-z\d])?$/;
const DNS_LABEL = /^[a-z\d](?:[a-z\d-]*[a-z\d])?$/;

/** Reads Kubernetes' string form, such as `a=b,c in (d,e),!f`. Undefined when it is invalid or uses `<` or `>`. */
export function parseSelector(text: string): Requirement[] | undefined {
  const groups: string[][] = [];
  let inList = false;
  for (const token of text.match(TOKEN) ?? []) {
    if (groups.length === 0) groups.push([]);
    if (token === '(' || token === ')') inList = token === '(';
    if (token === ',' && !inList) groups.push([]);
    else groups.at(-1)?.push(token);
  }
  const requirements = groups.map(readRequirement);
  return requirements.every(isValid) ? requirements : undefined;
}

/** `value` is the label's value, or undefined when the label is absent. */
export function meets({ operator, values }: Requirement, value: string | undefined): boolean {
  switch (operator) {
    case 'In':
      return value !== undefined && values.includes(value);
    case 'NotIn':
      return value === undefined || !values.includes(value);
    case 'Exists':
      return value !== undefined;
    case 'DoesNotExist':
      return value === undefined;
  }
}

function readRequirement([key = '', operator, ...rest]: readonly string[]): Requirement | undefined {
  if (operator === undefined) return { key, operator: 'Exists', values: [] };
  if (key === '!') return rest.length === 0 ? { key: operator, operator: 'DoesNotExist', values: [] } : undefined;
  // Joined with a space, two words in a row make a value that is not valid.
  if (operator === '=' || operator === '==') return { key, operator: 'In', values: [rest.join(' ')] };
  if (operator === '!=') return { key, operator: 'NotIn', values: [rest.join(' ')] };
  if ((operator !== 'in' && operator !== 'notin') || rest[0] !== '(' || rest.at(-1) !== ')') return undefined;
  const values = rest.slice(1, -1).join(' ').split(',');
  return { key, operator: operator === 'in' ? 'In' : 'NotIn', values: values.map((value) => value.trim()) };
}

function isValid(requirement: Requirement | undefined): requirement is Requirement {
  return requirement !== undefined && isLabelKey(requirement.key) && requirement.values.every(isLabelValue);
}

export const isDnsLabel = (text: string): boolean => text.length <= 63 && DNS_LABEL.test(text);

/** Kubernetes limits the length of the whole, but not of each label. */
export const isSubdomain = (text: string): boolean =>
  text.length <= 253 && text.split('.').every((label) => DNS_LABEL.test(label));

export const isLabelValue = (value: string): boolean => value === '' || NAME.test(value);

export function isLabelKey(key: string): boolean {
  const slash = key.indexOf('/');
  if (slash < 0) return NAME.test(key);
  const [prefix, name] = [key.slice(0, slash), key.slice(slash + 1)];
  return NAME.test(name) && isSubdomain(prefix);
}
