// The slips that people make in manifests, each applied at each place of some valid objects.
import { readFileSync } from 'node:fs';
import { loadAll } from 'js-yaml';
import { groupBy } from '../../src/common/collections.ts';

export const readObjects = (path) => loadAll(readFileSync(path, 'utf8'));

const isMapping = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

function* placesIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return;
  for (const [name, child] of Object.entries(value)) {
    const key = Array.isArray(value) ? Number(name) : name;
    // These choose the URL that the object is sent to.
    if (path.length === 0 && (key === 'apiVersion' || key === 'kind')) continue;
    yield { path: [...path, key], value: child };
    yield* placesIn(child, [...path, key]);
  }
}

function otherValues(value) {
  if (value === null) return ['', 0, {}];
  if (typeof value === 'boolean') return [!value, String(value), 1];
  if (typeof value === 'number') return [0, -1, value + 1, 644, 70000, 2 ** 31, 1.5, String(value), `${value}%`, true];
  if (Array.isArray(value)) return [[], {}, value[0], [...value, value[0]]];
  if (isMapping(value)) return [{}, [], '', [value]];
  const inOtherCase = value === value.toLowerCase() ? value.toUpperCase() : value.toLowerCase();
  const edited = [`${value}B`, `${value}_x`, `${value}.x`, `${value}-`, `${value} x`, `/${value}`, `../${value}`];
  return [
    '',
    inOtherCase,
    ...edited,
    value.slice(0, -1),
    `1${value}`,
    value.padEnd(64, 'x'),
    '8080',
    8080,
    true,
    [value],
  ];
}

/** The name of the field that holds a place, or that holds its list. */
const ownerOf = (path) => path.findLast((key) => typeof key === 'string');

/** Every mutation of every object, each with a description and a function that makes it. */
export function mutationsOf(objects) {
  const everywhere = objects.flatMap((object) => [...placesIn(object)]);
  const byOwner = groupBy(everywhere, ({ path }) => ownerOf(path));
  return objects.flatMap((object) =>
    [...placesIn(object)].flatMap((place) =>
      editsAt(place, byOwner.get(ownerOf(place.path))).map(([what, edit]) => ({
        kind: object.kind,
        about: `${object.kind} ${object.metadata.name}: ${place.path.join('.')} ${what}`,
        make() {
          const copy = structuredClone(object);
          const holders = [copy];
          for (const key of place.path.slice(0, -1)) holders.unshift(holders[0][key]);
          edit(holders, place.path.at(-1));
          return copy;
        },
      })),
    ),
  );
}

/** An edit gets what holds the place, from the innermost outwards, and its key. `alike` are places of the same name. */
function editsAt({ path, value }, alike) {
  const key = path.at(-1);
  const remove = ([holder]) => (Array.isArray(holder) ? holder.splice(key, 1) : delete holder[key]);
  const setTo = (other) => [`= ${JSON.stringify(other)}`, ([holder]) => Object.assign(holder, { [key]: other })];
  const moveTo = (what, target, name) => [
    what,
    (holders) => {
      remove(holders);
      Object.assign(target(holders) ?? {}, { [name]: value });
    },
  ];

  const borrowed = alike.map((place) => place.value).filter((other) => typeof other === typeof value);
  const edits = [['removed', remove], ...[null, ...otherValues(value)].map(setTo)];
  if (typeof value !== 'object')
    edits.push(
      ...borrowed
        .filter((other) => other !== value)
        .slice(0, 4)
        .map(setTo),
    );
  if (isMapping(value)) {
    const added = borrowed.filter(isMapping).flatMap(Object.entries);
    for (const [name, other] of new Map(added)) if (!(name in value)) edits.push(setTo({ ...value, [name]: other }));
  }
  if (typeof key === 'string') {
    edits.push(
      moveTo('misspelt', ([holder]) => holder, key.slice(0, -1)),
      moveTo('with a space', ([holder]) => holder, `${key} x`),
      moveTo('indented less', (holders) => holders.slice(1, -1).find(isMapping), key),
    );
  }
  return edits;
}
